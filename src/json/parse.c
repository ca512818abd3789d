#include "json/parse.h"

#include <errno.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/reals.h"
#include "base/utf8.h"
#include "json/text.h"

#define DIGITS "0123456789"

typedef struct {
  Slice text, previous, token;
  Text *cause;
  size_t value_count, most_values;
} JsonParser;

static void advance(JsonParser *parser) {
  parser->previous = parser->token;
  parser->token = json_token_after(parser->text, parser->token);
}

static bool take(JsonParser *parser, const char *token) {
  bool is_there = slice_is(parser->token, token);
  if (is_there)
    advance(parser);
  return is_there;
}

// Faults. Each blames the current token.

static bool fail(JsonParser *parser, const char *cause) {
  text_add(parser->cause, cause);
  return false;
}

static int shown_length(Slice token) {
  return token.length < LIMIT_NAME_SHOWN ? (int)token.length : LIMIT_NAME_SHOWN;
}

// The slips that people make; NULL if it is none of them.
static const char *usual_slip(Slice token) {
  if (!token.length)
    return "the file ends too soon: it is cut short, or a bracket is not closed";
  if (json_token_starts_with(token, "/#"))
    return "JSON has no comments; remove this one";
  if (json_token_starts_with(token, "'"))
    return "JSON strings need double quotes, not single ones";
  if (slice_starts_with(token, "\u201c") || slice_starts_with(token, "\u201d"))
    return "JSON strings need straight double quotes, not curly ones";
  if (slice_starts_with(token, "\u00a0"))
    return "this is a no-break space; replace it with a plain one";
  if (slice_is(token, "True") || slice_is(token, "False") || slice_is(token, "None"))
    return "JSON spells these words true, false and null";
  if (slice_is(token, "NaN") || slice_is(token, "Infinity") || slice_is(token, "-Infinity"))
    return "JSON has only finite numbers";
  return NULL;
}

// `likely_cause` may be NULL.
static bool fail_unexpected(JsonParser *parser, const char *expected, const char *likely_cause) {
  Slice token = parser->token;
  const char *slip = usual_slip(token);
  if (slice_is(parser->previous, ",") && json_token_starts_with(token, "}]")) {
    text_format(parser->cause, "JSON allows no trailing comma before '%c'; remove it", token.data[0]);
    parser->token = parser->previous;
  } else if (slip || likely_cause) {
    text_add(parser->cause, slip ? slip : likely_cause);
  } else {
    text_format(parser->cause, "invalid JSON: %s expected, not '%.*s'", expected, shown_length(token),
                token.data);
  }
  return false;
}

// Strings. The text ends with a NUL, which stops every scan.

// Reads \uXXXX.
static bool read_unit(const char **at, uint32_t *unit) {
  char digits[5] = {0};
  if (strncmp(*at, "\\u", 2) != 0 || strspn(strncpy(digits, *at + 2, 4), DIGITS "abcdefABCDEF") != 4)
    return false;
  *unit = (uint32_t)strtoul(digits, NULL, 16);
  *at += 6;
  return true;
}

static bool read_escape(JsonParser *parser, const char **at, Text *string) {
  static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
  const char *letter = memchr(letters, (*at)[1], sizeof letters - 1);
  if (letter) {
    text_add_slice(string, (Slice){&meanings[letter - letters], 1});
    *at += 2;
    return true;
  }
  uint32_t code, low = 0;
  if (!read_unit(at, &code))
    return fail(parser, "this string has an invalid escape; write a backslash as \\\\");
  if (utf16_is_surrogate(code) && !(read_unit(at, &low) && utf16_join(code, low, &code)))
    return fail(parser, "this string has half of a \\u surrogate pair");
  if (!code)
    return fail(parser, "a string cannot hold \\u0000");
  json_text_add_character(string, code);
  return true;
}

