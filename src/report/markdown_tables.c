// The tables of `sizes`, `targets` and `shapes` in Markdown.
#include "report/markdown.h"
#include "report/markdown_text.h"
#include "report/size_words.h"
#include "report/verdict_words.h"

static void end_row(Page *page) {
  text_add(page->draft, " |\n");
  page_add(page, TIER_TABLE, NULL);
}

typedef struct {
  Page *page;
  size_t count; // of the rows or remarks so far
} PageListing;

static void add_size_row(void *context, const char *name, Slice rule, Slice reason) {
  PageListing *rows = context;
  Text *out = rows->page->draft;
  text_add(out, rows->count++ ? "| " : "\n| Size | Rule | Reason |\n| --- | --- | --- |\n| ");
  markdown_add_code(out, slice_if(name));
  text_add(out, " | ");
  (name ? markdown_add_prose : markdown_add_code)(out, rule);
  text_add(out, " | ");
  markdown_add_prose(out, reason);
  end_row(rows->page);
}

void markdown_add_sizes(Page *page, const onnxcheck_sizes *sizes) {
  Text closing = {.heap = page->arena->heap};
  sizes_word_rows(closing.heap, sizes, add_size_row, &(PageListing){page, 0});
  sizes_word_closing(&closing, sizes);
  text_add(page->draft, "\n");
  markdown_add_prose(page->draft, text_slice(&closing)); // which starts with our own words
  text_add(page->draft, "\n");
  page_add(page, TIER_TABLE, NULL);
  text_free(&closing);
}

static void add_remark(void *context, Slice remark) {
  PageListing *remarks = context;
  text_add(remarks->page->draft, remarks->count++ ? "<br>" : "");
  markdown_add_prose(remarks->page->draft, remark);
}

static void add_answer(Text *out, onnxcheck_effect effect, bool is_verified) {
  text_format(out, effect == ONNXCHECK_REFUSES ? "**%s**%s | " : "%s%s | ", verdict_answer(effect),
              is_verified ? "" : "\\*");
}

void markdown_add_verdicts(Page *page, const onnxcheck_verdict *verdicts) {
  Text *out = page->draft, name = {.heap = out->heap};
  bool has_unverified = false;
  text_add(out, "\n| Target | Loads | Runs | Remarks |\n| --- | --- | --- | --- |\n");
  for (const onnxcheck_verdict *verdict = verdicts; verdict; verdict = verdict_row_end(verdict)->next) {
    text_add(out, "| ");
    markdown_add_code(out, verdict_row_name(&name, verdict));
    text_add(out, " | ");
    add_answer(out, verdict->effect, verdict->is_verified);
    add_answer(out, verdict->runs, verdict->is_verified);
    verdict_word_remarks(out->heap, verdict, add_remark, &(PageListing){page, 0});
    end_row(page);
    has_unverified |= !verdict->is_verified;
  }
  text_free(&name);
  if (has_unverified) {
    text_add(out, "\n\\" UNVERIFIED_FOOTNOTE "\n");
    page_add(page, TIER_TABLE, NULL);
  }
}

void markdown_add_values(Page *page, const onnxcheck_result *result) {
  Text *out = page->draft;
  const onnxcheck_graph *graph = NULL;
  const onnxcheck_value *value;
  for (size_t i = 0; (value = onnxcheck_value_at(result, i)); i++) {
    if (onnxcheck_value_graph(value) != graph) {
      graph = onnxcheck_value_graph(value);
      text_add(out, "\n| Value in ");
      markdown_add_code(out, value_part(out->heap, value, ONNXCHECK_VALUE_GRAPH));
      text_add(out, " | Type |\n| --- | --- |\n");
    }
    text_add(out, "| ");
    markdown_add_code(out, value_part(out->heap, value, ONNXCHECK_VALUE_NAME));
    text_add(out, " | ");
    markdown_add_code(out, value_part(out->heap, value, ONNXCHECK_VALUE_SUMMARY));
    end_row(page);
  }
}
