#include "base/utf8.h"

size_t utf8_decode(Slice text, uint32_t *code_point) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  if (!text.length)
    return 0;
  const unsigned char *bytes = (const unsigned char *)text.data;
  if (bytes[0] < 0x80) {
    *code_point = bytes[0];
    return 1;
  }
  size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
  if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || length > text.length)
    return 0;
  uint32_t code = bytes[0] & (0x7fU >> length);
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  if (code < smallest[length] || code > 0x10ffff || utf16_is_surrogate(code))
    return 0;
  *code_point = code;
  return length;
}

bool utf8_is_valid(Slice text) {
  for (size_t at = 0, length; at < text.length; at += length) {
    uint32_t code;
    length = utf8_decode((Slice){text.data + at, text.length - at}, &code);
    if (!length)
      return false;
  }
  return true;
}

enum { MOST_CONTINUATIONS = 3 };

size_t utf8_cut_before(Slice text, size_t at) {
  for (int i = 0; i < MOST_CONTINUATIONS && at && at < text.length && utf8_is_continuation(text.data[at]);
       i++)
    at--;
  return at < text.length ? at : text.length;
}

size_t utf8_cut_after(Slice text, size_t at) {
  for (int i = 0; i < MOST_CONTINUATIONS && at < text.length && utf8_is_continuation(text.data[at]); i++)
    at++;
  return at;
}
