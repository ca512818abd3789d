// Every guess here errs towards an excuse, which turns an error into a warning.
#include "target/excuses.h"

typedef struct ValueFate {
  uint8_t excuse; // the weakest among its readers
  bool may_be_constant, is_output;
} ValueFate;

typedef struct GraphFate {
  uint8_t excuse;
  uint32_t calls_left; // of a function's body: those not yet analysed
} GraphFate;

bool graph_is_loaded(const Graph *graph) {
  GraphRole role = graph_root_role(graph);
  return role == GRAPH_MAIN || role == GRAPH_FUNCTION;
}

static bool is_standard(const Node *node, const char *name) {
  return name_is(node->op_type, name) && domain_is_default(node->domain);
}

static bool reads_only_shape(const Node *node) {
  return is_standard(node, "Shape") || is_standard(node, "Size");
}

static bool may_be_constant(const Excuses *excuses, const Value *value) {
  if (!value || value->kind == VALUE_INITIALIZER || value->kind == VALUE_SPARSE_INITIALIZER ||
      value->has_default)
    return true;
  const Fact *facts = excuses->table->facts;
  return excuses->values[value->index].may_be_constant || (facts && facts[value->index].contents);
}

static size_t count_variable_inputs(const Excuses *excuses, const Node *node) {
  size_t count = 0;
  for (size_t i = 0; i < node->input_count; i++)
    count += !may_be_constant(excuses, node_inputs(node)[i].value);
  return count;
}

static void pass_constants(Excuses *excuses, const Node *call) {
  const Graph *body = call->function->body;
  for (size_t i = 0; i < call->input_count && i < body->inputs.count; i++)
    if (body->inputs.at[i].value && may_be_constant(excuses, node_inputs(call)[i].value))
      excuses->values[body->inputs.at[i].value->index].may_be_constant = true;
}

static void mark_constants(Excuses *excuses, const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = graph_node_in_order(graph, i);
    bool is_constant = reads_only_shape(node) || !count_variable_inputs(excuses, node);
    for (size_t j = 0; j < node->output_count; j++)
      if (node_outputs(node)[j].value)
        excuses->values[node_outputs(node)[j].value->index].may_be_constant = is_constant;
    if (node->function)
      pass_constants(excuses, node);
    for (size_t j = 0; j < node->attribute_count; j++)
      for (size_t k = 0; k < attribute_graph_count(&node->attributes[j]); k++)
        mark_constants(excuses, node->attributes[j].graphs.at[k]);
  }
}

static void weaken(uint8_t *excuse, Excuse other) {
  *excuse = other < *excuse ? (uint8_t)other : *excuse;
}

static void mark_read(Excuses *excuses, const Value *value, Excuse excuse) {
  if (value)
    weaken(&excuses->values[value->index].excuse, excuse);
}

// What follows from the node's graph and from its outputs' readers.
static Excuse inherited_excuse(const Excuses *excuses, const Node *node) {
  uint8_t excuse = EXCUSE_DEAD_CODE, of_graph = excuses->graphs[node->graph->index].excuse;
  for (size_t i = 0; i < node->output_count; i++)
    if (node_outputs(node)[i].value)
      weaken(&excuse, excuses->values[node_outputs(node)[i].value->index].excuse);
  if (excuse == EXCUSE_DEAD_CODE && !target_prunes(excuses->target, PRUNES_DEAD_CODE))
    excuse = EXCUSE_NONE;
  return excuse > of_graph ? excuse : of_graph;
}

static void mark_call(Excuses *excuses, const Node *call, Excuse excuse) {
  const Graph *body = call->function->body;
  GraphFate *fate = &excuses->graphs[body->index];
  // A runtime prefers its own kernel to the model's function of the same name.
  if (!target_operator_of(excuses->target, call))
    weaken(&fate->excuse, excuse);
  if (!--fate->calls_left)
    excuses->ready[excuses->ready_count++] = body;
}

static void mark_needs(Excuses *excuses, const Graph *graph, Excuse of_graph) {
  excuses->graphs[graph->index].excuse = (uint8_t)of_graph;
  for (size_t i = 0; i < graph->outputs.count; i++) {
    const Value *value = graph->outputs.at[i].value;
    mark_read(excuses, value, of_graph);
    if (value)
      excuses->values[value->index].is_output = true;
  }
  for (size_t i = graph->nodes.count; i-- > 0;) {
    const Node *node = graph_node_in_order(graph, i);
    Excuse excuse = inherited_excuse(excuses, node), of_inputs = excuse, of_subgraphs = excuse;
    if (!excuse && target_prunes(excuses->target, PRUNES_SHAPE_SOURCES) && reads_only_shape(node))
      of_inputs = EXCUSE_SHAPE_SOURCE;
    if (!excuse && target_prunes(excuses->target, PRUNES_BRANCHES) && is_standard(node, "If") &&
        !count_variable_inputs(excuses, node))
      of_subgraphs = EXCUSE_BRANCH;
    for (size_t j = 0; j < node->input_count; j++)
      mark_read(excuses, node_inputs(node)[j].value, of_inputs);
    for (size_t j = 0; j < node->attribute_count; j++)
      for (size_t k = 0; k < attribute_graph_count(&node->attributes[j]); k++)
        mark_needs(excuses, node->attributes[j].graphs.at[k], of_subgraphs);
    if (node->function)
      mark_call(excuses, node, excuse);
  }
}

