#include "infer/infer.h"

#include <stdlib.h>

#include "infer/walker.h"
#include "ir/place.h"

// What an earlier run found must not pass for this one's.
static void forget_outputs(Walker *walker, const Graph *graph) {
  for (size_t i = 0; i < graph->outputs.count; i++)
    if (graph->outputs.at[i].value && graph->outputs.at[i].value->graph == graph)
      *fact_of(walker, graph->outputs.at[i].value) = walker->unknown;
}

static void run_graph(Op *op, const Graph *graph, GraphRun run) {
  Walker *walker = (Walker *)op->inference;
  // Graphs that are passed to functions can run each other as often and as deep as calls can.
  if (graph->parent != op->node && (!walker->work_left || walker->depth >= LIMIT_INFERENCE_DEPTH)) {
    fault_give_up(op->inference, walker->work_left ? GAVE_UP_DEPTH : GAVE_UP_WORK, place_of_node(op->node));
    forget_outputs(walker, graph);
    return;
  }
  // A graph that came as a function's attribute refers to the attributes of the call that it was written in.
  const Call *call = op->inference->situation.call, *owner = call;
  while (owner && owner->function != graph->function)
    owner = owner->caller;
  op->inference->situation.call = owner;
  walk_nested_graph(walker, graph, run, op->doubts);
  op->inference->situation.call = call;
}

static const Type *resolve_type(Op *op, const DeclaredType *type) {
  return declared_type((Walker *)op->inference, type, place_of_node(op->node));
}

static bool can_try(const Inference *inference) {
  return ((const Walker *)inference)->work_left > LIMIT_REPEATED_WORK / 2;
}

static size_t work_allowed(const Model *model) {
  uint64_t nodes = 0;
  for (size_t i = 0; i < model->graphs.count; i++)
    nodes += model->graphs.at[i]->nodes.count;
  uint64_t work = LIMIT_REPEATED_WORK + nodes * LIMIT_REPEATED_WORK_PER_NODE;
  return work < SIZE_MAX ? (size_t)work : SIZE_MAX;
}

static bool walker_start(Walker *walker) {
  Inference *inference = &walker->inference;
  const Model *model = inference->model;
  Arena *arena = walker->arena = inference->findings->arena;
  inference->reported = inference->extremes = map_new(arena);
  inference->run_graph = run_graph;
  inference->resolve_type = resolve_type;
  inference->can_try = can_try;
  inference->plain_pass = plain_pass;
  walker->symbols = map_new(arena);
  walker->calls = map_new(arena);
  map_reserve(&walker->calls, model->functions.count);
  walker->signature.heap = arena->heap;
  walker->absent.is_absent = true;
  walker->work_left = work_allowed(model);
  walker->was_run = heap_array(arena->heap, model->graphs.count, sizeof *walker->was_run);
  walker->open_calls = heap_array(arena->heap, model->functions.count, sizeof *walker->open_calls);
  walker->first_value = heap_array(arena->heap, model->graphs.count, sizeof *walker->first_value);
  for (size_t i = model->values.count; walker->first_value && i-- > 0;)
    walker->first_value[model->values.at[i].graph->index] = (uint32_t)i;
  inference->table->contents = (Names){.arena = arena, .is_never_shown = true};
  inference->table->facts = ARENA_NEW(arena, Fact, model->values.count);
  return types_start(&inference->table->types, arena) && !arena->heap->exhausted;
}

void walker_free(Walker *walker) {
  map_free(&walker->inference.reported);
  map_free(&walker->inference.extremes);
  map_free(&walker->symbols);
  map_free(&walker->calls);
  text_free(&walker->signature);
  for (size_t i = 0; i < walker->spare_scratch.count; i++)
    arena_free(&walker->spare_scratch.at[i]);
  free(walker->spare_scratch.at);
  free(walker->was_run);
  free(walker->open_calls);
  free(walker->first_value);
}

void walk_model(Walker *walker) {
  if (!walker_start(walker))
    return;
  const Model *model = walker->inference.model;
  if (model->graph) {
    start_main_inputs(walker, model->graph);
    walk_graph(walker, model->graph);
  }
  if (walker->inference.is_plain)
    return;

  // onnx.checker infers none of the rest, and a runtime may never run it.
  walker->inference.situation = (Situation){.reach = REACH_MAYBE, .reference_is_blind = true};
  for (size_t i = 0; i < model->trainings.count; i++) {
    const Graph *const graphs[] = {model->trainings.at[i].initialization, model->trainings.at[i].algorithm};
    for (size_t j = 0; j < COUNT_OF(graphs); j++)
      if (graphs[j])
        walk_nested_graph(walker, graphs[j], (GraphRun){0}, 0);
  }
  for (size_t i = 0; i < model->functions.count; i++)
    if (!walker->was_run[model->functions.at[i].body->index])
      walk_uncalled_function(walker, &model->functions.at[i]);
}

// Schemas may have been added since the last model.
static bool cover_schemas(OperatorCodes *codes, const Schemas *schemas, Heap *heap) {
  size_t count = schemas_count(schemas);
  if (!VECTOR_RESERVE(heap, *codes, count))
    return false;
  while (codes->count < count)
    codes->at[codes->count++] = (SchemaCode){0};
  return true;
}

void infer_model(const Model *model, const Schemas *schemas, OperatorCodes *codes,
                 const InferSettings *settings, ValueTable *table, Findings *findings) {
  if (!cover_schemas(codes, schemas, findings->arena->heap))
    return;
  report_negative_dimensions(model, findings);
  Walker walker = {.inference = {.model = model, .table = table, .findings = findings},
                   .schemas = schemas,
                   .code = codes->at,
                   .settings = settings};
  walk_model(&walker);
  finish_plain_passes(&walker);
  walker_free(&walker);
}

void value_table_free(ValueTable *table) {
  types_free(&table->types);
  table->facts = NULL;
}
