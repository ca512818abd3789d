#include "json/text.h"

#include "base/utf8.h"

// Encodings.

void json_text_add_character(Text *text, uint32_t code) {
  static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
  size_t length = 1 + (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  char bytes[4];
  for (size_t i = length - 1; i > 0; i--, code >>= 6)
    bytes[i] = (char)(0x80 | (code & 0x3f));
  bytes[0] = (char)(leads[length] | code);
  text_add_slice(text, (Slice){bytes, length});
}

static uint32_t unit_at(Slice bytes, size_t at, bool is_big_endian) {
  uint32_t first = (unsigned char)bytes.data[at], second = (unsigned char)bytes.data[at + 1];
  return is_big_endian ? first << 8 | second : second << 8 | first;
}

static const char *const NOT_TEXT = "this is not UTF-8 or UTF-16 text; save the file as JSON in UTF-8";

static const char *decode_utf16(Text *text, Slice bytes, bool is_big_endian) {
  for (size_t at = 0; at + 1 < bytes.length; at += 2) {
    uint32_t code = unit_at(bytes, at, is_big_endian);
    if (utf16_is_surrogate(code)) {
      at += 2;
      uint32_t low = at + 1 < bytes.length ? unit_at(bytes, at, is_big_endian) : 0;
      if (!utf16_join(code, low, &code))
        return NOT_TEXT;
    }
    if (!code)
      return NOT_TEXT;
    if (code != 0xfeff || text->bytes.count)
      json_text_add_character(text, code);
  }
  return bytes.length % 2 ? "the file ends in the middle of a UTF-16 character" : NULL;
}

static const char *decode_utf8(Text *text, Slice bytes) {
  while (slice_starts_with(bytes, "\xef\xbb\xbf"))
    bytes = (Slice){bytes.data + 3, bytes.length - 3};
  size_t valid = 0;
  while (valid < bytes.length) {
    uint32_t code;
    size_t length = utf8_decode((Slice){bytes.data + valid, bytes.length - valid}, &code);
    if (!length || !code)
      break;
    valid += length;
  }
  text_add_slice(text, (Slice){bytes.data, valid});
  return valid < bytes.length ? NOT_TEXT : NULL;
}

const char *json_text_decode(Text *text, Slice bytes) {
  // JSON starts with an ASCII character, so a zero byte betrays UTF-16 that has no mark.
  if (bytes.length >= 2 && (slice_starts_with(bytes, "\xfe\xff") || !bytes.data[0]))
    return decode_utf16(text, bytes, true);
  if (bytes.length >= 2 && (slice_starts_with(bytes, "\xff\xfe") || !bytes.data[1]))
    return decode_utf16(text, bytes, false);
  return decode_utf8(text, bytes);
}

// Positions.

JsonPosition json_text_position(Slice text, size_t offset) {
  JsonPosition position = {1, 1};
  for (size_t at = 0; at < offset && at < text.length; at++) {
    bool is_before_feed = at + 1 < text.length && text.data[at + 1] == '\n';
    if (text.data[at] == '\n' || (text.data[at] == '\r' && !is_before_feed))
      position = (JsonPosition){position.line + 1, 1};
    else if (!utf8_is_continuation(text.data[at]))
      position.column++;
  }
  return position;
}

static bool is_one_of(char byte, const char *bytes) {
  return byte && strchr(bytes, byte);
}

Slice json_token_after(Slice text, Slice token) {
  const char *start = token.data + token.length, *limit = text.data + text.length;
  while (start < limit && is_one_of(*start, " \t\r\n"))
    start++;
  if (start == limit)
    return (Slice){limit, 0};
  const char *end = start + 1;
  if (*start == '"') {
    while (end < limit && *end != '"')
      end += *end == '\\' && end + 1 < limit ? 2 : 1;
    end += end < limit;
  } else if (!is_one_of(*start, "{}[],:")) {
    while (end < limit && !is_one_of(*end, " \t\r\n{}[],:\"/#"))
      end++;
  }
  return (Slice){start, (size_t)(end - start)};
}

bool json_token_starts_with(Slice token, const char *bytes) {
  return token.length && is_one_of(token.data[0], bytes);
}

typedef struct {
  const json_t *target;
  size_t child;
  size_t passed; // keys and values that start before the one that is sought
} JsonSearch;

// jansson keeps members in the order of the text, and the parser has bounded the depth.
static bool search_in(JsonSearch *search, const json_t *value) {
  size_t child = value == search->target ? search->child : JSON_ITSELF;
  if (value == search->target && child == JSON_ITSELF)
    return true;
  search->passed++;
  size_t index = 0;
  const char *key;
  json_t *member;
  json_object_foreach((json_t *)value, key, member) {
    if (index++ == child)
      return true;
    search->passed++;
    if (index++ == child || search_in(search, member))
      return true;
  }
  json_array_foreach(value, index, member) {
    if (index == child || search_in(search, member))
      return true;
  }
  return false;
}

size_t json_text_find(Slice text, const json_t *root, const json_t *target, size_t child) {
  JsonSearch search = {target, child, 0};
  if (!search_in(&search, root))
    return 0;
  Slice token = {text.data, 0};
  do
    token = json_token_after(text, token);
  while (token.length && (json_token_starts_with(token, "}],:") || search.passed--));
  return (size_t)(token.data - text.data);
}
