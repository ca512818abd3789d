// `onnxcheck schema` for people.
#include <stdlib.h>

#include "report/description.h"

enum { INDENT = 4 };

static void add_heading(Stream *stream, const char *heading) {
  text_add(&stream->text, "  ");
  stream_show(stream, STYLE_BOLD, slice_of(heading));
  text_add(&stream->text, "\n");
}

static void begin_row(Stream *stream, Slice name, size_t width) {
  text_format(&stream->text, "%*s", INDENT, "");
  stream_show_cell(stream, STYLE_PLAIN, name, width);
}

static void add_formals(Stream *stream, const char *heading, const json_t *formals) {
  if (json_array_size(formals))
    add_heading(stream, heading);
  size_t name_width = description_width(formals, "name");
  size_t type_width = description_width(formals, "type");
  for (size_t i = 0; i < json_array_size(formals); i++) {
    const json_t *formal = json_array_get(formals, i);
    Slice option = description_member(formal, "option");
    begin_row(stream, description_member(formal, "name"), name_width);
    if (option.length && !slice_is(option, "single")) {
      stream_show_cell(stream, STYLE_PLAIN, description_member(formal, "type"), type_width);
      stream_show(stream, STYLE_PLAIN, option);
    } else {
      stream_show(stream, STYLE_PLAIN, description_member(formal, "type"));
    }
    text_add(&stream->text, "\n");
  }
}

static void add_types(Stream *stream, json_t *types, Text *scratch) {
  if (json_object_size(types))
    add_heading(stream, "Types");
  const char *name;
  const json_t *allowed;
  size_t width = 0;
  json_object_foreach(types, name, allowed) {
    width = cell_width(width, slice_of(name));
  }
  json_object_foreach(types, name, allowed) {
    text_clear(scratch);
    for (size_t i = 0; i < json_array_size(allowed); i++)
      text_format(scratch, "%s%s", i ? ", " : "", description_string(json_array_get(allowed, i)).data);
    begin_row(stream, slice_of(name), width);
    stream_wrap(stream, text_slice(scratch), INDENT + width);
  }
}

static void add_value(Text *out, const json_t *value) {
  char *json = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(7));
  out->heap->exhausted |= !json;
  text_add(out, json ? json : "");
  free(json);
}

static void add_attribute_terms(Text *out, const json_t *attribute) {
  const json_t *fallback = json_object_get(attribute, "default");
  const json_t *values = json_object_get(attribute, "values");
  if (fallback) {
    text_add(out, "default ");
    add_value(out, fallback);
  } else {
    text_add(out, json_is_true(json_object_get(attribute, "required")) ? "required" : "optional");
  }
  for (size_t i = 0; i < json_array_size(values); i++) {
    text_add(out, i ? ", " : "; one of ");
    add_value(out, json_array_get(values, i));
  }
  Slice description = description_member(attribute, "description");
  text_add(out, description.length ? "\n" : "");
  text_add_slice(out, description);
}

static void add_attributes(Stream *stream, const json_t *attributes, Text *scratch) {
  if (json_array_size(attributes))
    add_heading(stream, "Attributes");
  size_t name_width = description_width(attributes, "name");
  size_t type_width = description_width(attributes, "type");
  for (size_t i = 0; i < json_array_size(attributes); i++) {
    const json_t *attribute = json_array_get(attributes, i);
    begin_row(stream, description_member(attribute, "name"), name_width);
    stream_show_cell(stream, STYLE_PLAIN, description_member(attribute, "type"), type_width);
    text_clear(scratch);
    add_attribute_terms(scratch, attribute);
    stream_wrap(stream, text_slice(scratch), INDENT + name_width + type_width);
  }
}

static void add_title(Stream *stream, const json_t *schema) {
  Slice domain = description_member(schema, "domain");
  stream_show(stream, STYLE_BOLD, description_member(schema, "name"));
  text_add(&stream->text, " (");
  stream_show(stream, STYLE_PLAIN, domain.length ? domain : slice_of("ai.onnx"));
  text_format(&stream->text, ", %s opset %" JSON_INTEGER_FORMAT ")\n",
              json_is_true(json_object_get(schema, "deprecated")) ? "deprecated since" : "since",
              json_integer_value(json_object_get(schema, "since")));
  if (slice_is(description_member(schema, "origin"), "runtime-only"))
    text_add(&stream->text, "  Not in ONNX: only ONNX Runtime knows this version\n");
  Slice link = description_member(schema, "link");
  if (link.length) {
    text_add(&stream->text, "  ");
    stream_show(stream, STYLE_FAINT, link);
    text_add(&stream->text, "\n");
  }
}

void schemas_show(Stream *stream, const json_t *description) {
  const json_t *schemas = json_object_get(description, "operators");
  Text scratch = {.heap = stream->text.heap};
  for (size_t i = 0; i < json_array_size(schemas); i++) {
    const json_t *schema = json_array_get(schemas, i);
    text_add(&stream->text, i ? "\n" : "");
    add_title(stream, schema);
    add_formals(stream, "Inputs", json_object_get(schema, "inputs"));
    add_formals(stream, "Outputs", json_object_get(schema, "outputs"));
    add_types(stream, json_object_get(schema, "types"), &scratch);
    add_attributes(stream, json_object_get(schema, "attributes"), &scratch);
    stream_flush_if_full(stream);
  }
  text_free(&scratch);
}
