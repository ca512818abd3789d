#include "json/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

static void add_string(Text *out, Slice bytes) {
  size_t added = 0;
  text_add(out, "\"");
  for (size_t at = 0, length = 0; at < bytes.length; at += length ? length : 1) {
    Slice rest = {bytes.data + at, bytes.length - at};
    uint32_t code = (unsigned char)*rest.data;
    length = code < 0x80 ? 1 : utf8_decode(rest, &code);
    if (length && code != '"' && code != '\\' && !unicode_acts_on_terminals(code) && !is_runner_command(rest))
      continue;
    text_add_slice(out, (Slice){bytes.data + added, at - added});
    added = at + (length ? length : 1);
    if (!length)
      text_format(out, "\\\\x%02x", (unsigned char)*rest.data);
    else if (code == '"' || code == '\\' || code == '\n')
      text_format(out, "\\%c", code == '\n' ? 'n' : (int)code);
    else
      text_format(out, "\\u%04x", (unsigned)code);
  }
  text_add_slice(out, (Slice){bytes.data + added, bytes.length - added});
  text_add(out, "\"");
}

void write_break(JsonWriter *writer, int indent) {
  writer->indent = indent + 1;
}

static void add_space(JsonWriter *writer, const char *otherwise) {
  if (writer->indent)
    text_format(writer->out, "\n%*s", writer->indent - 1, "");
  else
    text_add(writer->out, otherwise);
  writer->indent = 0;
}

static Text *begin_item(JsonWriter *writer, const char *key) {
  if (writer->is_indented && writer->depth)
    write_break(writer, 2 * (int)writer->depth);
  text_add(writer->out, writer->has_item ? "," : "");
  add_space(writer, writer->has_item ? " " : "");
  writer->has_item = true;
  if (key) {
    add_string(writer->out, slice_of(key));
    text_add(writer->out, ": ");
  }
  return writer->out;
}

static void begin_container(JsonWriter *writer, const char *key, bool is_list) {
  text_add(begin_item(writer, key), is_list ? "[" : "{");
  writer->lists = writer->lists << 1 | is_list;
  writer->depth++;
  writer->has_item = false;
}

void write_object(JsonWriter *writer, const char *key) {
  begin_container(writer, key, false);
}

void write_list(JsonWriter *writer, const char *key) {
  begin_container(writer, key, true);
}

void write_end(JsonWriter *writer) {
  writer->depth--;
  if (writer->is_indented && writer->has_item)
    write_break(writer, 2 * (int)writer->depth);
  add_space(writer, "");
  text_add(writer->out, writer->lists & 1 ? "]" : "}");
  writer->lists >>= 1;
  writer->has_item = true;
}

void write_end_to(JsonWriter *writer, unsigned depth) {
  while (writer->depth > depth)
    write_end(writer);
  text_add(writer->out, depth ? "" : "\n");
}

void write_bytes(JsonWriter *writer, const char *key, Slice bytes) {
  if (bytes.data)
    add_string(begin_item(writer, key), bytes);
  else
    text_add(begin_item(writer, key), "null");
}

void write_string(JsonWriter *writer, const char *key, const char *string) {
  write_bytes(writer, key, slice_if(string));
}

void write_unless_empty(JsonWriter *writer, const char *key, Slice bytes) {
  if (bytes.length)
    write_bytes(writer, key, bytes);
}

void write_integer(JsonWriter *writer, const char *key, int64_t integer) {
  text_format(begin_item(writer, key), "%" PRId64, integer);
}

void write_real(JsonWriter *writer, const char *key, float real) {
  Text *out = begin_item(writer, key);
  size_t start = out->bytes.count;
  text_add_real(out, real, false);
  text_add(out, strpbrk(text_string(out) + start, ".e") ? "" : ".0");
}

void write_boolean(JsonWriter *writer, const char *key, bool boolean) {
  text_add(begin_item(writer, key), boolean ? "true" : "false");
}
