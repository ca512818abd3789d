// Definitions and uses of values.
#include "check/graph.h"

#include <inttypes.h>

static const char *kind_text(const Value *value) {
  static const char *const texts[] = {[VALUE_INPUT] = "input",
                                      [VALUE_INITIALIZER] = "initializer",
                                      [VALUE_SPARSE_INITIALIZER] = "sparse initializer",
                                      [VALUE_NODE_OUTPUT] = "output"};
  return texts[value->kind];
}

COLD static void report_redefinition(Checker *checker, Value *value, const Value *earlier) {
  Findings *findings = checker->findings;
  Place place = place_of_value(value);
  const char *there = place_path(&checker->arena, place_of_value(earlier));
  // These two only borrow the scope around them, which the specification does not say that they are in.
  GraphRole root = graph_root_role(value->graph);
  bool is_borrowed = root == GRAPH_FUNCTION_DEFAULT || root == GRAPH_TRAINING_INITIALIZATION;
  if (is_borrowed && graph_root_role(earlier->graph) != root)
    return;
  // The training algorithm and the main graph are read as one graph.
  if (earlier->graph == value->graph || value->graph->role == GRAPH_TRAINING_ALGORITHM) {
    findings_add(findings, RULE_DUPLICATE_DEFINITION, place, "%s '%s' is already defined, by %s",
                 kind_text(value), value->name->text, there);
    findings_help(findings, "a name is defined once in a graph: rename or remove one of the two");
    value->is_redefined = checker->model->values.at[earlier->index].is_redefined = true;

  } else {
    findings_add(findings, value->kind == VALUE_NODE_OUTPUT ? RULE_SHADOWED_NAME : RULE_SHADOWING_INPUT,
                 place, "%s '%s' shadows the value that an enclosing graph defines at %s", kind_text(value),
                 value->name->text, there);
    findings_help(findings, "rename it in the subgraph");
  }
  findings_about(findings, value->name->text);
  findings_relate(findings, RELATED_DEFINITION, place_of_value(earlier));
}

static inline void define_named(Checker *checker, const OpenGraph *walk, Value *value) {
  const Value *earlier = scope_add(&walk->scope, value);
  if (earlier)
    report_redefinition(checker, value, earlier);
}

static void define(Checker *checker, const OpenGraph *walk, Value *value) {
  if (!value->name->length) {
    findings_add(checker->findings, RULE_MISSING_NAME, place_of_value(value), "the %s has no name",
                 kind_text(value));
    findings_help(checker->findings, "name it, or remove it");
    // onnx.checker takes it for a name like any other in a function, and so objects only to a second one.
    if (walk->graph->role == GRAPH_FUNCTION && !marks_repeat(&checker->marks, value->name, value->position))
      tolerate(checker);
    return;
  }
  define_named(checker, walk, value);
}

void define_outputs(Checker *checker, const OpenGraph *walk, const Node *node) {
  const Operand *outputs = node_outputs(node);
  for (size_t i = 0; i < node->output_count; i++)
    if (outputs[i].value)
      define_named(checker, walk, outputs[i].value);
}

// The graph's values are the last of the model's, and reserve_values() has left room.
static Value *add_value(Checker *checker, Graph *graph, const Name *name, ValueKind kind, size_t position) {
  Model *model = checker->model;
  Values *values = &graph->values;
  Value *value = &values->at[values->count++];
  *value = (Value){.name = name,
                   .graph = graph,
                   .index = (uint32_t)model->values.count,
                   .position = (uint32_t)position,
                   .kind = (uint8_t)kind};
  model->values.count++;
  return value;
}

// The input that an initializer of this name is the default of, or NULL if it is a value of its own.
static Value *take_as_default(const OpenGraph *walk, const Name *name) {
  Value *input = scope_this_graph_has(&walk->scope, name);
  if (!input || input->kind != VALUE_INPUT || input->has_default)
    return NULL;
  input->has_default = true;
  return input;
}

static void report_not_an_input(Checker *checker, const Value *value) {
  Recurring fault = {RULE_INITIALIZER_NOT_INPUT, "initializers", .scope = value->graph};
  if (report_once(checker, fault, place_of_value(value),
                  "initializer '%s' is not among the graph's inputs, as IR version %" PRId64 " requires",
                  value->name->text, checker->ir_version))
    findings_help(checker->findings, "set ir_version to %d or later, or list every initializer as an input",
                  IR_WITH_CONSTANT_INITIALIZERS);
}

