#include "report/mermaid_text.h"

#include <ctype.h>

#include "base/utf8.h"

enum { LIGATURE_FL = 0xfb02, PILCROW = 0xb6, WORD_JOINER = 0x2060 };

// `text` ends in a NUL. Mermaid finds "www." and "direction TB" even between quotes.
static bool is_inert(const char *text, size_t at) {
  char byte = text[at];
  if (isalnum((unsigned char)byte) || strchr("[],/?=", byte))
    return true;
  bool is_inner = at && isalnum((unsigned char)text[at - 1]) && isalnum((unsigned char)text[at + 1]);
  return is_inner && (byte == '_' || byte == '-' || (byte == '.' && ascii_lower(text[at - 1]) != 'w'));
}

// Mermaid looks for math, line breaks and icons after it has decoded a label, so these get an invisible
// character after their first.
static bool acts_when_decoded(Slice rest) {
  return slice_starts_with(rest, "$$") || slice_starts_with(rest, "\\n") || slice_starts_with(rest, ":fa-");
}

static void add_shortened(Text *out, Slice bytes, size_t longest) {
  if (bytes.length <= longest) {
    text_add_printable(out, bytes);
    return;
  }
  size_t head = utf8_cut_before(bytes, longest / 4);
  size_t tail = utf8_cut_after(bytes, bytes.length - (longest - longest / 4 - 1));
  text_add_printable(out, (Slice){bytes.data, head});
  text_add(out, "\xe2\x80\xa6"); // an ellipsis
  text_add_printable(out, (Slice){bytes.data + tail, bytes.length - tail});
}

void mermaid_add_label(Text *out, Slice bytes, size_t longest) {
  Text shown = {.heap = out->heap};
  add_shortened(&shown, bytes.length ? bytes : slice_of("\"\""), longest);
  Slice text = text_slice(&shown);
  for (size_t at = 0; at < text.length;) {
    Slice rest = {text.data + at, text.length - at};
    uint32_t code = '?';
    size_t length = utf8_decode(rest, &code);
    if (is_inert(text.data, at))
      text_add_slice(out, (Slice){rest.data, 1});
    else if (code == LIGATURE_FL || code == PILCROW) // Mermaid's own marks for entities
      text_format(out, "#92;u%04x", (unsigned)code);
    else if (acts_when_decoded(rest))
      text_format(out, "#%u;#%d;", (unsigned)code, WORD_JOINER);
    else
      text_format(out, "#%u;", (unsigned)code);
    at += length ? length : 1;
  }
  text_free(&shown);
}
