// Every guess here errs towards an elimination, which turns an error into a warning.
#include "runtime/elimination.h"

#include "runtime/node_kinds.h"
#include "wire/tensor_reader.h"

typedef struct ValueFate {
  uint8_t elimination; // the weakest among its readers
  bool may_be_constant, is_output;
} ValueFate;

typedef struct GraphFate {
  uint8_t elimination;
  bool always_runs;
  uint32_t calls_left; // of a function's body: those not yet analysed
} GraphFate;

static bool may_be_constant(const Optimiser *optimiser, const Value *value) {
  if (!value || value->kind == VALUE_INITIALIZER || value->kind == VALUE_SPARSE_INITIALIZER ||
      value->has_default)
    return true;
  const Fact *facts = optimiser->table->facts;
  return optimiser->values[value->index].may_be_constant || (facts && facts[value->index].contents);
}

static size_t count_variable_inputs(const Optimiser *optimiser, const Node *node) {
  size_t count = 0;
  for (size_t i = 0; i < node->input_count; i++)
    count += !may_be_constant(optimiser, node_inputs(node)[i].value);
  return count;
}

static void pass_constants(Optimiser *optimiser, const Node *call) {
  const Graph *body = call->function->body;
  for (size_t i = 0; i < call->input_count && i < body->inputs.count; i++)
    if (body->inputs.at[i].value && may_be_constant(optimiser, node_inputs(call)[i].value))
      optimiser->values[body->inputs.at[i].value->index].may_be_constant = true;
}

static void mark_constants(Optimiser *optimiser, const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = graph_node_in_order(graph, i);
    bool is_constant =
        node_reads_only_shape(node) || (!count_variable_inputs(optimiser, node) && !node_is_random(node));
    for (size_t j = 0; j < node->output_count; j++)
      if (node_outputs(node)[j].value)
        optimiser->values[node_outputs(node)[j].value->index].may_be_constant = is_constant;
    if (node->function)
      pass_constants(optimiser, node);
    for (size_t j = 0; j < node->attribute_count; j++)
      for (size_t k = 0; k < attribute_graph_count(&node->attributes[j]); k++)
        mark_constants(optimiser, node->attributes[j].graphs.at[k]);
  }
}

static void weaken(uint8_t *elimination, Elimination other) {
  *elimination = other < *elimination ? (uint8_t)other : *elimination;
}

static void mark_read(Optimiser *optimiser, const Value *value, Elimination elimination) {
  if (value)
    weaken(&optimiser->values[value->index].elimination, elimination);
}

// What follows from the node's graph and from its outputs' readers.
static Elimination inherited_elimination(const Optimiser *optimiser, const Node *node) {
  uint8_t elimination = ELIMINATION_DEAD_CODE, of_graph = optimiser->graphs[node->graph->index].elimination;
  for (size_t i = 0; i < node->output_count; i++)
    if (node_outputs(node)[i].value)
      weaken(&elimination, optimiser->values[node_outputs(node)[i].value->index].elimination);
  if (elimination == ELIMINATION_DEAD_CODE && !target_prunes(optimiser->target, PRUNES_DEAD_CODE))
    elimination = ELIMINATION_NONE;
  return elimination > of_graph ? elimination : of_graph;
}

static void mark_call(Optimiser *optimiser, const Node *call, Elimination elimination) {
  const Graph *body = call->function->body;
  GraphFate *fate = &optimiser->graphs[body->index];
  // A runtime prefers its own kernel to the model's function of the same name.
  if (!catalog_operator(optimiser->catalog, optimiser->target, call))
    weaken(&fate->elimination, elimination);
  fate->always_runs |= optimiser->graphs[call->graph->index].always_runs;
  if (!--fate->calls_left)
    optimiser->ready[optimiser->ready_count++] = body;
}

