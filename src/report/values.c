#include "report/values.h"

#include "report/escape.h"

static Slice value_part(Stream *stream, const onnxcheck_value *value, onnxcheck_value_part part) {
  Slice text = {0};
  stream->text.heap->exhausted |= onnxcheck_value_text(value, part, &text.data, &text.length) != ONNXCHECK_OK;
  return text;
}

void values_add_text(Stream *stream, const Outcome *outcome) {
  size_t count = onnxcheck_value_count(outcome->result);
  size_t width = 0;
  for (size_t i = 0; i < count; i++)
    width =
        cell_width(width, value_part(stream, onnxcheck_value_at(outcome->result, i), ONNXCHECK_VALUE_NAME));

  Slice previous_graph = {0};
  for (size_t i = 0; i < count; i++) {
    const onnxcheck_value *value = onnxcheck_value_at(outcome->result, i);
    Slice graph = value_part(stream, value, ONNXCHECK_VALUE_GRAPH);
    if (!slice_equals(graph, previous_graph)) {
      stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
      text_add(&stream->text, ": ");
      stream_show(stream, STYLE_BOLD, graph);
      text_add(&stream->text, "\n");
      previous_graph = graph;
    }
    Slice summary = value_part(stream, value, ONNXCHECK_VALUE_SUMMARY);
    text_add(&stream->text, "  ");
    stream_show_cell(stream, STYLE_PLAIN, value_part(stream, value, ONNXCHECK_VALUE_NAME), width);
    stream_show(stream, STYLE_PLAIN, summary.data ? summary : slice_of("?"));
    text_add(&stream->text, "\n");
    stream_flush_if_full(stream);
  }
  text_add(&stream->text, count ? "\n" : "");
}

static void add_json_shape(Text *out, const onnxcheck_value *value) {
  int rank = onnxcheck_value_rank(value);
  if (rank == ONNXCHECK_UNKNOWN) {
    text_add(out, "null");
    return;
  }
  text_add(out, "[");
  for (int axis = 0; axis < rank; axis++) {
    Slice dim = {0};
    out->heap->exhausted |= onnxcheck_value_dim(value, axis, &dim.data, &dim.length) != ONNXCHECK_OK;
    text_add(out, axis ? ", " : "");
    if (dim.data && onnxcheck_value_size(value, axis) != ONNXCHECK_UNKNOWN)
      text_add_slice(out, dim);
    else
      escape_json(out, dim);
  }
  text_add(out, "]");
}

void values_add_json(Stream *stream, const onnxcheck_result *result) {
  Text *out = &stream->text;
  text_add(out, "[");
  const onnxcheck_value *value;
  for (size_t i = 0; (value = onnxcheck_value_at(result, i)); i++) {
    text_add(out, i ? ",\n    {\"graph\": " : "\n    {\"graph\": ");
    escape_json(out, value_part(stream, value, ONNXCHECK_VALUE_GRAPH));
    text_add(out, ", \"name\": ");
    escape_json(out, value_part(stream, value, ONNXCHECK_VALUE_NAME));
    text_add(out, ", \"type\": ");
    escape_json(out, value_part(stream, value, ONNXCHECK_VALUE_TYPE));
    text_add(out, ", \"shape\": ");
    add_json_shape(out, value);
    text_add(out, "}");
    stream_flush_if_full(stream);
  }
  text_add(out, "]");
}
