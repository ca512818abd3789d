// Inferring a graph: its inputs and initializers, then its nodes.
#include "infer/walker.h"
#include "ir/place.h"

static Place place_of_initializer(const Graph *graph, const Tensor *tensor) {
  return place_at(place_item(place_of_graph(graph), "initializer", (size_t)(tensor - graph->initializers.at)),
                  tensor->offset);
}

static const Type *initializer_type(Walker *walker, const Graph *graph, const Tensor *tensor) {
  return type_of_dims(&walker->inference, tensor_element(tensor), tensor->dims, tensor->rank,
                      place_of_initializer(graph, tensor));
}

static void start_default(Walker *walker, const Value *input) {
  const Graph *graph = input->graph;
  const Declaration *declaration = &graph->inputs.at[input->position];
  Fact preset = {.type = initializer_type(walker, graph, input->initializer)};
  const Type *type = preset.type;
  apply_declaration(walker, graph, declaration, &preset, place_of_initializer(graph, input->initializer),
                    FAULTS_SHARED);

  Fact *fact = fact_of(walker, input);
  bool is_constant = input_is_weight(walker->inference.model, declaration);
  if (!fact->type || is_constant)
    fact->type = preset.type;
  if (!types_conflict(fact->type, type) && !type_shapes_conflict(fact->type, type)) {
    fact->tensor = input->initializer;
    fact->element_doubts = is_constant ? 0 : DOUBT_DEFAULT;
  }
}

// It is a compact way to store a dense tensor, unless the model says otherwise.
static bool is_declared_sparse(const Value *value) {
  return value->declaration && value->declaration->type &&
         value->declaration->type->kind == KIND_SPARSE_TENSOR;
}

static void report_dense_use(Walker *walker, const Value *value) {
  Fault fault = {RULE_REFERENCE_REFUSES, place_of_value(value), FAULTS_SHARED, 0};
  if (fault_report(&walker->inference, fault, "sparse initializer '%s' is used as a dense tensor",
                   value->name->text))
    findings_help(walker->inference.findings, "that is valid, but onnx.checker's full check will refuse "
                                              "it; store it as a dense initializer to pass");
}

static void start_sparse_initializer(Walker *walker, const Value *value) {
  const SparseTensor *sparse = value->sparse_initializer;
  Element element = sparse->values ? tensor_element(sparse->values) : ELEMENT_UNDEFINED;
  const Type *type =
      type_of_dims(&walker->inference, element, sparse->dims, sparse->rank, place_of_value(value));
  if (is_declared_sparse(value))
    type = type_sparse_tensor(walker_types(walker), element, type_shape(type));
  else if (value->use_count)
    report_dense_use(walker, value);
  *fact_of(walker, value) = (Fact){.type = type};
}

static void start_initializers(Walker *walker, const Graph *graph) {
  const Model *model = walker->inference.model;
  for (size_t i = walker->first_value[graph->index]; i < model->values.count; i++) {
    const Value *value = &model->values.at[i];
    if (value->kind == VALUE_NODE_OUTPUT || value->graph != graph)
      return;
    if (value->kind == VALUE_INPUT) {
      if (value->initializer)
        start_default(walker, value);
      else if (value->has_default && !is_declared_sparse(value))
        report_dense_use(walker, value);
      continue;
    }
    Fact *fact = fact_of(walker, value);
    if (value->kind == VALUE_SPARSE_INITIALIZER)
      start_sparse_initializer(walker, value);
    else
      *fact =
          (Fact){.type = initializer_type(walker, graph, value->initializer), .tensor = value->initializer};
    if (value->declaration) {
      const Type *actual = fact->type;
      apply_declaration(walker, graph, value->declaration, fact, place_of_value(value), FAULTS_SHARED);
      fact->type = actual;
    }
  }
}

static void walk_nodes(Walker *walker, const Graph *graph) {
  Heap *heap = walker->arena->heap;
  Arena scratch = walker->spare_scratch.count ? walker->spare_scratch.at[--walker->spare_scratch.count]
                                              : (Arena){.heap = heap};
  for (size_t i = 0; i < graph->nodes.count && !heap->exhausted; i++)
    walk_node(walker, graph_node_in_order(graph, i), &scratch);
  if (!VECTOR_PUSH(heap, walker->spare_scratch, scratch))
    arena_free(&scratch);
}

void walk_graph(Walker *walker, const Graph *graph) {
  bool was_blind = walker->inference.situation.reference_is_blind;
  walker_spend(walker, graph->inputs.count + graph->initializers.count + graph->sparse_initializers.count +
                           graph->outputs.count + graph->value_infos.count);
  walker->depth++;
  start_initializers(walker, graph);
  if (walker->inference.is_plain)
    believe_outputs(walker, graph);
  walk_nodes(walker, graph);
  if (!walker->inference.is_plain)
    check_spare_declarations(walker, graph);
  walker->depth--;
  walker->inference.situation.reference_is_blind = was_blind;
}

static void start_input(Walker *walker, const Graph *graph, const Declaration *input, Argument argument,
                        Doubts doubts) {
  Fact *fact = fact_of(walker, input->value);
  *fact = (Fact){.type = argument.type};
  apply_declaration(walker, graph, input, fact, place_of_declaration(graph, input), FAULTS_SHARED);
  if (argument.known && !walker->inference.is_plain && !type_shapes_conflict(argument.known, fact->type)) {
    fact->type = type_merge(walker_types(walker), argument.known, fact->type);
    fact->doubts = fact->type == argument.known ? 0 : fact->doubts;
  }
  fact->doubts |= doubts;
}

void walk_nested_graph(Walker *walker, const Graph *graph, GraphRun run, Doubts doubts) {
  Situation *situation = &walker->inference.situation, outside = *situation;
  situation->reach = run.reach > outside.reach ? run.reach : outside.reach;
  situation->is_trial |= run.is_trial;
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (graph->inputs.at[i].value)
      start_input(walker, graph, &graph->inputs.at[i], i < run.count ? run.arguments[i] : (Argument){0},
                  doubts);
  walk_graph(walker, graph);
  walker->was_run[graph->index] |= !run.is_trial || outside.is_trial;
  *situation = outside;
}
