#include "report/page.h"

#include "base/limits.h"
#include "report/markdown_text.h"
#include "report/mermaid.h"

// Text leaves a share to pictures, so that a long report still has some.
enum { CLOSING_BYTES = 512, PICTURE_SHARE = LIMIT_MARKDOWN_BYTES / 4 };

#define FENCE "\n```mermaid\n%s```\n"
// GitLab draws a folded picture when it is opened, and does not count it before.
#define FOLDED_FENCE "\n<details><summary>Picture</summary>\n" FENCE "\n</details>\n"

// Moves the text into the arena.
static Slice keep(Page *page, Text *text) {
  Slice kept = slice_if(arena_string(page->arena, text_slice(text)));
  text_clear(text);
  return kept;
}

void page_begin_section(Page *page, const Outcome *outcome) {
  page->outcome = outcome;
  page->section = NULL;
}

static PageSection *new_section(Page *page) {
  PageSection *section = ARENA_NEW(page->arena, PageSection, 1);
  if (!section)
    return NULL;
  text_add(page->draft, "\n### ");
  if (page->outcome->older_path) {
    markdown_add_code(page->draft, slice_of(page->outcome->older_path));
    text_add(page->draft, " to ");
  }
  markdown_add_code(page->draft, slice_of(page->outcome->path));
  text_add(page->draft, "\n");
  section->heading = keep(page, page->draft);
  return section;
}

static bool can_be_pictured(const onnxcheck_diagnostic *diagnostic) {
  return diagnostic && (onnxcheck_diagnostic_node(diagnostic) || onnxcheck_diagnostic_value(diagnostic));
}

void page_add(Page *page, Tier tier, const onnxcheck_diagnostic *pictured) {
  PageTier *own = &page->tiers[tier];
  PagePiece *piece = own->bytes < LIMIT_MARKDOWN_BYTES ? ARENA_NEW(page->arena, PagePiece, 1) : NULL;
  if (!piece) {
    own->left_out++;
    text_clear(page->draft);
    return;
  }
  piece->text = keep(page, page->draft);
  own->bytes += piece->text.length;
  if (can_be_pictured(pictured)) {
    if (own->pictures++ < LIMIT_PICTURES)
      mermaid_draw(page->draft, pictured);
    piece->picture = keep(page, page->draft);
  }
  PageSection *section = piece->section = page->section = page->section ? page->section : new_section(page);
  if (!section || !VECTOR_PUSH(page->arena, own->pieces, piece))
    return;
  *(section->last[tier] ? &section->last[tier]->next : &section->first[tier]) = piece;
  section->last[tier] = piece;
}

// Nothing less important follows the first piece that does not fit. Returns the room that is left.
static size_t choose_texts(Page *page, size_t room) {
  bool is_full = false;
  for (PageTier *tier = page->tiers; tier < page->tiers + TIER_COUNT; tier++) {
    for (size_t i = 0; i < tier->pieces.count; i++) {
      PagePiece *piece = tier->pieces.at[i];
      size_t bytes = piece->text.length + (piece->section->is_kept ? 0 : piece->section->heading.length);
      is_full |= bytes > room;
      tier->left_out += is_full;
      if (is_full)
        continue;
      room -= bytes;
      piece->is_kept = piece->section->is_kept = true;
    }
  }
  return room;
}

static void choose_pictures(Page *page, size_t room) {
  size_t count = 0, source_bytes = 0;
  for (PageTier *tier = page->tiers; tier < page->tiers + TIER_COUNT; tier++) {
    for (size_t i = 0; i < tier->pieces.count; i++) {
      PagePiece *piece = tier->pieces.at[i];
      if (!piece->is_kept || !piece->picture.data)
        continue;
      size_t bytes = piece->picture.length + sizeof FOLDED_FENCE;
      if (!piece->picture.length || bytes > room || count == LIMIT_PICTURES) {
        piece->picture = (Slice){0};
        page->pictures_left_out++;
        continue;
      }
      room -= bytes;
      count++;
      source_bytes += piece->picture.length;
      piece->is_picture_folded = source_bytes > LIMIT_PICTURE_BYTES;
    }
  }
}

static void write_section(PageSection *section, Text *out) {
  section->is_written = true;
  text_add_slice(out, section->heading);
  for (Tier tier = 0; tier < TIER_COUNT; tier++) {
    for (const PagePiece *piece = section->first[tier]; piece && piece->is_kept; piece = piece->next) {
      text_add_slice(out, piece->text);
      if (piece->picture.length)
        text_format(out, piece->is_picture_folded ? FOLDED_FENCE : FENCE, piece->picture.data);
    }
  }
}

static void write_left_out(const Page *page, Text *out) {
  const struct {
    size_t count;
    const char *noun;
  } parts[] = {{page->tiers[TIER_FAILURE].left_out, "unchecked path"},
               {page->tiers[TIER_ERROR].left_out, "error"},
               {page->tiers[TIER_WARNING].left_out, "warning"},
               {page->tiers[TIER_NOTE].left_out, "note"},
               {page->tiers[TIER_TABLE].left_out, "row"},
               {page->pictures_left_out, "picture"}};
  size_t said = 0;
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (parts[i].count)
      text_format(out, "%s%zu %s%s", said++ ? ", " : "\n**Left out to fit a comment:** ", parts[i].count,
                  parts[i].noun, PLURAL(parts[i].count));
  text_add(out, said ? ". `--format text` has no limit of size.\n" : "");
}

void page_write(Page *page, Text *out) {
  size_t taken = out->bytes.count + CLOSING_BYTES + PICTURE_SHARE;
  size_t room = choose_texts(page, taken < LIMIT_MARKDOWN_BYTES ? LIMIT_MARKDOWN_BYTES - taken : 0);
  choose_pictures(page, room + PICTURE_SHARE);
  // So the files come in the order of their worst piece.
  for (const PageTier *tier = page->tiers; tier < page->tiers + TIER_COUNT; tier++)
    for (size_t i = 0; i < tier->pieces.count; i++)
      if (tier->pieces.at[i]->is_kept && !tier->pieces.at[i]->section->is_written)
        write_section(tier->pieces.at[i]->section, out);
  write_left_out(page, out);
}
