// Characters and their encodings.
#pragma once

#include <stdint.h>

#include "base/slice.h"

// Unlike tolower(), it does not depend on the locale.
static inline char ascii_lower(char letter) {
  return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

// A control, or a mark that moves or turns the text around it.
static inline bool unicode_acts_on_terminals(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0x200e || code == 0x200f || code == 0x61c;
}

// The length of the well-formed character that `text` starts with, or 0.
size_t utf8_decode(Slice text, uint32_t *code_point);
bool utf8_is_valid(Slice text);

static inline bool utf8_is_continuation(char byte) {
  return ((unsigned char)byte & 0xc0) == 0x80;
}

// The nearest place to cut the text at or before `at`, and at or after it, that splits no character.
size_t utf8_cut_before(Slice text, size_t at);
size_t utf8_cut_after(Slice text, size_t at);

static inline size_t utf8_count_characters(Slice text) {
  size_t count = 0;
  for (size_t at = 0; at < text.length; at++)
    count += !utf8_is_continuation(text.data[at]);
  return count;
}

static inline bool utf16_is_surrogate(uint32_t unit) {
  return unit >= 0xd800 && unit <= 0xdfff;
}

// False unless the units are a surrogate pair.
static inline bool utf16_join(uint32_t high, uint32_t low, uint32_t *code_point) {
  *code_point = 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
  return (high & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
}