static void define_initializers(Checker *checker, const OpenGraph *walk) {
  Graph *graph = walk->graph;
  for (size_t i = 0; i < graph->initializers.count; i++) {
    const Tensor *tensor = &graph->initializers.at[i];
    Value *input = take_as_default(walk, tensor->name);
    if (input) {
      input->initializer = tensor;
      continue;
    }
    Value *value = add_value(checker, graph, tensor->name, VALUE_INITIALIZER, i);
    value->initializer = tensor;
    if (checker->ir_version == IR_WITH_OPSETS && value->name->length &&
        !scope_this_graph_has(&walk->scope, value->name))
      report_not_an_input(checker, value);
    define(checker, walk, value);
  }
  for (size_t i = 0; i < graph->sparse_initializers.count; i++) {
    const SparseTensor *sparse = &graph->sparse_initializers.at[i];
    const Name *name = sparse->values ? sparse->values->name : checker->empty_name;
    if (take_as_default(walk, name))
      continue;
    Value *value = add_value(checker, graph, name, VALUE_SPARSE_INITIALIZER, i);
    value->sparse_initializer = sparse;
    if (sparse->values)
      define(checker, walk, value);
  }
}

bool reserve_values(Model *model) {
  size_t most = 0;
  for (size_t g = 0; g < model->graphs.count; g++) {
    const Graph *graph = model->graphs.at[g];
    most += graph->inputs.count + graph->initializers.count + graph->sparse_initializers.count;
    for (size_t i = 0; i < graph->nodes.count; i++)
      most += graph->nodes.at[i].output_count;
  }
  model->values.at = arena_allocate_items(model->arena, most, sizeof(Value));
  return model->values.at != NULL;
}

void make_values(Checker *checker, OpenGraph *walk) {
  Graph *graph = walk->graph;
  graph->values.at = checker->model->values.at + checker->model->values.count;
  marks_start_list(&checker->marks, graph->inputs.count);
  for (size_t i = 0; i < graph->inputs.count; i++) {
    Declaration *input = &graph->inputs.at[i];
    input->value = add_value(checker, graph, input->name, VALUE_INPUT, i);
    define(checker, walk, input->value);
  }
  define_initializers(checker, walk);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const Node *node = &graph->nodes.at[i];
    Operand *outputs = node_outputs(node);
    for (size_t j = 0; j < node->output_count; j++) {
      if (outputs[j].name == checker->empty_name)
        continue;
      outputs[j].value = add_value(checker, graph, outputs[j].name, VALUE_NODE_OUTPUT, j);
      outputs[j].value->producer = node;
    }
  }
}

// Fills the second table, which a valid model never needs, with all that the open graphs define.
static void open_upcoming(Checker *checker, OpenGraph *walk) {
  if (walk->upcoming.table)
    return;
  if (walk->parent)
    open_upcoming(checker, walk->parent);
  walk->upcoming =
      scope_enter(&checker->upcoming, walk->parent ? &walk->parent->upcoming : NULL, walk->graph);
  Values values = walk->graph->values;
  for (size_t i = values.count; i--;)
    if (values.at[i].kind == VALUE_NODE_OUTPUT)
      scope_add(&walk->upcoming, &values.at[i]);
}

static Value *bind_to_upcoming(Checker *checker, OpenGraph *walk, Use use) {
  if (checker->heap->exhausted ||
      (!checker->upcoming.innermost && !scope_table_start(&checker->upcoming, checker->model)))
    return NULL;
  open_upcoming(checker, walk);
  Value *value = scope_this_or_ancestor_graph_has(&walk->upcoming, use_name(use));
  if (!value) {
    (void)VECTOR_PUSH(&checker->arena, checker->undefined, use);
    return NULL;
  }
  // An output can only have found a value of an outer graph, which is a fault wherever that is defined.
  if (!use.node)
    return value;
  OpenGraph *owner = walk;
  while (owner->graph != value->graph)
    owner = owner->parent;
  (void)VECTOR_PUSH(&checker->arena, owner->early_uses, (EarlyUse){use, owner->node, value});
  return value;
}

static inline Value *bind(Checker *checker, OpenGraph *walk, const Name *name, Use use) {
  Value *value = scope_this_or_ancestor_graph_has(&walk->scope, name);
  if (!value && name->length)
    value = bind_to_upcoming(checker, walk, use);
  if (value)
    value->use_count++;
  return value;
}

Value *bind_use(Checker *checker, OpenGraph *walk, Use use) {
  return bind(checker, walk, use_name(use), use);
}

void bind_inputs(Checker *checker, OpenGraph *walk, const Node *node) {
  Operand *inputs = node_inputs(node);
  for (size_t i = 0; i < node->input_count; i++)
    inputs[i].value = bind(checker, walk, inputs[i].name, (Use){walk->graph, node, i});
}

const Name *use_name(Use use) {
  return use.node ? node_inputs(use.node)[use.position].name : use.graph->outputs.at[use.position].name;
}

Place place_of_use(Use use) {
  return use.node ? place_of_input(use.node, use.position)
                  : place_of_declaration(use.graph, &use.graph->outputs.at[use.position]);
}
