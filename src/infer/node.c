// Inferring one node.
#include "infer/walker.h"
#include "ir/place.h"
#include "schema/shape_inputs.h"

static bool gather_operands(Walker *walker, Op *op) {
  const Node *node = op->node;
  Fact **inputs = op->inputs = arena_allocate_items(op->scratch, node->input_count, sizeof(Fact *));
  // A constant count spares most nodes a call of memset.
  op->outputs = node->output_count == 1 ? ARENA_NEW(op->scratch, Fact, 1)
                                        : ARENA_NEW(op->scratch, Fact, node->output_count);
  if (!inputs || !op->outputs)
    return false;
  Doubts doubts = 0;
  bool has_known_elements = false;
  for (size_t i = 0; i < node->input_count; i++) {
    const Operand *input = &node_inputs(node)[i];
    inputs[i] = input->value          ? fact_of(walker, input->value)
                : input->name->length ? &walker->unknown
                                      : &walker->absent;
    doubts |= inputs[i]->doubts;
    has_known_elements |= inputs[i]->contents || inputs[i]->tensor;
  }
  op->doubts = doubts;
  op->has_known_elements = has_known_elements;
  return true;
}

static const SchemaCode *code_of(Walker *walker, const Schema *schema) {
  SchemaCode *code = &walker->code[schema->id];
  if (!code->is_looked_up) {
    const Operator *rule = operator_rule(schema), *elements = operator_elements(schema);
    *code = (SchemaCode){rule ? rule->code : NULL, elements ? elements->code : NULL, true};
  }
  return code;
}

static void copy_named_shapes(Op *op) {
  for (size_t i = 0; i < op->node->output_count; i++) {
    const OperandSchema *output = schema_operand(&op->schema->outputs, i);
    if (output && output->shape_input)
      op_set_shape(op, i, type_shape(type_innermost(op_type(op, output->shape_input - 1U))));
  }
}

// Floats are worth computing only from constants: most small float tensors are activations.
static bool may_have_elements(const Op *op) {
  size_t count, known = 0, present = 0;
  for (size_t i = 0; i < op->node->input_count; i++) {
    known += op->inputs[i]->contents || op->inputs[i]->tensor;
    present += !op->inputs[i]->is_absent;
  }
  const Type *type = op->node->output_count ? op->outputs[0].type : NULL;
  return type && shape_is_small(type_shape(type), LIMIT_COMPUTED_ELEMENTS, &count) &&
         (known == present || !element_is_float(type_element(type)));
}

static void apply_rule(Walker *walker, Op *op, OperatorCode rule) {
  if (op->schema->origin == SCHEMA_CUSTOM)
    copy_named_shapes(op);
  if (op->schema->callbacks && walker->settings->infer_custom)
    walker->settings->infer_custom(op);
  else if (rule)
    rule(op);
  op_faults_are(op, FAULTS_SHARED);
  op_finish_outputs(op);
}

// onnx.checker knows the elements of a Constant alone, and infers no shape for some operators.
static void apply_rule_plainly(Walker *walker, Op *op, OperatorCode rule) {
  apply_rule(walker, op, op->schema->lacks_inference ? NULL : rule);
  for (size_t i = 0; i < op->node->output_count; i++) {
    Fact *output = &op->outputs[i];
    if (op->outputs_are_ours)
      output->type = type_with_shape(walker_types(walker), output->type, shape_unknown());
    if (!op_is(op, "Constant"))
      *output = (Fact){.type = output->type};
  }
}

// A model that keeps every tensor outside has many such inputs, so only the first is named.
static void warn_of_external_shapes(Walker *walker, const Op *op) {
  for (size_t i = 0; i < op->node->input_count && !walker->has_seen_external_shape; i++) {
    if (!op->inputs[i]->tensor || !is_external_shape_input(op->node, i))
      continue;
    walker->has_seen_external_shape = !walker->inference.situation.is_trial;
    Fault fault = {RULE_REFERENCE_REFUSES, place_of_input(op->node, i), FAULTS_SHARED, 0};
    if (fault_report(&walker->inference, fault,
                     "%s takes sizes or axes from '%s', which is kept in external data", op_name(op),
                     node_inputs(op->node)[i].name->text))
      findings_help(walker->inference.findings,
                    "that is valid, but onnx.checker's full check cannot read it; keep small tensors inside "
                    "the model, as onnx.save does with size_threshold=1024");
  }
}

static void apply_schema(Walker *walker, Op *op) {
  if (!op_check_signature(op))
    return;
  if (op->has_known_elements)
    warn_of_external_shapes(walker, op);
  const SchemaCode *code = code_of(walker, op->schema);
  if (walker->inference.is_plain) {
    apply_rule_plainly(walker, op, code->rule);
    return;
  }
  apply_rule(walker, op, code->rule);
  Doubts shape_doubts = op->doubts;
  if (code->elements && !op->has_failed && op->has_known_elements && may_have_elements(op))
    code->elements(op);
  for (size_t i = 0; i < op->node->output_count; i++) {
    op->outputs[i].doubts = shape_doubts;
    op->outputs[i].element_doubts |= op->doubts;
  }
}

