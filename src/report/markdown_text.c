#include "report/markdown_text.h"

#include <ctype.h>

#include "base/limits.h"
#include "base/utf8.h"
#include "report/escape.h"

enum { SHORTEST_COMMIT = 7 };

// Parsers differ on an escaped bar in a table and on long runs of backticks, so neither is written.
static Text printable(Heap *heap, Slice bytes) {
  Text text = {.heap = heap};
  size_t length = utf8_cut_before(bytes, LIMIT_MARKDOWN_TEXT);
  escape_text(&text, (Slice){bytes.data, length});
  text_add(&text, length < bytes.length ? "..." : "");
  escape_characters(&text, 0, "|", (const char *const[]){"\\x7c"});
  if (strstr(text_string(&text), "``"))
    escape_characters(&text, 0, "`", (const char *const[]){"\\x60"});
  return text;
}

static void add_span(Text *out, Slice text) {
  if (!text.length)
    return;
  bool is_padded = memchr(text.data, '`', text.length) || text.data[0] == ' ';
  text_add(out, is_padded ? "`` " : "`");
  text_add_slice(out, text);
  text_add(out, is_padded ? " ``" : "`");
}

void markdown_add_code(Text *out, Slice bytes) {
  Text text = printable(out->heap, bytes);
  add_span(out, text_slice(&text));
  text_free(&text);
}

// As in "well-formed", "node's" and "1,024.5".
static bool is_joint(const char *at) {
  unsigned char before = (unsigned char)at[-1], after = (unsigned char)at[1];
  return ((*at == '-' || *at == '\'') && isalpha(before) && isalpha(after)) ||
         ((*at == '.' || *at == ',') && isdigit(before) && isdigit(after));
}

static bool is_ordinary(Slice word) {
  size_t hex_run = 0;
  for (size_t at = 0; at < word.length; at++) {
    unsigned char byte = (unsigned char)word.data[at];
    hex_run = isxdigit(byte) ? hex_run + 1 : 0;
    bool is_last = at + 1 == word.length;
    bool is_harmless =
        isalnum(byte) || (at && (is_last ? byte == '%' || byte == '\'' : is_joint(word.data + at)));
    if (!is_harmless || hex_run == SHORTEST_COMMIT ||
        slice_starts_with((Slice){word.data + at, word.length - at}, "www"))
      return false;
  }
  return true;
}

// Leaves out the punctuation of the sentence around it.
static Slice core_of(Slice word) {
  bool opens = memchr(word.data, '(', word.length), closes = memchr(word.data, ')', word.length);
  while (word.length > 1 && strchr(opens ? ",.;:?" : ",.;:?)", word.data[word.length - 1]))
    word.length--;
  if (word.length > 1 && word.data[0] == '(' && !closes)
    return (Slice){word.data + 1, word.length - 1};
  return word;
}

static Slice between(const char *start, const char *end) {
  return (Slice){start, (size_t)(end - start)};
}

void markdown_add_prose(Text *out, Slice bytes) {
  Text text = printable(out->heap, bytes);
  // More spaces at the start of a list's item would make a block of code.
  const char *first = text_string(&text) + strspn(text_string(&text), " ");
  const char *span = first, *span_end = first, *at = first; // the span that is not written yet
  bool is_open = false;
  while (*at) {
    Slice word = {at, strcspn(at, " ")}, core = core_of(word);
    bool is_list_marker = at == first && isdigit((unsigned char)*at) && strchr(".)", at[word.length - 1]);
    core = is_list_marker ? word : core;
    bool is_code = is_list_marker || !is_ordinary(core) || (is_open && core.data[core.length - 1] == '\'');
    if (is_code && !is_open) {
      add_span(out, between(span, span_end));
      text_add_slice(out, between(span_end, core.data));
      span = core.data;
    }
    span_end = is_code ? core.data + core.length : span_end;
    is_open = span_end == at + word.length;
    at += word.length + strspn(at + word.length, " ");
  }
  add_span(out, between(span, span_end));
  text_add_slice(out, between(span_end, at));
  text_free(&text);
}
