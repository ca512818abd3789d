#include "api/info.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/json_build.h"
#include "base/map.h"
#include "ir/declaration_text.h"
#include "lint/stored_tensors.h"
#include "wire/list_reader.h"

// How often something occurs: an operator, or a file of external data.
typedef struct {
  struct TallyKey {
    const Name *domain; // NULL for the default domain, and for a file
    const Name *name;
  } key;
  int64_t count, bytes;
} Tally;

typedef struct {
  Map operators, files; // of Tally
  int64_t nodes, parameters;
  int64_t bytes[ELEMENT_COUNT];
  bool has_element[ELEMENT_COUNT];
  const Model *model;
  Arena *scratch;
} Census;

// A faulty model may claim any size.
static void add_capped(int64_t *total, int64_t amount) {
  if (!checked_add(*total, amount, total))
    *total = INT64_MAX;
}

static void count_in(Map *tallies, struct TallyKey key, int64_t bytes) {
  void **slot = map_slot(tallies, &key, sizeof key);
  if (slot && !*slot)
    *slot = arena_copy(tallies->keys.arena, &(Tally){.key = key}, 1, sizeof(Tally));
  Tally *tally = slot ? *slot : NULL;
  if (tally) {
    tally->count++;
    add_capped(&tally->bytes, bytes);
  }
}

static void count_nodes(Census *census, const Graph *graph) {
  census->nodes += (int64_t)graph->nodes.count;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    count_in(&census->operators,
             (struct TallyKey){domain_is_default(node->domain) ? NULL : node->domain, node->op_type}, 0);
  }
}

static int64_t string_bytes(const Census *census, const Tensor *tensor) {
  if (tensor->payload_field != PAYLOAD_STRING)
    return 0;
  Arena scratch = {.heap = census->scratch->heap};
  ListReader *reader = list_open(census->model, tensor->payload, &scratch);
  int64_t bytes = 0;
  for (Slice string; list_read_string(reader, &string);)
    bytes += (int64_t)string.length;
  arena_free(&scratch);
  return bytes;
}

static void count_tensor(void *context, const StoredTensor *stored) {
  Census *census = context;
  const Tensor *tensor = stored->tensor;
  Element element = tensor_element(tensor);
  int64_t count, bytes = 0;
  if (element && tensor_count(tensor, &count)) {
    if (!element_bytes(element, count, &bytes))
      bytes = element == ELEMENT_STRING ? string_bytes(census, tensor) : INT64_MAX;
    add_capped(&census->parameters, stored->is_indices ? 0 : count);
    add_capped(&census->bytes[element], bytes);
    census->has_element[element] = true;
  }
  const Name *location = tensor->is_external ? tensor_external_entry(tensor, "location") : NULL;
  if (location)
    count_in(&census->files, (struct TallyKey){.name = location}, bytes);
}

static Slice domain_of(const Tally *tally) {
  return tally->key.domain ? name_slice(tally->key.domain) : slice_of("");
}

// The commonest first.
static int compare_operators(const void *left, const void *right) {
  const Tally *a = *(void *const *)left, *b = *(void *const *)right;
  if (a->count != b->count)
    return a->count > b->count ? -1 : 1;
  int order = slice_compare(domain_of(a), domain_of(b));
  return order ? order : slice_compare(name_slice(a->key.name), name_slice(b->key.name));
}

static void put_name(Heap *heap, json_t *object, const char *key, const Name *name) {
  json_put(heap, object, key, json_of_bytes(heap, name_slice(name)));
}

// Sorts the map's values, which is the end of it as a map.
static json_t *json_of_operators(Heap *heap, Map *operators) {
  if (operators->values.count && !heap->exhausted)
    qsort(operators->values.at, operators->values.count, sizeof *operators->values.at, compare_operators);
  json_t *list = json_array();
  for (size_t i = 0; i < operators->values.count && !heap->exhausted; i++) {
    const Tally *tally = operators->values.at[i];
    json_t *entry = json_object();
    json_put(heap, entry, "domain", json_of_bytes(heap, domain_of(tally)));
    put_name(heap, entry, "name", tally->key.name);
    json_put(heap, entry, "count", json_integer(tally->count));
    json_push(heap, list, entry);
  }
  return list;
}

