// What `onnxcheck info` says of a model.
#include "api/result.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/map.h"
#include "ir/declaration_text.h"
#include "lint/stored_tensors.h"
#include "wire/list_reader.h"
#include "json/results.h"

typedef struct {
  Map operators, files; // of onnxcheck_tally
  onnxcheck_tally elements[ELEMENT_COUNT];
  onnxcheck_info *info;
  const Model *model;
  Arena *scratch;
} Census;

// A faulty model may claim any size.
static void add_capped(int64_t *total, int64_t amount) {
  if (!checked_add(*total, amount, total))
    *total = INT64_MAX;
}

// `domain` is NULL for the default one, and for a file.
static void count_in(Census *census, Map *tallies, const Name *domain, const Name *name, int64_t bytes) {
  const Name *key[] = {domain, name};
  void **slot = map_slot(tallies, key, sizeof key);
  onnxcheck_tally first = {.domain = domain ? bytes_of(domain) : (onnxcheck_bytes){"", 0},
                           .name = bytes_of(name)};
  if (slot && !*slot)
    *slot = arena_copy(census->model->arena, &first, 1, sizeof first);
  onnxcheck_tally *tally = slot ? *slot : NULL;
  if (tally) {
    tally->count++;
    add_capped(&tally->bytes, bytes);
  }
}

static void count_nodes(Census *census, const Graph *graph) {
  census->info->nodes += (int64_t)graph->nodes.count;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    count_in(census, &census->operators, domain_is_default(node->domain) ? NULL : node->domain, node->op_type,
             0);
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
    add_capped(&census->info->parameters, stored->is_indices ? 0 : count);
    add_capped(&census->elements[element].bytes, bytes);
    census->elements[element].count++;
  }
  const Name *location = tensor->is_external ? tensor_external_entry(tensor, "location") : NULL;
  if (location)
    count_in(census, &census->files, NULL, location, bytes);
}

// The commonest first.
static int compare_operators(const void *left, const void *right) {
  const onnxcheck_tally *a = *(void *const *)left, *b = *(void *const *)right;
  if (a->count != b->count)
    return a->count > b->count ? -1 : 1;
  int order = slice_compare(slice_of_bytes(a->domain), slice_of_bytes(b->domain));
  return order ? order : slice_compare(slice_of_bytes(a->name), slice_of_bytes(b->name));
}

static const onnxcheck_tally *link_tallies(const Map *tallies) {
  for (size_t i = 1; i < tallies->values.count; i++)
    ((onnxcheck_tally *)tallies->values.at[i - 1])->next = tallies->values.at[i];
  return tallies->values.count ? tallies->values.at[0] : NULL;
}

static const char *port_summary(Arena *arena, const DeclaredType *type, const onnxcheck_port *port) {
  Text text = {.heap = arena->heap};
  text_add(&text, !port->type                 ? "?"
                  : type->kind == KIND_TENSOR ? element_name(element_from_number(type->element))
                                              : port->type);
  text_add(&text, port->has_shape ? "[" : "");
  for (const onnxcheck_dimension *dim = port->dims; dim; dim = dim->next) {
    if (dim->symbol.data)
      text_add_printable(&text, slice_of_bytes(dim->symbol));
    else if (dim->size >= 0)
      text_format(&text, "%" PRId64, dim->size);
    else
      text_add(&text, "?");
    text_add(&text, dim->next ? "," : "");
  }
  text_add(&text, port->has_shape ? "]" : "");
  return text_finish(&text, arena);
}

static const onnxcheck_port *prepend_port(Arena *arena, const Declaration *declaration,
                                          const onnxcheck_port *next) {
  const DeclaredType *tensor = declared_innermost(declaration->type);
  onnxcheck_port port = {
      .next = next, .name = bytes_of(declaration->name), .has_shape = tensor && tensor->has_shape};
  for (size_t i = port.has_shape ? tensor->dims.count : 0; i--;) {
    const DeclaredDim *dim = &tensor->dims.at[i];
    PREPEND(arena, port.dims, onnxcheck_dimension,
            dim->symbol && dim->symbol->length ? bytes_of(dim->symbol) : (onnxcheck_bytes){0},
            declared_dim_is_fixed(dim) ? dim->size : ONNXCHECK_UNKNOWN);
  }
  port.type = declared_name(arena, declaration->type);
  port.summary = port_summary(arena, declaration->type, &port);
  return arena_copy(arena, &port, 1, sizeof port);
}

static void take_census(Census *census) {
  const Model *model = census->model;
  onnxcheck_info *info = census->info;
  for (size_t i = 0; i < model->graphs.count; i++)
    count_nodes(census, model->graphs.at[i]);
  visit_stored_tensors(model, count_tensor, census);
  if (model->arena->heap->exhausted)
    return;
  if (census->operators.values.count) // which is the end of it as a map
    qsort(census->operators.values.at, census->operators.values.count, sizeof(void *), compare_operators);
  info->operators = link_tallies(&census->operators);
  info->external_files = link_tallies(&census->files);
  for (Element element = ELEMENT_COUNT; element--;) {
    const char *name = element_name(element);
    if (census->elements[element].count)
      PREPEND(model->arena, info->element_types, onnxcheck_tally, {"", 0}, {name, strlen(name)},
              census->elements[element].count, census->elements[element].bytes);
  }
}

int64_t info_weight_bytes(const onnxcheck_info *info) {
  int64_t bytes = 0;
  for (const onnxcheck_tally *tally = info->element_types; tally; tally = tally->next)
    add_capped(&bytes, tally->bytes);
  return bytes;
}

const onnxcheck_info *model_info(const Model *model, Analysis *analysis) {
  Arena *arena = model->arena, scratch = {.heap = arena->heap};
  onnxcheck_info info = {.producer_name = bytes_of(model->producer_name),
                         .producer_version = bytes_of(model->producer_version),
                         .ir_version = model->ir_version,
                         .functions = (int64_t)model->functions.count,
                         .cost = analysis ? model_cost(analysis) : NULL};
  for (size_t i = model->opsets.count; i--;)
    PREPEND(arena, info.opsets, onnxcheck_import, bytes_of(model->opsets.at[i].domain),
            model->opsets.at[i].version);
  const Graph *graph = model->graph;
  for (size_t i = graph ? graph->inputs.count : 0; i--;)
    if (!input_is_weight(model, &graph->inputs.at[i]))
      info.inputs = prepend_port(arena, &graph->inputs.at[i], info.inputs);
  for (size_t i = graph ? graph->outputs.count : 0; i--;)
    info.outputs = prepend_port(arena, &graph->outputs.at[i], info.outputs);
  Census census = {.operators = map_new(&scratch),
                   .files = map_new(&scratch),
                   .info = &info,
                   .model = model,
                   .scratch = &scratch};
  take_census(&census);
  arena_free(&scratch);
  return arena_copy(arena, &info, 1, sizeof info);
}
