#include "report/escape.h"

#include "base/utf8.h"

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

// GitHub's and Azure's runners obey ##[ and ##vso[ anywhere in a line.
static void defuse_hashes(Text *out, size_t start, const char *hash) {
  if (start == out->bytes.count || !strstr(out->bytes.at + start, "##"))
    return;
  Text tail = cut_tail(out, start);
  for (Slice rest = text_slice(&tail); rest.length; rest = slice_from(rest, 1)) {
    bool is_command = slice_starts_with(rest, "##[") || slice_starts_with(rest, "##vso[");
    text_add_slice(out, is_command ? slice_of(hash) : (Slice){rest.data, 1});
  }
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
  defuse_hashes(out, start, "\\x23");
  defuse_colons(out, start);
}

static bool acts_on_terminals(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

void escape_json(Text *out, Slice bytes) {
  if (!bytes.data) {
    text_add(out, "null");
    return;
  }
  size_t start = out->bytes.count;
  size_t added = 0;
  text_add(out, "\"");
  for (size_t at = 0, length = 0; at < bytes.length; at += length ? length : 1) {
    uint32_t code = (unsigned char)bytes.data[at];
    length = code < 0x80 ? 1 : utf8_decode(slice_from(bytes, at), &code);
    if (length && code != '"' && code != '\\' && !acts_on_terminals(code))
      continue;
    text_add_slice(out, (Slice){bytes.data + added, at - added});
    added = at + (length ? length : 1);
    if (!length)
      text_format(out, "\\\\x%02x", (unsigned char)bytes.data[at]);
    else if (code == '"' || code == '\\' || code == '\n')
      text_format(out, "\\%c", code == '\n' ? 'n' : (int)code);
    else
      text_format(out, "\\u%04x", (unsigned)code);
  }
  text_add_slice(out, slice_from(bytes, added));
  text_add(out, "\"");
  defuse_hashes(out, start, "\\u0023");
}

// Its encoder has escaped the strings' ASCII controls, so any that are left are its layout.
void escape_encoded_json(Text *out, Slice json) {
  size_t start = out->bytes.count;
  size_t added = 0;
  for (size_t at = 0, length = 0; at < json.length; at += length ? length : 1) {
    uint32_t code = 0;
    length = utf8_decode(slice_from(json, at), &code);
    if (code < ' ' || !acts_on_terminals(code))
      continue;
    text_add_slice(out, (Slice){json.data + added, at - added});
    text_format(out, "\\u%04x", (unsigned)code);
    added = at + length;
  }
  text_add_slice(out, slice_from(json, added));
  defuse_hashes(out, start, "\\u0023");
}

void escape_markup(Text *out, size_t start) {
  escape_characters(out, start, "&<>\"", (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}

void escape_xml(Text *out, Slice bytes) {
  size_t start = out->bytes.count;
  escape_text(out, bytes);
  escape_markup(out, start);
}

void escape_uri(Text *out, Slice path) {
  static const char unreserved[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  for (size_t at = 0; at < path.length; at++) {
    if (memchr(unreserved, path.data[at], sizeof unreserved - 1))
      text_add_slice(out, (Slice){path.data + at, 1});
    else
      text_format(out, "%%%02X", (unsigned char)path.data[at]);
  }
}
