// Inferring a graph: its inputs and initializers, then its nodes.
#include "infer/inference.h"
#include "ir/place.h"

static const Type *initializer_type(Inference *inference, const Graph *graph, const Tensor *tensor) {
  return type_of_dims(inference, tensor_element(tensor), tensor->dims, tensor->rank,
                      place_of_initializer(graph, tensor));
}

static void start_default(Inference *inference, const Value *input) {
  const Graph *graph = input->graph;
  const Declaration *declaration = &graph->inputs.at[input->position];
  Fact preset = {.type = initializer_type(inference, graph, input->initializer)};
  const Type *type = preset.type;
  apply_declaration(inference, graph, declaration, &preset, place_of_initializer(graph, input->initializer),
                    REJECTED);

  Fact *fact = fact_of(inference, input);
  bool is_constant = input_is_weight(inference->model, declaration);
  if (!fact->type || is_constant || preset.follows_conflict)
    fact->type = preset.type;
  fact->follows_conflict = preset.follows_conflict;

  bool is_overridden =
      graph->role == GRAPH_MAIN && given_size(&inference->settings->sizes.values, input->name);
  if (!is_overridden && !preset.follows_conflict && !types_conflict(fact->type, type) &&
      !type_shapes_conflict(fact->type, type)) {
    fact->tensor = input->initializer;
    fact->element_assumptions = is_constant ? 0 : ASSUMES_DEFAULT;
  }
}

// It is a compact way to store a dense tensor, unless the model says otherwise.
static bool is_declared_sparse(const Value *value) {
  return value->declaration && value->declaration->type &&
         value->declaration->type->kind == KIND_SPARSE_TENSOR;
}

static void report_dense_use(Inference *inference, const Value *value) {
  Fault fault = {RULE_REFERENCE_REFUSES, place_of_value(value), REJECTED, 0, NULL};
  if (fault_report(inference, fault, "sparse initializer '%s' is used as a dense tensor", value->name->text))
    findings_help(inference->findings, "that is valid, but onnx.checker's full check will refuse "
                                       "it; store it as a dense initializer to pass");
}

static void start_sparse_initializer(Inference *inference, const Value *value) {
  const SparseTensor *sparse = value->sparse_initializer;
  Element element = sparse->values ? tensor_element(sparse->values) : ELEMENT_UNDEFINED;
  const Type *type = type_of_dims(inference, element, sparse->dims, sparse->rank, place_of_value(value));
  if (is_declared_sparse(value))
    type = type_sparse_tensor(inference_types(inference), element, type_shape(type));
  else if (value->use_count)
    report_dense_use(inference, value);
  *fact_of(inference, value) = (Fact){.type = type};
}

static void start_initializers(Inference *inference, const Graph *graph) {
  for (size_t i = 0; i < graph->values.count && graph->values.at[i].kind != VALUE_NODE_OUTPUT; i++) {
    const Value *value = &graph->values.at[i];
    if (value->kind == VALUE_INPUT) {
      if (value->initializer)
        start_default(inference, value);
      else if (value->has_default && !is_declared_sparse(value))
        report_dense_use(inference, value);
      continue;
    }
    Fact *fact = fact_of(inference, value);
    if (value->kind == VALUE_SPARSE_INITIALIZER)
      start_sparse_initializer(inference, value);
    else
      *fact = (Fact){.type = initializer_type(inference, graph, value->initializer),
                     .tensor = value->initializer};
    if (value->declaration && !value->is_redefined) {
      const Type *actual = fact->type;
      apply_declaration(inference, graph, value->declaration, fact, place_of_value(value), REJECTED);
      fact->type = actual;
    }
  }
}

void walk_graph(Inference *inference, const Graph *graph) {
  bool was_silent = inference->situation.reference_is_silent;
  inference_spend(inference, graph->inputs.count + graph->initializers.count +
                                 graph->sparse_initializers.count + graph->outputs.count +
                                 graph->value_infos.count);
  inference->depth++;
  start_initializers(inference, graph);
  if (inference->is_reference)
    believe_outputs(inference, graph);
  Arena scratch = {.heap = inference->arena->heap};
  OpenRun run;
  meter_enter(inference, &run, graph);
  for (size_t i = 0; i < graph->nodes.count && !scratch.heap->exhausted; i++)
    walk_node(inference, graph_node_in_order(graph, i), &scratch);
  meter_leave(inference, &run);
  arena_free(&scratch);
  if (!inference->is_reference)
    check_spare_declarations(inference, graph);
  inference->depth--;
  inference->situation.reference_is_silent = was_silent;
}

static void start_input(Inference *inference, const Graph *graph, const Declaration *input, Argument argument,
                        Assumptions assumptions) {
  Fact *fact = fact_of(inference, input->value);
  *fact = (Fact){.type = argument.type};
  apply_declaration(inference, graph, input, fact, place_of_declaration(graph, input), REJECTED);
  if (argument.known && !inference->is_reference) {
    // Runtimes go by the real shape.
    fact->type = type_shapes_conflict(argument.known, fact->type)
                     ? argument.known
                     : type_merge(inference_types(inference), argument.known, fact->type);
    fact->assumptions = fact->type == argument.known ? 0 : fact->assumptions;
  }
  fact->assumptions |= assumptions;
  if (argument.values.count && !inference->is_reference)
    fact->extents = extents_intern(inference->table, &argument.values);
}

// What a graph requires holds for the model only if the graph is sure to run.
static void set_aside(Inference *inference, size_t first, Demands *demands) {
  Requirements *requirements = &inference->table->requirements;
  size_t count = requirements->all.count - first;
  if (!count)
    return;
  requirements->all.count = first;
  if (!demands) {
    leave_gap(inference, requirements->all.at[first].node, GAP_BRANCH);
    return;
  }
  demands->at = arena_copy(inference->arena, &requirements->all.at[first], count, sizeof *demands->at);
  demands->count = demands->at ? count : 0;
}

void walk_nested_graph(Inference *inference, const Graph *graph, GraphRun run, Assumptions assumptions) {
  Situation *situation = &inference->situation, outside = *situation;
  situation->reach = run.reach > outside.reach ? run.reach : outside.reach;
  situation->is_trial |= run.is_trial;
  situation->has_steady_loops |= run.repeats_trial && !inference->has_changing_loop;
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (graph->inputs.at[i].value)
      start_input(inference, graph, &graph->inputs.at[i], i < run.count ? run.arguments[i] : (Argument){0},
                  assumptions);
  size_t first = inference->table->requirements.all.count;
  walk_graph(inference, graph);
  if (run.reach != REACH_ALWAYS)
    set_aside(inference, first, run.demands);
  inference->was_run[graph->index] |= !run.is_trial || outside.is_trial;
  *situation = outside;
}
