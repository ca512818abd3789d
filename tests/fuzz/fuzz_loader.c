// Any bytes through the loader, as a buffer and as a file, with and without its cache of repeats, and then
// through the readers of lists.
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

static void note_numbers(Reading *reading, int64_t a, int64_t b, int64_t c) {
  text_add_slice(&reading->seen, (Slice){(const char *)(int64_t[]){a, b, c}, 3 * sizeof a});
}

static void note_name(Reading *reading, const Name *name) {
  text_add_slice(&reading->seen, name ? (Slice){name->bytes, name->length + 1} : slice_of("-"));
}

static void read_type(Reading *reading, const DeclaredType *type) {
  for (; type; type = type->inner) {
    note_numbers(reading, type->kind, type->element, type->has_element + 2 * type->has_shape);
    for (size_t i = 0; i < type->dims.count; i++) {
      note_name(reading, type->dims.at[i].symbol);
      note_numbers(reading, type->dims.at[i].has_size, type->dims.at[i].size, 0);
    }
  }
}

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
  for (size_t i = 0; notes && i < notes->metadata.count; i++) {
    note_name(reading, notes->metadata.at[i].key);
    read_list(reading, notes->metadata.at[i].value);
  }
}

static void read_tensor(Reading *reading, const Tensor *tensor) {
  if (!tensor)
    return;
  read_list(reading, tensor->payload);
  read_notes(reading, tensor->notes);
  note_name(reading, tensor->name);
  note_numbers(reading, tensor->offset, tensor->data_type, tensor->payload_fields);
  for (size_t i = 0; i < tensor->rank; i++)
    note_numbers(reading, tensor->dims[i], 0, 0);
  for (size_t i = 0; tensor->external && i < tensor->external->entries.count; i++) {
    note_name(reading, tensor->external->entries.at[i].key);
    note_name(reading, tensor->external->entries.at[i].value);
  }
}

static void read_attribute(Reading *reading, const Attribute *attribute) {
  note_name(reading, attribute->name);
  note_name(reading, attribute->reference);
  note_numbers(reading, attribute->type, attribute->fields, attribute->has_type);
  switch (attribute->type) {
  case ATTRIBUTE_INT:
  case ATTRIBUTE_FLOAT:
    note_numbers(reading, attribute->integer, 0, 0);
    break;
  case ATTRIBUTE_TYPE_PROTO:
  case ATTRIBUTE_TYPE_PROTOS:
    for (size_t i = 0; i < attribute->types.count; i++)
      read_type(reading, &attribute->types.at[i]);
    break;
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

static void read_declarations(Reading *reading, const Declaration *declarations, size_t count) {
  for (size_t i = 0; i < count; i++) {
    note_name(reading, declarations[i].name);
    read_type(reading, declarations[i].type);
  }
}

static void read_graph(Reading *reading, const Graph *graph) {
  read_declarations(reading, graph->inputs.at, graph->inputs.count);
  read_declarations(reading, graph->outputs.at, graph->outputs.count);
  read_declarations(reading, graph->value_infos.at, graph->value_infos.count);
  read_notes(reading, graph->notes);
  for (size_t i = 0; i < graph->initializers.count; i++)
    read_tensor(reading, &graph->initializers.at[i]);
  for (size_t i = 0; i < graph->sparse_initializers.count; i++) {
    read_tensor(reading, graph->sparse_initializers.at[i].values);
    read_tensor(reading, graph->sparse_initializers.at[i].indices);
  }
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    note_name(reading, node->name);
    note_name(reading, node->op_type);
    note_name(reading, node->domain);
    note_numbers(reading, node->offset, node->input_count, node->output_count);
    for (size_t k = 0; k < node->input_count + node->output_count; k++)
      note_name(reading, node->operands[k].name);
    for (size_t k = 0; k < node->attribute_count; k++)
      read_attribute(reading, &node->attributes[k]);
    read_notes(reading, node->extras ? node->extras->notes : NULL);
  }
}

static void read_model(Reading *reading, Source *source) {

  reading->arena.heap = reading->scratch.heap = reading->seen.heap = &reading->heap;
  Findings findings = findings_new(&reading->arena);
  if (model_load(&reading->model, model_layout(&reading->arena), source, &reading->arena, &findings)) {
    read_notes(reading, reading->model.notes);
    for (size_t i = 0; i < reading->model.graphs.count; i++)
      read_graph(reading, reading->model.graphs.at[i]);
  } else {
    REQUIRE(findings.all.count);
  }
  REQUIRE(!source->read_error && !reading->heap.exhausted);
  for (size_t i = 0; i < findings.all.count; i++)
    text_add(&reading->seen, findings.all.at[i]->statement);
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
  source.decodes_repeats = true;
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
