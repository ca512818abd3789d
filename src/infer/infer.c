#include "infer/infer.h"

#include "infer/inference.h"
#include "ir/place.h"

// What an earlier run found must not pass for this one's.
static void forget_outputs(Inference *inference, const Graph *graph) {
  for (size_t i = 0; i < graph->outputs.count; i++)
    if (graph->outputs.at[i].value && graph->outputs.at[i].value->graph == graph)
      *fact_of(inference, graph->outputs.at[i].value) = inference->unknown;
}

void run_graph(Op *op, const Graph *graph, GraphRun run) {
  Inference *inference = op->inference;
  // Graphs that are passed to functions can run each other as often and as deep as calls can.
  if (graph->parent != op->node && (!inference->work_left || inference->depth >= LIMIT_INFERENCE_DEPTH)) {
    fault_give_up(op->inference, inference->work_left ? GAVE_UP_DEPTH : GAVE_UP_WORK,
                  place_of_node(op->node));
    forget_outputs(inference, graph);
    leave_gap(inference, op->node, GAP_LIMIT);
    return;
  }
  // A graph that came as a function's attribute refers to the attributes of the call that it was written in.
  const Call *call = op->inference->situation.call, *owner = call;
  while (owner && owner->function != graph->function)
    owner = owner->caller;
  op->inference->situation.call = owner;
  walk_nested_graph(inference, graph, run, op->assumptions);
  op->inference->situation.call = call;
}

static size_t work_allowed(const Model *model) {
  uint64_t nodes = 0;
  for (size_t i = 0; i < model->graphs.count; i++)
    nodes += model->graphs.at[i]->nodes.count;
  uint64_t work = LIMIT_REPEATED_WORK + nodes * LIMIT_REPEATED_WORK_PER_NODE;
  return work < SIZE_MAX ? (size_t)work : SIZE_MAX;
}

static bool inference_start(Inference *inference) {
  const Model *model = inference->model;
  Arena *arena = inference->arena = inference->findings->arena;
  inference->reported = inference->extremes = map_new(arena);
  inference->symbols = map_new(arena);
  inference->calls = map_new(arena);
  map_reserve(&inference->calls, model->functions.count);
  inference->signature.heap = arena->heap;
  inference->absent.is_absent = true;
  inference->work_left = work_allowed(model);
  inference->was_run = ARENA_NEW(arena, bool, model->graphs.count);
  inference->open_calls = ARENA_NEW(arena, uint32_t, model->functions.count);
  inference->table->contents = (Names){.arena = arena, .is_never_shown = true};
  inference->table->facts = ARENA_NEW(arena, Fact, model->values.count);
  return types_start(&inference->table->types, arena) && !arena->heap->exhausted;
}

static void walk_graphs(Inference *inference) {
  const Model *model = inference->model;
  if (model->graph) {
    start_main_inputs(inference, model->graph);
    meter_start(inference);
    walk_graph(inference, model->graph);
    inference->table->cost = meter_cost_of(inference, model->graph);
    inference->meter = NULL;
  }
  if (inference->is_reference)
    return;

  // onnx.checker infers none of the rest, and a runtime may never run it.
  Requirements of_a_run = inference->table->requirements;
  inference->situation = (Situation){.reach = REACH_MAYBE, .reference_is_silent = true};
  for (size_t i = 0; i < model->trainings.count; i++) {
    const Graph *const graphs[] = {model->trainings.at[i].initialization, model->trainings.at[i].algorithm};
    for (size_t j = 0; j < COUNT_OF(graphs); j++)
      if (graphs[j])
        walk_nested_graph(inference, graphs[j], (GraphRun){0}, 0);
  }
  inference->situation.reach = REACH_UNUSED;
  for (size_t i = 0; i < model->functions.count; i++)
    if (!inference->was_run[model->functions.at[i].body->index])
      walk_uncalled_function(inference, &model->functions.at[i]);
  inference->table->requirements = of_a_run;
}

void walk_model(Inference *inference) {
  if (inference_start(inference))
    walk_graphs(inference);
  text_free(&inference->signature);
}

void infer_model(const Model *model, const InferSettings *settings, ValueTable *table, Findings *findings) {
  report_negative_dimensions(model, findings);
  Inference inference = {.model = model, .table = table, .findings = findings, .settings = settings};
  walk_model(&inference);
  finish_reference_pass(&inference);
}
