#include "base/text.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/limits.h"
#include "base/utf8.h"

// Makes room for `length` more bytes and a NUL, and returns where they go.
static char *extend(Text *text, size_t length) {
  size_t needed;
  if (!checked_add_sizes(text->bytes.count + 1, length, &needed))
    needed = SIZE_MAX;
  if (needed > text->bytes.capacity) {
    size_t capacity = capacity_for(text->bytes.capacity, needed);
    char *grown = capacity <= PTRDIFF_MAX ? realloc(text->bytes.at, capacity) : NULL;
    text->heap->exhausted |= !grown;
    if (!grown)
      return NULL;
    text->bytes.at = grown;
    text->bytes.capacity = capacity;
  }
  char *end = text->bytes.at + text->bytes.count;
  text->bytes.count += length;
  end[length] = '\0'; // NOLINT(clang-analyzer-core.NullDereference): `needed` is never 0
  return end;
}

void text_add_slice(Text *text, Slice slice) {
  char *end = slice.length ? extend(text, slice.length) : NULL;
  if (end)
    memcpy(end, slice.data, slice.length);
}

void text_add(Text *text, const char *string) {
  text_add_slice(text, slice_of(string));
}

void text_vformat(Text *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(NULL, 0, format, arguments);
  char *end = length > 0 ? extend(text, (size_t)length) : NULL;
  if (end)
    (void)vsnprintf(end, (size_t)length + 1, format, again);
  va_end(again);
}

void text_format(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vformat(text, format, arguments);
  va_end(arguments);
}

static bool is_printable(uint32_t code) {
  bool is_refused_by_xml = code == 0xfffe || code == 0xffff;
  return !unicode_acts_on_terminals(code) && !is_refused_by_xml;
}

static void add_escape(Text *text, uint32_t code, bool is_byte) {
  if (code == '\n' || code == '\r' || code == '\t')
    text_add(text, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
  else
    text_format(text, is_byte ? "\\x%02x" : "\\u%04x", (unsigned)code);
}

void text_add_printable(Text *text, Slice slice) {
  if (!slice.length)
    return;
  size_t added = 0;
  for (size_t at = 0; at < slice.length;) {
    uint32_t code = (unsigned char)slice.data[at];
    size_t length = code < 0x80 ? 1 : utf8_decode((Slice){slice.data + at, slice.length - at}, &code);
    bool is_kept = length && is_printable(code);
    if (!is_kept) {
      text_add_slice(text, (Slice){slice.data + added, at - added});
      add_escape(text, code, length <= 1);
    }
    at += length ? length : 1;
    added = is_kept ? added : at;
  }
  text_add_slice(text, (Slice){slice.data + added, slice.length - added});
}

void text_add_real(Text *text, double real, bool is_double) {
  char digits[32];
  int precision = is_double ? DBL_DIG : FLT_DIG;
  do
    (void)snprintf(digits, sizeof digits, "%.*g", precision, real);
  while ((is_double ? strtod(digits, NULL) : (double)strtof(digits, NULL)) != real &&
         precision++ < (is_double ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG));
  char *comma = strchr(digits, ','); // of the locale
  if (comma)
    *comma = '.';
  text_add(text, digits);
}

const char *text_string(const Text *text) {
  return text->bytes.count ? text->bytes.at : "";
}

Slice text_slice(const Text *text) {
  return (Slice){text_string(text), text->bytes.count};
}

const char *text_finish(Text *text, Arena *arena) {
  const char *copy = arena_string(arena, text_slice(text));
  text_free(text);
  return copy ? copy : "";
}

void text_clear(Text *text) {
  text->bytes.count = 0;
}

void text_free(Text *text) {
  free(text->bytes.at);
  *text = (Text){.heap = text->heap};
}

const char *text_shown(Arena *arena, Slice slice) {
  Text text = {.heap = arena->heap};
  bool is_cut = slice.length > LIMIT_NAME_SHOWN;
  text_add_printable(&text, (Slice){slice.data, is_cut ? LIMIT_NAME_SHOWN : slice.length});
  text_add(&text, is_cut ? "..." : "");
  return text_finish(&text, arena);
}
