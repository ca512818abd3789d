// Any bytes through the loader, as a buffer and as a file, and then through the readers of lists.
#include "draft.h"
#include "support.h"
#include "wire/list_reader.h"
#include "wire/load.h"

enum { SMALL_WINDOW = 4 << 10 };

typedef struct {
  Heap heap;
  Arena arena, scratch;
  Model model;
  Text seen; // all that was read
} Reading;

static void read_list(Reading *reading, List list) {
  ListReader *reader = list_open(&reading->model, list, &reading->scratch);
  size_t count = 0;
  if (list.kind == LIST_STRINGS) {
    for (Slice string; list_read_string(reader, &string); count++)
      text_add_slice(&reading->seen, string);
  } else {
    int64_t items[37];
    for (size_t more; (more = list_read(reader, items, COUNT_OF(items))); count += more)
      text_add_slice(&reading->seen, (Slice){(const char *)items, more * list_item_size(list)});
  }
  REQUIRE(count == list.count);
  REQUIRE(!count || list_items(&reading->model, list, &reading->scratch));
  arena_reset(&reading->scratch);
}

static void read_notes(Reading *reading, const Notes *notes) {
  if (notes)
    read_list(reading, notes->doc);
  for (size_t i = 0; notes && i < notes->metadata.count; i++)
    read_list(reading, notes->metadata.at[i].value);
}

static void read_tensor(Reading *reading, const Tensor *tensor) {
  if (!tensor)
    return;
  read_list(reading, tensor->payload);
  read_notes(reading, tensor->notes);
  text_add_slice(&reading->seen, (Slice){(const char *)&tensor->rank, sizeof tensor->rank});
}

static void read_attribute(Reading *reading, const Attribute *attribute) {
  switch (attribute->type) {
  case ATTRIBUTE_STRING:
  case ATTRIBUTE_FLOATS:
  case ATTRIBUTE_INTS:
  case ATTRIBUTE_STRINGS:
    read_list(reading, attribute->list);
    break;
  case ATTRIBUTE_TENSOR:
  case ATTRIBUTE_TENSORS:
    for (size_t i = 0; i < attribute->tensors.count; i++)
      read_tensor(reading, &attribute->tensors.at[i]);
    break;
  default:
    break;
  }
}

static void read_graph(Reading *reading, const Graph *graph) {
  read_notes(reading, graph->notes);
  for (size_t i = 0; i < graph->initializers.count; i++)
    read_tensor(reading, &graph->initializers.at[i]);
  for (size_t i = 0; i < graph->sparse_initializers.count; i++) {
    read_tensor(reading, graph->sparse_initializers.at[i].values);
    read_tensor(reading, graph->sparse_initializers.at[i].indices);
  }
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    text_add_slice(&reading->seen, name_slice(node->op_type));
    for (size_t k = 0; k < node->input_count + node->output_count; k++)
      text_add_slice(&reading->seen, name_slice(node->operands[k].name));
    for (size_t k = 0; k < node->attribute_count; k++)
      read_attribute(reading, &node->attributes[k]);
    read_notes(reading, node->extras ? node->extras->notes : NULL);
  }
}

static void read_model(Reading *reading, Source *source) {
  static const SeveritySettings defaults;
  reading->arena.heap = reading->scratch.heap = reading->seen.heap = &reading->heap;
  Findings findings = {.arena = &reading->arena, .settings = &defaults};
  if (model_load(&reading->model, model_layout(&reading->arena), source, &reading->arena, &findings)) {
    read_notes(reading, reading->model.notes);
    for (size_t i = 0; i < reading->model.graphs.count; i++)
      read_graph(reading, reading->model.graphs.at[i]);
  } else {
    REQUIRE(findings.all.count);
  }
  REQUIRE(!source->read_error && !reading->heap.exhausted);
  for (size_t i = 0; i < findings.all.count; i++) {
    REQUIRE(is_printable(slice_of(findings.all.at[i].message)));
    text_add(&reading->seen, findings.all.at[i].message);
  }
  findings_free(&findings);
  model_free(&reading->model);
  arena_free(&reading->scratch);
  arena_free(&reading->arena);
  source_close(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Reading buffer = {0}, file = {0};
  Source source;
  source_open_buffer(&source, data, size);
  read_model(&buffer, &source);
  REQUIRE(source_open_path(&source, scratch_write("model.onnx", data, size), &buffer.seen));
  // A window of the usual size would hold all of a small input, and never move.
  if (source.window.capacity > SMALL_WINDOW)
    source.window.capacity = SMALL_WINDOW;
  read_model(&file, &source);
  REQUIRE(slice_equals(text_slice(&buffer.seen), text_slice(&file.seen)));
  text_free(&buffer.seen);
  text_free(&file.seen);
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  // Changing bytes alone seldom makes an inner record longer, since every length around it must follow.
  size_t mutated = seed % 4 ? 0 : mutate_model(data, size, capacity, seed);
  return mutated ? mutated : LLVMFuzzerMutate(data, size, capacity);
}