static void count_calls(Excuses *excuses, const Graph *graph) {
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.at[i].function)
      excuses->graphs[graph->nodes.at[i].function->body->index].calls_left++;
}

// Callers come before the functions that they call. False when memory runs out.
static bool analyse(Excuses *excuses) {
  if (excuses->ready)
    return true;
  const Model *model = excuses->model;
  excuses->values = ARENA_NEW(excuses->arena, ValueFate, model->values.count + 1);
  excuses->graphs = ARENA_NEW(excuses->arena, GraphFate, model->graphs.count);
  if (!excuses->values || !excuses->graphs ||
      !(excuses->ready = ARENA_NEW(excuses->arena, const Graph *, model->graphs.count)))
    return false;
  for (size_t i = 0; i < model->values.count; i++)
    excuses->values[i].excuse = EXCUSE_DEAD_CODE;
  for (size_t i = 0; i < model->graphs.count; i++)
    if (graph_is_loaded(model->graphs.at[i]))
      count_calls(excuses, model->graphs.at[i]);
  for (size_t i = 0; i < model->graphs.count; i++) {
    const Graph *graph = model->graphs.at[i];
    excuses->graphs[i].excuse = graph->role == GRAPH_MAIN ? EXCUSE_NONE : EXCUSE_UNUSED_FUNCTION;
    if (graph->role == GRAPH_MAIN || (graph->role == GRAPH_FUNCTION && !excuses->graphs[i].calls_left))
      excuses->ready[excuses->ready_count++] = graph;
  }
  while (excuses->ready_count) {
    const Graph *root = excuses->ready[--excuses->ready_count];
    mark_constants(excuses, root);
    mark_needs(excuses, root, excuses->graphs[root->index].excuse);
  }
  return true;
}

// The model's inputs and outputs need a node between them.
static bool joins_input_to_output(const Excuses *excuses, const Node *node) {
  const Value *output = node->output_count ? node_outputs(node)[0].value : NULL;
  if (node->graph->role != GRAPH_MAIN || !output || !excuses->values[output->index].is_output)
    return false;
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    if (input && input->kind == VALUE_INPUT && !input->has_default)
      return true;
  }
  return false;
}

// Arithmetic does nothing only with a lone 0 or 1.
static bool may_do_nothing(const Excuses *excuses, const Node *node) {
  if (count_variable_inputs(excuses, node) > 1)
    return false;
  if (!is_standard(node, "Add") && !is_standard(node, "Sub") && !is_standard(node, "Mul") &&
      !is_standard(node, "Div"))
    return true;
  for (size_t i = 0; i < node->input_count; i++) {
    const Value *input = node_inputs(node)[i].value;
    const Tensor *tensor = input && excuses->table->facts ? excuses->table->facts[input->index].tensor : NULL;
    int64_t count;
    if (may_be_constant(excuses, input) && (!tensor || !tensor_count(tensor, &count) || count <= 1))
      return true;
  }
  return false;
}

static Excuse find_excuse(const Excuses *excuses, const Node *node) {
  Excuse inherited = inherited_excuse(excuses, node);
  if (inherited)
    return inherited;
  if (target_prunes(excuses->target, PRUNES_CONSTANTS) && node->input_count &&
      !count_variable_inputs(excuses, node))
    return EXCUSE_CONSTANT;
  bool is_removable = domain_is_default(node->domain) &&
                      words_have(excuses->target->removable, node->op_type) &&
                      may_do_nothing(excuses, node) && !joins_input_to_output(excuses, node);
  return is_removable ? EXCUSE_REMOVABLE : EXCUSE_NONE;
}

Excuse excuse_for_node(Excuses *excuses, const Node *node) {
  if (!excuses->last_node || node != excuses->last_node)
    excuses->last_excuse = analyse(excuses) ? find_excuse(excuses, node) : EXCUSE_NONE;
  excuses->last_node = node;
  return excuses->last_excuse;
}

Excuse excuse_for_value(Excuses *excuses, const Value *value) {
  if (!analyse(excuses))
    return EXCUSE_NONE;
  bool is_input = value->kind == VALUE_INPUT && !value->has_default;
  if (value->graph->role == GRAPH_MAIN && (is_input || excuses->values[value->index].is_output))
    return EXCUSE_NONE;
  if (may_be_constant(excuses, value) && excuses->target->prunings)
    return EXCUSE_CONSTANT;
  return value->kind == VALUE_NODE_OUTPUT ? excuse_for_node(excuses, value->producer)
                                          : excuses->graphs[value->graph->index].excuse;
}

const char *excuse_condition(Excuse excuse) {
  switch (excuse) {
  case EXCUSE_REMOVABLE:
    return "the optimiser removes the node";
  case EXCUSE_CONSTANT:
    return "the optimiser folds these constants";
  case EXCUSE_SHAPE_SOURCE:
    return "the optimiser works out the result's shape, which is all that is read";
  case EXCUSE_BRANCH:
    return "the optimiser rules out the branch that needs it";
  case EXCUSE_DEAD_CODE:
    return "the optimiser drops it as unused";
  default:
    return "the function's body stays unused";
  }
}