static json_t *json_of_files(Heap *heap, const Map *files) {
  json_t *list = json_array();
  for (size_t i = 0; i < files->values.count && !heap->exhausted; i++) {
    const Tally *tally = files->values.at[i];
    json_t *entry = json_object();
    put_name(heap, entry, "location", tally->key.name);
    json_put(heap, entry, "tensors", json_integer(tally->count));
    json_put(heap, entry, "bytes", json_integer(tally->bytes));
    json_push(heap, list, entry);
  }
  return list;
}

static json_t *json_of_sizes(Heap *heap, const Census *census) {
  json_t *sizes = json_object();
  for (Element element = 0; element < ELEMENT_COUNT; element++)
    if (census->has_element[element])
      json_put(heap, sizes, element_name(element), json_integer(census->bytes[element]));
  return sizes;
}

static json_t *json_of_opsets(Heap *heap, const OpsetImports *opsets) {
  json_t *list = json_array();
  for (size_t i = 0; i < opsets->count; i++) {
    json_t *entry = json_object();
    put_name(heap, entry, "domain", opsets->at[i].domain);
    json_put(heap, entry, "version", json_integer(opsets->at[i].version));
    json_push(heap, list, entry);
  }
  return list;
}

static json_t *json_of_type(Heap *heap, const DeclaredType *type) {
  Text name = {.heap = heap};
  declared_add_name(&name, type);
  json_t *json = strchr(text_string(&name), '?') ? json_null() : json_string(text_string(&name));
  text_free(&name);
  return json;
}

static json_t *json_of_shape(Heap *heap, const DeclaredType *tensor) {
  if (!tensor || !tensor->has_shape)
    return json_null();
  json_t *shape = json_array();
  for (size_t i = 0; i < tensor->dims.count; i++) {
    const DeclaredDim *dim = &tensor->dims.at[i];
    if (dim->symbol && dim->symbol->length)
      json_push(heap, shape, json_of_bytes(heap, name_slice(dim->symbol)));
    else
      json_push(heap, shape, dim->has_size && dim->size >= 0 ? json_integer(dim->size) : json_null());
  }
  return shape;
}

static json_t *json_of_port(Heap *heap, const Declaration *port) {
  json_t *entry = json_object();
  put_name(heap, entry, "name", port->name);
  json_put(heap, entry, "type", json_of_type(heap, port->type));
  json_put(heap, entry, "shape", json_of_shape(heap, declared_innermost(port->type)));
  return entry;
}

static void put_ports(Heap *heap, json_t *root, const Model *model) {
  const Graph *graph = model->graph;
  json_t *inputs = json_array(), *outputs = json_array();
  for (size_t i = 0; graph && i < graph->inputs.count; i++)
    if (!input_is_weight(model, &graph->inputs.at[i]))
      json_push(heap, inputs, json_of_port(heap, &graph->inputs.at[i]));
  for (size_t i = 0; graph && i < graph->outputs.count; i++)
    json_push(heap, outputs, json_of_port(heap, &graph->outputs.at[i]));
  json_put(heap, root, "inputs", inputs);
  json_put(heap, root, "outputs", outputs);
}

static json_t *json_of_model(Heap *heap, const Model *model, Census *census) {
  json_t *root = json_object(), *producer = json_object();
  put_name(heap, producer, "name", model->producer_name);
  put_name(heap, producer, "version", model->producer_version);
  json_put(heap, root, "producer", producer);
  json_put(heap, root, "ir_version", json_integer(model->ir_version));
  json_put(heap, root, "opsets", json_of_opsets(heap, &model->opsets));
  put_ports(heap, root, model);
  json_put(heap, root, "nodes", json_integer(census->nodes));
  json_put(heap, root, "functions", json_integer((json_int_t)model->functions.count));
  json_put(heap, root, "operators", json_of_operators(heap, &census->operators));
  json_put(heap, root, "parameters", json_integer(census->parameters));
  json_put(heap, root, "bytes_by_type", json_of_sizes(heap, census));
  json_put(heap, root, "external_files", json_of_files(heap, &census->files));
  return root;
}

const char *model_info(const Model *model) {
  Heap *heap = model->arena->heap;
  Arena scratch = {.heap = heap};
  Census census = {
      .operators = map_new(&scratch), .files = map_new(&scratch), .model = model, .scratch = &scratch};
  for (size_t i = 0; i < model->graphs.count; i++)
    count_nodes(&census, model->graphs.at[i]);
  visit_stored_tensors(model, count_tensor, &census);

  Text text = {.heap = heap};
  text_add_json(&text, json_of_model(heap, model, &census));
  map_free(&census.operators);
  map_free(&census.files);
  arena_free(&scratch);
  return text_finish(&text, model->arena);
}