static bool read_string(JsonParser *parser, Text *string) {
  for (const char *at = parser->token.data + 1;;) {
    const char *start = at;
    while (*at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
      at++;
    text_add_slice(string, (Slice){start, (size_t)(at - start)});
    if (*at == '"')
      return !string->heap->exhausted;
    if (*at == '\n' || *at == '\r')
      return fail(parser, "this string is not closed on its line");
    if (*at != '\\')
      return fail(parser, *at ? "this string has a control character; write it as an escape, such as \\t"
                              : "this string is not closed");
    if (!read_escape(parser, &at, string))
      return false;
  }
}

// Values. These set `*value`, which stays NULL when memory runs out.

static bool read_text(JsonParser *parser, json_t **value) {
  Text string = {.heap = parser->cause->heap};
  bool is_read = read_string(parser, &string);
  if (is_read)
    *value = json_stringn_nocheck(text_string(&string), string.bytes.count);
  text_free(&string);
  return is_read;
}

// Spelt without a decimal point, a number means the same to strtod in every locale.
static double real_of(Heap *heap, Slice whole, Slice fraction, const char *exponent) {
  double power = exponent ? (double)strtoll(exponent, NULL, 10) : 0;
  Text number = {.heap = heap};
  text_add_slice(&number, whole);
  text_add_slice(&number, fraction);
  text_format(&number, "e%.0f", power - (double)fraction.length);
  double real = strtod(text_string(&number), NULL);
  text_free(&number);
  return real;
}

static bool read_number(JsonParser *parser, json_t **value) {
  const char *start = parser->token.data, *at = start + (*start == '-'), *exponent = NULL;
  size_t digits = *at == '0' ? 1 : strspn(at, DIGITS);
  at += digits;
  Slice whole = {start, (size_t)(at - start)}, fraction = {at, 0};
  if (digits && *at == '.') {
    fraction = (Slice){at + 1, digits = strspn(at + 1, DIGITS)};
    at += 1 + digits;
  }
  if (digits && (*at == 'e' || *at == 'E')) {
    exponent = ++at;
    at += *at == '+' || *at == '-';
    at += digits = strspn(at, DIGITS);
  }
  if (!digits || at != start + parser->token.length)
    return fail_unexpected(parser, "a value",
                           parser->previous.length ? NULL : "this is not JSON, which would start with '{'");
  if (fraction.length || exponent) {
    double real = real_of(parser->cause->heap, whole, fraction, exponent);
    *value = json_real(real);
    return isfinite(real) || fail(parser, "this number is too large");
  }
  errno = 0;
  long long integer = strtoll(start, NULL, 10);
  if (errno == ERANGE)
    return fail(parser, "this number is too large");
  *value = json_integer(integer);
  return true;
}

static json_t *parse_value(JsonParser *parser, int depth);

static bool was_added(JsonParser *parser, int outcome) {
  parser->cause->heap->exhausted |= outcome != 0;
  return outcome == 0;
}

static bool read_element(JsonParser *parser, json_t *array, int depth) {
  json_t *element = parse_value(parser, depth);
  return element && was_added(parser, json_array_append_new(array, element));
}

static bool read_key(JsonParser *parser, const json_t *object, Text *key) {
  if (!json_token_starts_with(parser->token, "\""))
    return fail_unexpected(
        parser, "a key",
        json_token_starts_with(parser->token, "{}[],:") ? NULL : "a key needs double quotes around it");
  if (!read_string(parser, key))
    return false;
  if (json_object_get(object, text_string(key))) {
    text_format(parser->cause, "the key %.*s occurs twice in this object; keep one",
                shown_length(parser->token), parser->token.data);
    return false;
  }
  advance(parser);
  return take(parser, ":") || fail_unexpected(parser, "':'", NULL);
}

static bool read_member(JsonParser *parser, json_t *object, int depth) {
  Text key = {.heap = parser->cause->heap};
  json_t *member = read_key(parser, object, &key) ? parse_value(parser, depth) : NULL;
  bool is_read = member && was_added(parser, json_object_set_new_nocheck(object, text_string(&key), member));
  text_free(&key);
  return is_read;
}

// Stops at the closing bracket.
static bool read_container(JsonParser *parser, json_t **value, int depth) {
  if (depth > LIMIT_JSON_NESTING) {
    text_format(parser->cause, "lists and objects are nested more than %d deep", LIMIT_JSON_NESTING);
    return false;
  }
  bool is_object = slice_is(parser->token, "{");
  const char *closing = is_object ? "}" : "]";
  *value = is_object ? json_object() : json_array();
  advance(parser);
  if (!*value || slice_is(parser->token, closing))
    return true;
  do {
    if (!(is_object ? read_member : read_element)(parser, *value, depth + 1))
      return false;
  } while (take(parser, ","));
  return slice_is(parser->token, closing) ||
         fail_unexpected(
             parser, is_object ? "',' or '}'" : "',' or ']'",
             json_token_starts_with(parser->token, "\"{[-" DIGITS) ? "a comma is missing before this" : NULL);
}

static bool read_value(JsonParser *parser, json_t **value, int depth) {
  Slice token = parser->token;
  if (++parser->value_count > parser->most_values) {
    text_format(parser->cause, "the file has more than %zu values, which is the limit", parser->most_values);
    return false;
  }
  if (json_token_starts_with(token, "{["))
    return read_container(parser, value, depth);
  if (json_token_starts_with(token, "\""))
    return read_text(parser, value);
  *value = slice_is(token, "true")    ? json_true()
           : slice_is(token, "false") ? json_false()
           : slice_is(token, "null")  ? json_null()
                                      : NULL;
  return *value || read_number(parser, value);
}

static json_t *parse_value(JsonParser *parser, int depth) {
  json_t *value = NULL;
  if (!read_value(parser, &value, depth)) {
    json_decref(value);
    return NULL;
  }
  parser->cause->heap->exhausted |= !value;
  advance(parser);
  return value;
}

json_t *json_parse(const Text *text, Text *cause, size_t *offset) {
  size_t most = text->bytes.count / LIMIT_JSON_BYTES_PER_VALUE;
  JsonParser parser = {.text = text_slice(text),
                       .token = {text_string(text), 0},
                       .cause = cause,
                       .most_values = most > LIMIT_JSON_VALUES ? most : LIMIT_JSON_VALUES};
  advance(&parser);
  json_t *root = parse_value(&parser, 1);
  if (root && (parser.token.length || cause->heap->exhausted)) {
    fail_unexpected(&parser, "the end", "there is more text after the end of the JSON value");
    json_decref(root);
    root = NULL;
  }
  *offset = (size_t)(parser.token.data - parser.text.data);
  return root;
}