static void mark_needs(Optimiser *optimiser, const Graph *graph, Elimination of_graph) {
  optimiser->graphs[graph->index].elimination = (uint8_t)of_graph;
  for (size_t i = 0; i < graph->outputs.count; i++) {
    const Value *value = graph->outputs.at[i].value;
    mark_read(optimiser, value, of_graph);
    if (value)
      optimiser->values[value->index].is_output = true;
  }
  for (size_t i = graph->nodes.count; i-- > 0;) {
    const Node *node = graph_node_in_order(graph, i);
    Elimination elimination = inherited_elimination(optimiser, node), of_inputs = elimination,
                of_subgraphs = elimination;
    if (!elimination && target_prunes(optimiser->target, PRUNES_SHAPE_SOURCES) && node_reads_only_shape(node))
      of_inputs = ELIMINATION_SHAPE_SOURCE;
    if (!elimination && target_prunes(optimiser->target, PRUNES_BRANCHES) && node_is_standard(node, "If") &&
        !count_variable_inputs(optimiser, node))
      of_subgraphs = ELIMINATION_BRANCH;
    for (size_t j = 0; j < node->input_count; j++)
      mark_read(optimiser, node_inputs(node)[j].value, of_inputs);
    for (size_t j = 0; j < node->attribute_count; j++)
      for (size_t k = 0; k < attribute_graph_count(&node->attributes[j]); k++)
        mark_needs(optimiser, node->attributes[j].graphs.at[k], of_subgraphs);
    if (node->function)
      mark_call(optimiser, node, elimination);
  }
}

static void count_calls(Optimiser *optimiser, const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.at[i].function)
      optimiser->graphs[graph->nodes.at[i].function->body->index].calls_left++;
}

// Callers come before the functions that they call. False when memory runs out.
static bool analyse(Optimiser *optimiser) {
  if (optimiser->ready)
    return true;
  const Model *model = optimiser->model;
  optimiser->values = ARENA_NEW(optimiser->arena, ValueFate, model->values.count + 1);
  optimiser->graphs = ARENA_NEW(optimiser->arena, GraphFate, model->graphs.count);
  if (!optimiser->values || !optimiser->graphs ||
      !(optimiser->ready = ARENA_NEW(optimiser->arena, const Graph *, model->graphs.count)))
    return false;
  for (size_t i = 0; i < model->values.count; i++)
    optimiser->values[i].elimination = ELIMINATION_DEAD_CODE;
  for (size_t i = 0; i < model->graphs.count; i++)
    if (graph_is_loaded(model->graphs.at[i]))
      count_calls(optimiser, model->graphs.at[i]);
  for (size_t i = 0; i < model->graphs.count; i++) {
    const Graph *graph = model->graphs.at[i];
    optimiser->graphs[i].elimination =
        graph->role == GRAPH_MAIN ? ELIMINATION_NONE : ELIMINATION_UNUSED_FUNCTION;
    optimiser->graphs[i].always_runs = graph->role == GRAPH_MAIN;
    if (graph->role == GRAPH_MAIN || (graph->role == GRAPH_FUNCTION && !optimiser->graphs[i].calls_left))
      optimiser->ready[optimiser->ready_count++] = graph;
  }
  while (optimiser->ready_count) {
    const Graph *root = optimiser->ready[--optimiser->ready_count];
    mark_constants(optimiser, root);
    mark_needs(optimiser, root, optimiser->graphs[root->index].elimination);
  }
  return true;
}

// The model's inputs and outputs need a node between them.
static bool joins_input_to_output(const Optimiser *optimiser, const Node *node) {
  const Value *output = node->output_count ? node_outputs(node)[0].value : NULL;
  if (node->graph->role != GRAPH_MAIN || !output || !optimiser->values[output->index].is_output)
    return false;
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (input && input->kind == VALUE_INPUT && !input->has_default)
      return true;
  }
  return false;
}

// True also if its elements are not known.
static bool may_be_lone(const Optimiser *optimiser, const Value *value, double number) {
  const Tensor *tensor =
      value && optimiser->table->facts ? optimiser->table->facts[value->index].tensor : NULL;
  Shape shape = type_shape(value_type(optimiser->table, value));
  for (int i = 0; i < shape.rank; i++)
    if (dim_is_number(shape.dims[i]) && shape.dims[i].number > 1)
      return false;
  int64_t count = 0, integer;
  double real;
  if (!tensor || !tensor_count(tensor, &count) || count != 1)
    return !tensor || !count;
  Arena scratch = {.heap = optimiser->arena->heap};
  TensorReader *reader = tensor_open(optimiser->model, tensor, &scratch);
  bool is_other = element_is_float(tensor_element(tensor))
                      ? tensor_read_reals(reader, &real, 1) && real != number
                      : tensor_read_integers(reader, &integer, 1) && (double)integer != number;
  tensor_close(reader);
  arena_free(&scratch);
  return !is_other;
}

