#include "report/escape.h"

#include "port/files.h"

static Slice slice_from(Slice slice, size_t start) {
  return (Slice){slice.data + start, slice.length - start};
}

// Moves what follows `start` into a text of its own.
static Text cut_tail(Text *out, size_t start) {
  Text tail = {.heap = out->heap};
  text_add_slice(&tail, slice_from(text_slice(out), start));
  out->bytes.count = start;
  return tail;
}

void escape_characters(Text *out, size_t start, const char *characters, const char *const *spellings) {
  if (start == out->bytes.count || !strpbrk(out->bytes.at + start, characters))
    return;
  Text tail = cut_tail(out, start);
  for (const char *at = text_string(&tail); *at; at++) {
    const char *special = strchr(characters, *at);
    text_add_slice(out, special ? slice_of(spellings[special - characters]) : (Slice){at, 1});
  }
  text_free(&tail);
}

static void defuse_hashes(Text *out, size_t start) {
  if (start == out->bytes.count || !strstr(out->bytes.at + start, "##"))
    return;
  Text tail = cut_tail(out, start);
  for (Slice rest = text_slice(&tail); rest.length; rest = slice_from(rest, 1))
    text_add_slice(out, is_runner_command(rest) ? slice_of("\\x23") : (Slice){rest.data, 1});
  text_free(&tail);
}

static bool is_visible_ascii(char byte) {
  return byte > ' ' && byte < 0x7f;
}

// GitHub's runner obeys :: after any white space at the start of a line, Unicode's included.
static void defuse_colons(Text *out, size_t start) {
  Slice all = text_slice(out);
  size_t first = start;
  while (first < all.length && !is_visible_ascii(all.data[first]))
    first++;
  if (!slice_starts_with(slice_from(all, first), "::"))
    return;
  for (size_t at = start; at > 0 && all.data[at - 1] != '\n'; at--)
    if (is_visible_ascii(all.data[at - 1]))
      return;
  Text tail = cut_tail(out, first);
  text_add(out, "\\x3a");
  if (tail.bytes.count)
    text_add_slice(out, slice_from(text_slice(&tail), 1));
  text_free(&tail);
}

void escape_text(Text *out, Slice bytes) {
  size_t start = out->bytes.count;
  text_add_printable(out, bytes);
  defuse_hashes(out, start);
  defuse_colons(out, start);
}

void escape_markup(Text *out, size_t start) {
  escape_characters(out, start, "&<>\"", (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}

void escape_xml(Text *out, Slice bytes) {
  size_t start = out->bytes.count;
  escape_text(out, bytes);
  escape_markup(out, start);
}

static void escape_uri(Text *out, Slice path) {
  static const char unreserved[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  for (size_t at = 0; at < path.length; at++) {
    if (memchr(unreserved, path.data[at], sizeof unreserved - 1))
      text_add_slice(out, (Slice){path.data + at, 1});
    else
      text_format(out, "%%%02X", (unsigned char)path.data[at]);
  }
}

void escape_file_uri(Text *out, const char *path) {
  size_t root = path_root_length(path);
  // On Windows, a drive keeps its colon and a share's server is the URI's host.
  size_t drive = root && *path != '/' ? 2 : 0;
  text_add(out, !root ? "" : drive ? "file:///" : root > 1 ? "file:" : "file://");
  text_add_slice(out, (Slice){path, drive});
  escape_uri(out, slice_of(path + drive));
}
