#include "api/source_lines.h"

#include "api/python_files.h"
#include "api/stack_trace.h"
#include "base/limits.h"
#include "base/utf8.h"
#include "wire/list_reader.h"

SourceLines source_lines_new(const Model *model, Arena *scratch) {
  return (SourceLines){.model = model, .by_node = map_new(scratch), .buffer = {.heap = scratch->heap}};
}

void source_lines_free(SourceLines *lines) {
  arena_free(&lines->buffer);
}

// NULL if there are no bytes.
static const char *printable(Arena *arena, Slice bytes, size_t most) {
  if (!bytes.length)
    return NULL;
  size_t length = utf8_cut_before(bytes, most);
  Text text = {.heap = arena->heap};
  text_add_printable(&text, (Slice){bytes.data, length});
  text_add(&text, length < bytes.length ? "..." : "");
  return text_finish(&text, arena);
}

static const onnxcheck_source *source_of_frame(Arena *arena, TraceFrame frame,
                                               const onnxcheck_source *inner) {
  if (!frame.line)
    return inner;
  onnxcheck_source source = {.file = printable(arena, frame.file, LIMIT_SOURCE_PATH),
                             .package_file =
                                 printable(arena, python_file_in_package(frame.file), LIMIT_SOURCE_PATH),
                             .line = frame.line,
                             .code = printable(arena, frame.code, LIMIT_SOURCE_CODE),
                             .inner = inner};
  return arena_copy(arena, &source, 1, sizeof source);
}

static List trace_in(const Notes *notes) {
  for (size_t i = 0; i < notes->metadata.count; i++)
    if (name_is(notes->metadata.at[i].key, "pkg.torch.onnx.stack_trace") && notes->metadata.at[i].value.count)
      return notes->metadata.at[i].value;
  return notes->doc;
}

static const onnxcheck_source *read_source(SourceLines *lines, const Notes *notes) {
  List trace = trace_in(notes);
  if (!trace.count || trace.count > LIMIT_TRACE_BYTES)
    return NULL;
  arena_reset(&lines->buffer);
  ModelFrames frames = stack_trace_read(list_bytes(lines->model, trace, &lines->buffer));
  Arena *arena = lines->model->arena;
  return source_of_frame(arena, frames.own, source_of_frame(arena, frames.library, NULL));
}

static const onnxcheck_source *source_of_node(SourceLines *lines, const Node *node) {
  if (!node->extras || !node->extras->notes)
    return NULL;
  uintptr_t key = (uintptr_t)node;
  size_t known = lines->by_node.values.count;
  void **slot = map_slot(&lines->by_node, &key, sizeof key);
  if (slot && lines->by_node.values.count > known)
    *slot = (void *)read_source(lines, node->extras->notes);
  return slot ? *slot : NULL;
}

// Where an exporter turns one call into a branch or a loop, only the outer node has a trace.
static const onnxcheck_source *source_around(SourceLines *lines, Place place) {
  const Node *node = place.node ? place.node : place.graph ? place.graph->parent : NULL;
  const onnxcheck_source *source = NULL;
  for (; node && !source; node = node->graph->parent)
    source = source_of_node(lines, node);
  return source;
}

const onnxcheck_source *source_lines_find(SourceLines *lines, const Finding *finding) {
  // It is about the traces themselves, and no line of the model is to blame.
  if (finding->rule == RULE_LEAKY_METADATA)
    return NULL;
  const onnxcheck_source *source = source_around(lines, finding->place);
  for (const Related *related = finding->related; related && !source; related = related->next)
    if (related->relation == RELATED_CALL)
      source = source_around(lines, related->place);
  return source;
}
