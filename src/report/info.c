// `onnxcheck info` for people.
#include "report/description.h"
#include "report/report.h"

enum { LABEL_WIDTH = 14 };

static json_int_t number_member(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

// 25,557,032
static void add_grouped(Text *out, json_int_t number) {
  if (number < 1000) {
    text_format(out, "%" JSON_INTEGER_FORMAT, number);
    return;
  }
  add_grouped(out, number / 1000);
  text_format(out, ",%03d", (int)(number % 1000));
}

static void add_size(Text *out, json_int_t bytes) {
  static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
  if (bytes < 1024) {
    text_format(out, "%" JSON_INTEGER_FORMAT " byte%s", bytes, PLURAL(bytes));
    return;
  }
  double size = (double)bytes / 1024;
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++)
    size /= 1024;
  text_format(out, "%.1f %s", size, units[unit]);
}

// Only the first row of a list has the label.
static void begin_row(Stream *stream, const char *label, size_t row) {
  stream_flush_if_full(stream);
  text_add(&stream->text, "\n  ");
  stream_show_cell(stream, STYLE_BOLD, slice_of(row ? "" : label), LABEL_WIDTH);
}

static void add_count_row(Stream *stream, const char *label, json_int_t count) {
  begin_row(stream, label, 0);
  add_grouped(&stream->text, count);
}

static void add_versions(Stream *stream, const json_t *info) {
  const json_t *producer = json_object_get(info, "producer");
  Slice name = description_member(producer, "name");
  Slice version = description_member(producer, "version");
  begin_row(stream, "Producer", 0);
  stream_show(stream, STYLE_PLAIN, name.length ? name : slice_of("not stated"));
  text_add(&stream->text, version.length ? " " : "");
  stream_show(stream, STYLE_PLAIN, version);
  add_count_row(stream, "IR version", number_member(info, "ir_version"));

  const json_t *opsets = json_object_get(info, "opsets");
  for (size_t i = 0; i < json_array_size(opsets); i++) {
    Slice domain = description_member(json_array_get(opsets, i), "domain");
    begin_row(stream, "Opsets", i);
    stream_show(stream, STYLE_PLAIN, domain.length ? domain : slice_of("ai.onnx"));
    text_format(&stream->text, " %" JSON_INTEGER_FORMAT, number_member(json_array_get(opsets, i), "version"));
  }
}

// float[batch,3] for a tensor, as in diagnostics.
static void add_type(Stream *stream, const json_t *value) {
  Slice type = description_member(value, "type");
  if (slice_starts_with(type, "tensor("))
    type = (Slice){type.data + strlen("tensor("), type.length - strlen("tensor()")};
  stream_show(stream, STYLE_PLAIN, type.length ? type : slice_of("?"));
  const json_t *shape = json_object_get(value, "shape");
  if (!json_is_array(shape))
    return;
  text_add(&stream->text, "[");
  for (size_t axis = 0; axis < json_array_size(shape); axis++) {
    const json_t *dim = json_array_get(shape, axis);
    text_add(&stream->text, axis ? "," : "");
    if (json_is_integer(dim))
      text_format(&stream->text, "%" JSON_INTEGER_FORMAT, json_integer_value(dim));
    else
      stream_show(stream, STYLE_PLAIN, json_is_string(dim) ? description_string(dim) : slice_of("?"));
  }
  text_add(&stream->text, "]");
}

static void add_values(Stream *stream, const char *label, const json_t *values) {
  size_t width = description_width(values, "name");
  for (size_t i = 0; i < json_array_size(values); i++) {
    begin_row(stream, label, i);
    stream_show_cell(stream, STYLE_PLAIN, description_member(json_array_get(values, i), "name"), width);
    add_type(stream, json_array_get(values, i));
  }
}

static void add_operators(Stream *stream, const json_t *operators) {
  size_t width = description_width(operators, "name");
  for (size_t i = 0; i < json_array_size(operators); i++) {
    const json_t *entry = json_array_get(operators, i);
    Slice domain = description_member(entry, "domain");
    begin_row(stream, "Operators", i);
    stream_show_cell(stream, STYLE_PLAIN, description_member(entry, "name"), width);
    add_grouped(&stream->text, number_member(entry, "count"));
    if (domain.length && !slice_is(domain, "ai.onnx")) {
      text_add(&stream->text, "  ");
      stream_show(stream, STYLE_FAINT, domain);
    }
  }
}

static void add_bytes_by_type(Stream *stream, json_t *bytes_by_type) {
  const char *type;
  const json_t *bytes;
  size_t width = 0;
  size_t row = 0;
  json_object_foreach(bytes_by_type, type, bytes) {
    width = cell_width(width, slice_of(type));
  }
  json_object_foreach(bytes_by_type, type, bytes) {
    begin_row(stream, "Weights", row++);
    stream_show_cell(stream, STYLE_PLAIN, slice_of(type), width);
    add_size(&stream->text, json_integer_value(bytes));
  }
}

static void add_external_files(Stream *stream, const json_t *files) {
  size_t width = description_width(files, "location");
  for (size_t i = 0; i < json_array_size(files); i++) {
    const json_t *file = json_array_get(files, i);
    json_int_t tensors = number_member(file, "tensors");
    begin_row(stream, "External", i);
    stream_show_cell(stream, STYLE_PLAIN, description_member(file, "location"), width);
    add_size(&stream->text, number_member(file, "bytes"));
    text_format(&stream->text, " in %" JSON_INTEGER_FORMAT " tensor%s", tensors, PLURAL(tensors));
  }
}

static void add_file(Report *report, const Outcome *outcome) {
  Stream *stream = report->stream;
  const char *json = outcome_info(outcome);
  if (!text_begin_table(report, outcome, json))
    return;
  json_t *info = description_parse(report->arena->heap, json);
  stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
  add_versions(stream, info);
  add_values(stream, "Inputs", json_object_get(info, "inputs"));
  add_values(stream, "Outputs", json_object_get(info, "outputs"));
  add_count_row(stream, "Nodes", number_member(info, "nodes"));
  if (number_member(info, "functions"))
    add_count_row(stream, "Functions", number_member(info, "functions"));
  add_operators(stream, json_object_get(info, "operators"));
  add_count_row(stream, "Parameters", number_member(info, "parameters"));
  add_bytes_by_type(stream, json_object_get(info, "bytes_by_type"));
  add_external_files(stream, json_object_get(info, "external_files"));
  text_add(&stream->text, "\n");
  json_decref(info);
}

const Format info_text_report = {.add = add_file};
