#include "base/json_text.h"

#include "base/utf8.h"

// Encodings.

static void add_character(Text *text, uint32_t code) {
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
    if ((code & 0xf800) == 0xd800) {
      at += 2;
      uint32_t low = at + 1 < bytes.length ? unit_at(bytes, at, is_big_endian) : 0;
      if (code >= 0xdc00 || (low & 0xfc00) != 0xdc00)
        return NOT_TEXT;
      code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    if (!code)
      return NOT_TEXT;
    if (code != 0xfeff || text->bytes.count)
      add_character(text, code);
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
    else if ((text.data[at] & 0xc0) != 0x80)
      position.column++;
  }
  return position;
}

static bool is_one_of(char byte, const char *bytes) {
  return byte && strchr(bytes, byte);
}

// The string, punctuation mark or word after `token`; empty at the end of the text.
static Slice token_after(Slice text, Slice token) {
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

static bool starts_with_one_of(Slice token, const char *bytes) {
  return token.length && is_one_of(token.data[0], bytes);
}

typedef struct {
  const json_t *target;
  size_t child;
  size_t passed; // keys and values that start before the one that is sought
} Search;

// jansson keeps members in the order of the text, and its parser has bounded the depth.
static bool search_in(Search *search, const json_t *value) {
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
  Search search = {target, child, 0};
  if (!search_in(&search, root))
    return 0;
  Slice token = {text.data, 0};
  do
    token = token_after(text, token);
  while (token.length && (starts_with_one_of(token, "}],:") || search.passed--));
  return (size_t)(token.data - text.data);
}

// Syntax errors.

static bool explain_code(const json_error_t *error, Slice token, Text *cause) {
  switch (json_error_code(error)) {
  case json_error_duplicate_key:
    text_format(cause, "the key %.*s occurs twice in this object; keep one", (int)token.length, token.data);
    return true;
  case json_error_premature_end_of_input:
    text_add(cause, token.length ? "this string is not closed"
                                 : "the file ends too soon: it is cut short, or a bracket is not closed");
    return true;
  case json_error_stack_overflow:
    text_add(cause, "lists and objects are nested too deeply");
    return true;
  case json_error_null_character:
  case json_error_null_byte_in_key:
    text_add(cause, "a string cannot hold \\u0000");
    return true;
  case json_error_numeric_overflow:
    text_add(cause, "this number is too large");
    return true;
  default:
    return false;
  }
}

// The slips that people make; NULL if it is none of them.
static const char *usual_slip(const json_error_t *error, Slice previous, Slice token) {
  Slice complaint = slice_of(error->text);
  if (starts_with_one_of(token, "/#"))
    return "JSON has no comments; remove this one";
  if (starts_with_one_of(token, "'"))
    return "JSON strings need double quotes, not single ones";
  if (slice_starts_with(token, "\u201c") || slice_starts_with(token, "\u201d"))
    return "JSON strings need straight double quotes, not curly ones";
  if (slice_starts_with(token, "\u00a0"))
    return "this is a no-break space; replace it with a plain one";
  if (slice_is(token, "True") || slice_is(token, "False") || slice_is(token, "None"))
    return "JSON spells these words true, false and null";
  if (slice_is(token, "NaN") || slice_is(token, "Infinity") || slice_is(token, "-Infinity"))
    return "JSON has only finite numbers";
  if (slice_starts_with(complaint, "invalid escape"))
    return "this string has an invalid escape; write a backslash as \\\\";
  if (slice_starts_with(complaint, "unexpected newline") ||
      slice_starts_with(complaint, "control character 0xd"))
    return "this string is not closed on its line";
  if (json_error_code(error) == json_error_end_of_input_expected)
    return "there is more text after the end of the JSON value";
  if (slice_starts_with(complaint, "string or '}' expected") && !starts_with_one_of(token, "{}[],:"))
    return "a key needs double quotes around it";
  bool wants_closing =
      slice_starts_with(complaint, "'}' expected") || slice_starts_with(complaint, "']' expected");
  if (wants_closing && starts_with_one_of(token, "\"{[-0123456789"))
    return "a comma is missing before this";
  return previous.length ? NULL : "this is not JSON, which would start with '{'";
}

size_t json_text_explain(Slice text, const json_error_t *error, Text *cause) {
  // jansson's position is the end of what it read. The token to blame is the one that holds that.
  const char *stop = text.data + error->position;
  Slice previous = {text.data, 0}, token = token_after(text, previous);
  while (token.length && token.data + token.length < stop) {
    previous = token;
    token = token_after(text, token);
  }
  bool ends_between_tokens = strstr(error->text, "near end of file") && stop == text.data + text.length;
  if (ends_between_tokens)
    token = (Slice){stop, 0};

  if (slice_is(previous, ",") && starts_with_one_of(token, "}]")) {
    text_format(cause, "JSON allows no trailing comma before '%c'; remove it", token.data[0]);
    return (size_t)(previous.data - text.data);
  }
  if (!explain_code(error, token, cause)) {
    const char *slip = usual_slip(error, previous, token);
    text_format(cause, "%s%s", slip ? "" : "invalid JSON: ", slip ? slip : error->text);
  }
  return (size_t)(token.data - text.data);
}
