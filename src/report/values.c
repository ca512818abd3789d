// The values that `onnxcheck shapes` lists.
#include "report/report.h"

void values_add_text(Stream *stream, const Outcome *outcome) {
  size_t count = onnxcheck_value_count(outcome->result);
  size_t width = 0;
  for (size_t i = 0; i < count; i++)
    width = cell_width(
        width, value_part(stream->text.heap, onnxcheck_value_at(outcome->result, i), ONNXCHECK_VALUE_NAME));

  Slice previous_graph = {0};
  for (size_t i = 0; i < count; i++) {
    const onnxcheck_value *value = onnxcheck_value_at(outcome->result, i);
    Slice graph = value_part(stream->text.heap, value, ONNXCHECK_VALUE_GRAPH);
    if (!slice_equals(graph, previous_graph)) {
      stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
      text_add(&stream->text, ": ");
      stream_show(stream, STYLE_BOLD, graph);
      text_add(&stream->text, "\n");
      previous_graph = graph;
    }
    Slice summary = value_part(stream->text.heap, value, ONNXCHECK_VALUE_SUMMARY);
    text_add(&stream->text, "  ");
    stream_show_cell(stream, STYLE_PLAIN, value_part(stream->text.heap, value, ONNXCHECK_VALUE_NAME), width);
    stream_show(stream, STYLE_PLAIN, summary.data ? summary : slice_of("?"));
    text_add(&stream->text, "\n");
    stream_flush_if_full(stream);
  }
  text_add(&stream->text, count ? "\n" : "");
}

static void write_shape(JsonWriter *json, const onnxcheck_value *value) {
  int rank = onnxcheck_value_rank(value);
  if (rank == ONNXCHECK_UNKNOWN) {
    write_string(json, "shape", NULL);
    return;
  }
  write_list(json, "shape");
  for (int axis = 0; axis < rank; axis++) {
    Slice dim = {0};
    json->out->heap->exhausted |= onnxcheck_value_dim(value, axis, &dim.data, &dim.length) != ONNXCHECK_OK;
    if (onnxcheck_value_size(value, axis) != ONNXCHECK_UNKNOWN)
      write_integer(json, NULL, onnxcheck_value_size(value, axis));
    else
      write_bytes(json, NULL, dim);
  }
  write_end(json);
}

void values_write(Report *report, const onnxcheck_result *result) {
  JsonWriter *json = &report->json;
  write_break(json, 3);
  write_list(json, "values");
  const onnxcheck_value *value;
  for (size_t i = 0; result && (value = onnxcheck_value_at(result, i)); i++) {
    write_break(json, 4);
    write_object(json, NULL);
    write_bytes(json, "graph", value_part(report->arena->heap, value, ONNXCHECK_VALUE_GRAPH));
    write_bytes(json, "name", value_part(report->arena->heap, value, ONNXCHECK_VALUE_NAME));
    write_bytes(json, "type", value_part(report->arena->heap, value, ONNXCHECK_VALUE_TYPE));
    write_shape(json, value);
    write_end(json);
    stream_flush_if_full(report->stream);
  }
  write_end(json);
}
