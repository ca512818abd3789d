// `onnxcheck schema` for people.
#include "report/describe.h"
#include "json/writer.h"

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

static void add_formals(Stream *stream, const char *heading, const onnxcheck_formal *formals) {
  if (formals)
    add_heading(stream, heading);
  size_t name_width = 0, type_width = 0;
  for (const onnxcheck_formal *formal = formals; formal; formal = formal->next) {
    name_width = cell_width(name_width, slice_of(formal->name));
    type_width = cell_width(type_width, slice_of(formal->type));
  }
  for (const onnxcheck_formal *formal = formals; formal; formal = formal->next) {
    const char *option = formal->is_optional ? "optional" : formal->is_variadic ? "variadic" : NULL;
    begin_row(stream, slice_of(formal->name), name_width);
    if (option)
      stream_show_cell(stream, STYLE_PLAIN, slice_of(formal->type), type_width);
    stream_show(stream, STYLE_PLAIN, slice_of(option ? option : formal->type));
    text_add(&stream->text, "\n");
  }
}

static void add_types(Stream *stream, const onnxcheck_constraint *constraints, Text *scratch) {
  if (constraints)
    add_heading(stream, "Types");
  size_t width = 0;
  for (const onnxcheck_constraint *each = constraints; each; each = each->next)
    width = cell_width(width, slice_of(each->name));
  for (const onnxcheck_constraint *each = constraints; each; each = each->next) {
    text_clear(scratch);
    for (size_t i = 0; each->types[i]; i++)
      text_format(scratch, "%s%s", i ? ", " : "", each->types[i]);
    begin_row(stream, slice_of(each->name), width);
    stream_wrap(stream, text_slice(scratch), INDENT + width);
  }
}

// As a schema file spells them.
static void add_constants(Text *out, const onnxcheck_constants *constants) {
  JsonWriter writer = {.out = out};
  for (size_t i = 0; i < constants->count; i++) {
    if (constants->integers)
      write_integer(&writer, NULL, constants->integers[i]);
    else if (constants->reals)
      write_real(&writer, NULL, constants->reals[i]);
    else
      write_string(&writer, NULL, constants->strings[i]);
  }
}

static void add_attribute_terms(Text *out, const onnxcheck_attribute *attribute) {
  if (attribute->default_value) {
    text_add(out, attribute->is_list ? "default [" : "default ");
    add_constants(out, attribute->default_value);
    text_add(out, attribute->is_list ? "]" : "");
  } else {
    text_add(out, attribute->is_required ? "required" : "optional");
  }
  if (attribute->values) {
    text_add(out, "; one of ");
    add_constants(out, attribute->values);
  }
  text_format(out, "%s%s", *attribute->description ? "\n" : "", attribute->description);
}

static void add_attributes(Stream *stream, const onnxcheck_attribute *attributes, Text *scratch) {
  if (attributes)
    add_heading(stream, "Attributes");
  size_t name_width = 0, type_width = 0;
  for (const onnxcheck_attribute *each = attributes; each; each = each->next) {
    name_width = cell_width(name_width, slice_of(each->name));
    type_width = cell_width(type_width, slice_of(each->type));
  }
  for (const onnxcheck_attribute *each = attributes; each; each = each->next) {
    begin_row(stream, slice_of(each->name), name_width);
    stream_show_cell(stream, STYLE_PLAIN, slice_of(each->type), type_width);
    text_clear(scratch);
    add_attribute_terms(scratch, each);
    stream_wrap(stream, text_slice(scratch), INDENT + name_width + type_width);
  }
}

static void add_title(Stream *stream, const onnxcheck_schema *schema) {
  stream_show(stream, STYLE_BOLD, slice_of(schema->name));
  text_add(&stream->text, " (");
  stream_show(stream, STYLE_PLAIN, slice_of(*schema->domain ? schema->domain : "ai.onnx"));
  text_format(&stream->text, ", %s opset %d)\n", schema->is_deprecated ? "deprecated since" : "since",
              schema->since);
  if (schema->is_runtime_only)
    text_add(&stream->text, "  Not in ONNX: only ONNX Runtime knows this version\n");
  if (schema->link) {
    text_add(&stream->text, "  ");
    stream_show(stream, STYLE_FAINT, slice_of(schema->link));
    text_add(&stream->text, "\n");
  }
}

void schemas_show(Stream *stream, const onnxcheck_schema *schema) {
  Text scratch = {.heap = stream->text.heap};
  for (; schema; schema = schema->next) {
    add_title(stream, schema);
    add_formals(stream, "Inputs", schema->inputs);
    add_formals(stream, "Outputs", schema->outputs);
    add_types(stream, schema->constraints, &scratch);
    add_attributes(stream, schema->attributes, &scratch);
    text_add(&stream->text, schema->next ? "\n" : "");
    stream_flush_if_full(stream);
  }
  text_free(&scratch);
}