static bool has_neutral_operand(const Optimiser *optimiser, const Node *node) {
  double neutral = node_is_standard(node, "Mul") || node_is_standard(node, "Div");
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (may_be_constant(optimiser, input) && may_be_lone(optimiser, input, neutral))
      return true;
  }
  return false;
}

// Arithmetic does nothing only with a lone 0 or 1.
static bool may_do_nothing(const Optimiser *optimiser, const Node *node) {
  return count_variable_inputs(optimiser, node) <= 1 &&
         (!node_is_arithmetic(node) || has_neutral_operand(optimiser, node));
}

static Elimination find_elimination(const Optimiser *optimiser, const Node *node) {
  Elimination inherited = inherited_elimination(optimiser, node);
  if (inherited)
    return inherited;
  if (target_prunes(optimiser->target, PRUNES_CONSTANTS) && node->input_count && !node_is_random(node) &&
      !count_variable_inputs(optimiser, node))
    return ELIMINATION_CONSTANT;
  bool is_removable = domain_is_default(node->domain) &&
                      words_have(optimiser->target->removable, node->op_type) &&
                      may_do_nothing(optimiser, node) && !joins_input_to_output(optimiser, node);
  return is_removable ? ELIMINATION_REMOVABLE : ELIMINATION_NONE;
}

Elimination elimination_of_node(Optimiser *optimiser, const Node *node) {
  if (!optimiser->last_node || node != optimiser->last_node)
    optimiser->last_elimination = analyse(optimiser) ? find_elimination(optimiser, node) : ELIMINATION_NONE;
  optimiser->last_node = node;
  return optimiser->last_elimination;
}

Elimination elimination_of_value(Optimiser *optimiser, const Value *value) {
  if (!analyse(optimiser))
    return ELIMINATION_NONE;
  bool is_input = value->kind == VALUE_INPUT && !value->has_default;
  if (value->graph->role == GRAPH_MAIN && (is_input || optimiser->values[value->index].is_output))
    return ELIMINATION_NONE;
  if (may_be_constant(optimiser, value) && optimiser->target->prunings)
    return ELIMINATION_CONSTANT;
  return value->kind == VALUE_NODE_OUTPUT ? elimination_of_node(optimiser, value->producer)
                                          : optimiser->graphs[value->graph->index].elimination;
}

bool optimiser_may_fold(Optimiser *optimiser, const Value *value) {
  return !analyse(optimiser) || may_be_constant(optimiser, value);
}

bool optimiser_may_skip_arithmetic(Optimiser *optimiser, const Node *node) {
  return node_is_arithmetic(node) && (!analyse(optimiser) || has_neutral_operand(optimiser, node));
}

bool optimiser_may_merge(const Optimiser *optimiser, const Node *node) {
  if (!node->input_count || !node->output_count || node_is_standard(node, "Pad") ||
      node_is_standard(node, "QuantizeLinear") || node_is_standard(node, "DequantizeLinear"))
    return true;
  const Type *input = value_type(optimiser->table, node_inputs(node)->value);
  return !input || input == value_type(optimiser->table, node_outputs(node)->value);
}

bool optimiser_may_skip(Optimiser *optimiser, const Graph *graph) {
  return !analyse(optimiser) || !optimiser->graphs[graph->index].always_runs;
}

const char *elimination_condition(Elimination elimination) {
  switch (elimination) {
  case ELIMINATION_REMOVABLE:
    return "the optimiser removes the node";
  case ELIMINATION_CONSTANT:
    return "the optimiser folds these constants";
  case ELIMINATION_SHAPE_SOURCE:
    return "the optimiser works out the result's shape, which is all that is read";
  case ELIMINATION_BRANCH:
    return "the optimiser rules out the branch that needs it";
  case ELIMINATION_DEAD_CODE:
    return "the optimiser drops it as unused";
  default:
    return "the function's body stays unused";
  }
}
