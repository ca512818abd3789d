// A result's values.
#include "api/result.h"
#include "ir/place.h"

void view_start(ModelView *view, const Model *model, const ValueTable *table) {
  *view = (ModelView){.model = model,
                      .table = table,
                      .listed = arena_allocate_items(model->arena, model->values.count, sizeof(Value *)),
                      .by_name = arena_allocate_items(model->arena, model->values.count, sizeof(Value *)),
                      .spelling = {.heap = model->arena->heap},
                      .texts = {.arena = model->arena, .is_never_shown = true}};
  for (size_t i = 0; i < model->graphs.count; i++)
    model->graphs.at[i]->view = view;
}

static const ModelView *listed(const onnxcheck_result *result) {
  ModelView *view = (ModelView *)&result->view;
  bool is_listed = view->listed_count || !view->model;
  for (size_t i = 0; !is_listed && i < view->model->values.count; i++)
    if (graph_root_role(view->model->values.at[i].graph) == GRAPH_MAIN)
      view->listed[view->listed_count++] = &view->model->values.at[i];
  return view;
}

size_t onnxcheck_value_count(const onnxcheck_result *result) {
  return listed(result)->listed_count;
}

const onnxcheck_value *onnxcheck_value_at(const onnxcheck_result *result, size_t index) {
  return index < onnxcheck_value_count(result) ? (const onnxcheck_value *)result->view.listed[index] : NULL;
}

const onnxcheck_value *onnxcheck_value_named(const onnxcheck_result *result, const char *name) {
  const onnxcheck_graph *graph = onnxcheck_main_graph(result);
  return graph ? onnxcheck_this_graph_has(graph, name, strlen(name)) : NULL;
}

static const Type *type_of(const onnxcheck_value *handle) {
  const Value *value = (const Value *)handle;
  return value->graph->function ? NULL : value_type(value->graph->view->table, value);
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
static onnxcheck_status hand_out_spelling(ModelView *view, const char **text, size_t *length) {
  Heap *heap = view->spelling.heap;
  Slice spelled = text_slice(&view->spelling);
  const Name *kept = spelled.length && !heap->exhausted ? names_intern(&view->texts, spelled) : NULL;
  *text = hand_out(kept ? name_slice(kept) : (Slice){0}, length);
  onnxcheck_status status = heap->exhausted ? ONNXCHECK_NO_MEMORY : ONNXCHECK_OK;
  heap->exhausted = false;
  text_clear(&view->spelling);
  return status;
}

onnxcheck_status onnxcheck_value_text(const onnxcheck_value *value, onnxcheck_value_part part,
                                      const char **text, size_t *length) {
  ModelView *view = ((const Value *)value)->graph->view;
  const Type *type = type_of(value);
  switch (part) {
  case ONNXCHECK_VALUE_NAME:
    *text = hand_out(name_slice(((const Value *)value)->name), length);
    return ONNXCHECK_OK;
  case ONNXCHECK_VALUE_GRAPH:
    place_add_path(&view->spelling, place_of_graph(((const Value *)value)->graph));
    break;
  case ONNXCHECK_VALUE_TYPE:
    if (type_is_complete(type))
      type_add_name(&view->spelling, type);
    break;
  case ONNXCHECK_VALUE_SUMMARY: {
    Text raw = {.heap = view->spelling.heap};
    type_add_text(&raw, view->table->types.algebra, type);
    text_add_printable(&view->spelling, text_slice(&raw));
    text_free(&raw);
    break;
  }
  }
  return hand_out_spelling(view, text, length);
}

onnxcheck_status onnxcheck_value_dim(const onnxcheck_value *value, int axis, const char **text,
                                     size_t *length) {
  ModelView *view = ((const Value *)value)->graph->view;
  const Algebra *algebra = view->table->types.algebra;
  Dim dim = dim_at(value, axis);
  if (dim_is_known(dim) && dim_origin(algebra, dim) != ORIGIN_UNNAMED)
    dim_add_text(&view->spelling, algebra, dim);
  return hand_out_spelling(view, text, length);
}