// The graphs of a faulty or unknown node still have faults of their own.
static void walk_remaining_graphs(Walker *walker, const Node *node) {
  for (size_t i = 0; i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    for (size_t j = 0; j < attribute_graph_count(attribute); j++) {
      const Graph *graph = attribute->graphs.at[j];
      walker_spend(walker, 1);
      if (!walker->was_run[graph->index] && !walker->inference.is_plain)
        walk_nested_graph(walker, graph, (GraphRun){.reach = REACH_MAYBE}, 0);
      walker->was_run[graph->index] = false;
    }
  }
}

static void store_outputs(Walker *walker, const Op *op) {
  const Node *node = op->node;
  // A function serves many calls, so what it declares can only be advice.
  FaultClass fault_class = node->graph->role == GRAPH_FUNCTION ? FAULTS_TOLERATED : FAULTS_SHARED;
  for (size_t i = 0; i < node->output_count; i++) {
    const Value *value = node_outputs(node)[i].value;
    if (!value)
      continue;
    Fact *fact = fact_of(walker, value);
    *fact = op->has_failed ? walker->unknown : op->outputs[i];
    if (value->declaration)
      apply_declaration(walker, node->graph, value->declaration, fact, place_of_output(node, i), fault_class);
  }
}

// What a rule may read of long attributes and constants, in steps. It counts only where it can be repeated.
static size_t reading_work(const Op *op) {
  size_t items = 0;
  for (size_t i = 0; i < op->attributes.count; i++) {
    const Attribute *attribute = &op->attributes.at[i];
    if (attribute->type == ATTRIBUTE_STRING || attribute->type == ATTRIBUTE_INTS ||
        attribute->type == ATTRIBUTE_FLOATS || attribute->type == ATTRIBUTE_STRINGS)
      items += attribute->list.count;
  }
  for (size_t i = 0; op->has_known_elements && i < op->node->input_count; i++) {
    int64_t count;
    if (op->inputs[i]->tensor && tensor_count(op->inputs[i]->tensor, &count) &&
        count <= LIMIT_CONSTANT_ELEMENTS)
      items += (size_t)count;
  }
  return items / LIMIT_ITEMS_PER_STEP;
}

// Out of line, so that an echo does not pay for its frame. True if the outcome is unremarkable, and follows
// from the inputs' facts.
__attribute__((noinline)) static bool infer_node(Walker *walker, const Node *node, Arena *scratch) {
  Inference *inference = &walker->inference;
  const Type *bound[LIMIT_TYPE_PARAMETERS];
  Op op = {.inference = inference,
           .scratch = scratch,
           .node = node,
           .schema = node->schema,
           .bound = bound,
           .attributes = {node->attributes, node->attribute_count}};
  size_t faults_before = inference->fault_count;
  if (!gather_operands(walker, &op))
    return false;

  // After an operator that it does not know, onnx.checker reports nothing more in this graph.
  bool is_standard = node->function || (node->schema && node->schema->origin == SCHEMA_STANDARD);
  inference->situation.reference_is_blind |= !is_standard;
  bool is_skipped = node->is_faulty || (inference->is_plain && inference->situation.reference_is_blind);
  if (!is_skipped && (node->function || node->schema) && resolve_attributes(walker, &op)) {
    if (!node->function && (inference->situation.call || inference->situation.is_trial))
      walker_spend(walker, reading_work(&op));
    if (node->function)
      walk_call(walker, &op);
    else
      apply_schema(walker, &op);
  }
  walk_remaining_graphs(walker, node);
  store_outputs(walker, &op);
  bool has_overflowed = algebra_take_overflow(walker_types(walker)->algebra);
  if (has_overflowed)
    fault_give_up(inference, GAVE_UP_EXPRESSION, place_of_node(node));
  return !has_overflowed && !op.has_looked_upstream && !op.has_warned && !op.has_failed &&
         inference->fault_count == faults_before;
}

void walk_node(Walker *walker, const Node *node, Arena *scratch) {
  walker_spend(walker, (size_t)node->input_count + node->output_count + node->attribute_count + 1);
  Echo echo = walker->inference.is_plain ? (Echo){0} : echo_of(node, walker->inference.table->facts);
  if (echoes_have(&walker->echoes, echo)) {
    *fact_of(walker, node_outputs(node)->value) = (Fact){.type = echo.type};
    return;
  }
  if (infer_node(walker, node, scratch) && echo.type &&
      fact_is_just(fact_of(walker, node_outputs(node)->value), echo.type))
    echoes_add(&walker->echoes, echo);
  arena_reset(scratch);
}
