// A result's values.
#include <stdlib.h>

#include "api/result.h"
#include "ir/place.h"

ValueList *values_reserve(const Model *model, const ValueTable *table) {
  Heap *heap = model->arena->heap;
  ValueList *values = ARENA_NEW(model->arena, ValueList, 1);
  if (values)
    *values = (ValueList){.model = model,
                          .table = table,
                          .at = heap_untouched(heap, model->values.count, sizeof *values->at),
                          .by_name = heap_untouched(heap, model->names.all.count, sizeof *values->by_name),
                          .spelling = {.heap = heap},
                          .texts = {.arena = model->arena, .is_never_shown = true}};
  return values;
}

void values_free(ValueList *values) {
  if (!values)
    return;
  free(values->at);
  free(values->by_name);
  text_free(&values->spelling);
}

static const ValueList *listed(const onnxcheck_result *result) {
  ValueList *values = result->values;
  if (!values || values->is_listed)
    return values;
  memset(values->by_name, 0, values->model->names.all.count * sizeof *values->by_name);
  for (size_t i = 0; i < values->model->values.count; i++) {
    const Value *value = &values->model->values.at[i];
    if (graph_root_role(value->graph) != GRAPH_MAIN)
      continue;
    values->at[values->count++] = (onnxcheck_value){values, value};
    if (value->graph->role == GRAPH_MAIN && !values->by_name[value->name->id])
      values->by_name[value->name->id] = (uint32_t)values->count;
  }
  values->is_listed = true;
  return values;
}

size_t onnxcheck_value_count(const onnxcheck_result *result) {
  const ValueList *values = listed(result);
  return values ? values->count : 0;
}

const onnxcheck_value *onnxcheck_value_at(const onnxcheck_result *result, size_t index) {
  return index < onnxcheck_value_count(result) ? &result->values->at[index] : NULL;
}

const onnxcheck_value *onnxcheck_value_named(const onnxcheck_result *result, const char *name) {
  const ValueList *values = listed(result);
  const Name *known = values ? names_find(&values->model->names, slice_of(name)) : NULL;
  return known && values->by_name[known->id] ? &values->at[values->by_name[known->id] - 1] : NULL;
}

static const Type *type_of(const onnxcheck_value *value) {
  return value_type(value->values->table, value->value);
}

static Dim dim_at(const onnxcheck_value *value, int axis) {
  return shape_dim(type_shape(type_innermost(type_of(value))), axis);
}

int onnxcheck_value_element_type(const onnxcheck_value *value) {
  return (int)type_element(type_innermost(type_of(value)));
}

int onnxcheck_value_rank(const onnxcheck_value *value) {
  int rank = type_shape(type_innermost(type_of(value))).rank;
  return rank == RANK_UNKNOWN ? ONNXCHECK_UNKNOWN : rank;
}

int64_t onnxcheck_value_size(const onnxcheck_value *value, int axis) {
  Dim dim = dim_at(value, axis);
  return dim_is_number(dim) ? dim.number : ONNXCHECK_UNKNOWN;
}

// Hands out what has been spelled, or NULL for nothing. Asking again takes no more memory.
static onnxcheck_status hand_out_spelling(ValueList *values, const char **text, size_t *length) {
  Heap *heap = values->spelling.heap;
  Slice spelled = text_slice(&values->spelling);
  const Name *kept = spelled.length && !heap->exhausted ? names_intern(&values->texts, spelled) : NULL;
  *text = hand_out(kept ? name_slice(kept) : (Slice){0}, length);
  onnxcheck_status status = heap->exhausted ? ONNXCHECK_NO_MEMORY : ONNXCHECK_OK;
  heap->exhausted = false;
  text_clear(&values->spelling);
  return status;
}

onnxcheck_status onnxcheck_value_text(const onnxcheck_value *value, onnxcheck_value_part part,
                                      const char **text, size_t *length) {
  ValueList *values = value->values;
  const Type *type = type_of(value);
  switch (part) {
  case ONNXCHECK_VALUE_NAME:
    *text = hand_out(name_slice(value->value->name), length);
    return ONNXCHECK_OK;
  case ONNXCHECK_VALUE_GRAPH:
    place_add_path(&values->spelling, place_of_graph(value->value->graph));
    break;
  case ONNXCHECK_VALUE_TYPE:
    if (type_is_complete(type))
      type_add_name(&values->spelling, type);
    break;
  case ONNXCHECK_VALUE_SUMMARY: {
    Text raw = {.heap = values->spelling.heap};
    type_add_text(&raw, values->table->types.algebra, type);
    text_add_printable(&values->spelling, text_slice(&raw));
    text_free(&raw);
    break;
  }
  }
  return hand_out_spelling(values, text, length);
}

onnxcheck_status onnxcheck_value_dim(const onnxcheck_value *value, int axis, const char **text,
                                     size_t *length) {
  ValueList *values = value->values;
  const Algebra *algebra = values->table->types.algebra;
  Dim dim = dim_at(value, axis);
  if (dim_is_known(dim) && dim_origin(algebra, dim) != ORIGIN_UNNAMED)
    dim_add_text(&values->spelling, algebra, dim);
  return hand_out_spelling(values, text, length);
}
