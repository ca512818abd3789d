// Inferring one node.
#include "infer/memo.h"
#include "ir/place.h"
#include "schema/shape_inputs.h"

static bool gather_operands(Inference *inference, Op *op) {
  const Node *node = op->node;
  Fact **inputs = op->inputs = arena_allocate_items(op->scratch, node->input_count, sizeof(Fact *));
  op->outputs = ARENA_NEW(op->scratch, Fact, node->output_count);
  if (!inputs || !op->outputs)
    return false;

  for (size_t i = 0; i < node->input_count; i++) {
    const Operand *input = &node_inputs(node)[i];
    inputs[i] = input->value && !input->value->is_redefined ? fact_of(inference, input->value)
                : input->name->length                       ? &inference->unknown
                                                            : &inference->absent;
    op->assumptions |= inputs[i]->assumptions;
    op->has_known_elements |= inputs[i]->contents || inputs[i]->tensor;
    op->follows_conflict |= inputs[i]->follows_conflict;
    op->has_extents |= inputs[i]->extents != NULL;
  }

  return true;
}

static const OperatorRules *rules_of(const InferSettings *settings, const Schema *schema) {
  OperatorRules *rules = &settings->rules[schema->id];
  if (!rules->is_looked_up)
    *rules = settings->find_rules(schema);
  return rules;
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

static void apply_rule(Op *op, OperatorRule rule) {
  if (op->schema->origin == SCHEMA_CUSTOM)
    copy_named_shapes(op);
  if (rule)
    rule(op);
  op_finish_outputs(op);
}

// onnx.checker knows the elements of a Constant alone, and infers no shape for some operators.
static void apply_as_reference(Inference *inference, Op *op, OperatorRule rule) {
  apply_rule(op, op->schema->lacks_inference ? NULL : rule);
  for (size_t i = 0; i < op->node->output_count; i++) {
    Fact *output = &op->outputs[i];
    if (op->reference_skips_shapes)
      output->type = type_with_shape(inference_types(inference), output->type, shape_unknown());
    if (!op_is(op, "Constant"))
      *output = (Fact){.type = output->type};
  }
}

// A model that keeps every tensor outside has many such inputs, so only the first is named.
static void warn_of_external_shapes(Inference *inference, const Op *op) {
  for (size_t i = 0; i < op->node->input_count && !inference->has_seen_external_shape; i++) {
    if (!op->inputs[i]->tensor || !is_external_shape_input(op->node, i))
      continue;
    inference->has_seen_external_shape = !inference->situation.is_trial;
    Fault fault = {RULE_REFERENCE_REFUSES, place_of_input(op->node, i), REJECTED, 0,
                   node_inputs(op->node)[i].name->text};
    if (fault_report(inference, fault, "%s takes sizes or axes from '%s', which is kept in external data",
                     op_name(op), node_inputs(op->node)[i].name->text))
      findings_help(inference->findings,
                    "that is valid, but onnx.checker's full check cannot read it; keep small tensors inside "
                    "the model, as onnx.save does with size_threshold=1024");
  }
}

static bool has_every_element(const Contents *contents) {
  for (size_t i = 0; contents && !contents->are_reals && i < contents->count; i++)
    if (!dim_is_known(contents->elements[i].integer))
      return false;
  return contents != NULL;
}

// Floats have a range only where they come from integers, from a few known values or from a Range.
static bool may_have_extents(const Op *op) {
  const Fact *output = op->node->output_count ? &op->outputs[op->node->output_count - 1] : NULL;
  return output && !output->tensor && !has_every_element(output->contents) &&
         (op->has_extents || element_is_integer(type_element(output->type)) ||
          (op->has_known_elements && (may_have_elements(op) || op_is(op, "Range"))));
}

static void report_overflow(Inference *inference, const Node *node) {
  if (algebra_take_overflow(inference_types(inference)->algebra))
    fault_give_up(inference, GAVE_UP_EXPRESSION, place_of_node(node));
}

// What it reads has no bearing on the outputs.
static void count_work(Op *op, const OperatorRules *rules) {
  Assumptions assumptions = op->assumptions;
  Algebra *algebra = inference_types(op->inference)->algebra;
  report_overflow(op->inference, op->node);
  if (rules->work && !op->has_failed)
    rules->work(op);
  else if (op->schema->origin == SCHEMA_CUSTOM)
    op_leave_uncounted(op);
  (void)algebra_take_overflow(algebra);
  op->assumptions = assumptions;
}

static void apply_schema(Inference *inference, Op *op) {
  if (!op_check_signature(op))
    return;
  if (op->has_known_elements)
    warn_of_external_shapes(inference, op);
  const OperatorRules *rules = rules_of(inference->settings, op->schema);
  op->attributes_stand_alone = rules->attributes_stand_alone;
  if (inference->is_reference) {
    apply_as_reference(inference, op, rules->shapes);
    return;
  }
  apply_rule(op, rules->shapes);
  Assumptions shape_assumptions = op->assumptions;
  if (rules->elements && !op->has_failed && op->has_known_elements && may_have_elements(op))
    rules->elements(op);
  if (!op->has_failed && may_have_extents(op))
    (rules->extents ? rules->extents : op_lose_extents)(op);
  if (!rules->shapes || op->schema->origin == SCHEMA_CUSTOM)
    leave_gap(inference, op->node, GAP_OPERATOR);
  if (inference->meter)
    count_work(op, rules);

  for (size_t i = 0; i < op->node->output_count; i++) {
    op->outputs[i].assumptions = shape_assumptions;
    op->outputs[i].element_assumptions |= op->assumptions;
  }
}

static void apply_or_recall(Inference *inference, Op *op) {
  MemoQuery query;
  if (memo_recall(op, &query))
    return;
  apply_schema(inference, op);
  report_overflow(inference, op->node);
  memo_store(op, &query);
}

// The graphs of a faulty or unknown node still have faults of their own.
static void walk_remaining_graphs(Inference *inference, const Node *node) {
  for (size_t i = 0; i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    for (size_t j = 0; j < attribute_graph_count(attribute); j++) {
      const Graph *graph = attribute->graphs.at[j];
      inference_spend(inference, 1);
      if (!inference->was_run[graph->index] && !inference->is_reference)
        walk_nested_graph(inference, graph, (GraphRun){.reach = REACH_MAYBE}, 0);
      inference->was_run[graph->index] = false;
    }
  }
}

static void store_outputs(Inference *inference, const Op *op) {
  const Node *node = op->node;
  // A function serves many calls, so what it declares can only be advice.
  Breach breach = node->graph->role == GRAPH_FUNCTION ? TOLERATED : REJECTED;
  for (size_t i = 0; i < node->output_count; i++) {
    const Value *value = node_outputs(node)[i].value;
    if (!value)
      continue;
    Fact *fact = fact_of(inference, value);
    *fact = op->has_failed ? inference->unknown : op->outputs[i];
    fact->follows_conflict = op->follows_conflict;
    if (value->declaration && !value->is_redefined)
      apply_declaration(inference, node->graph, value->declaration, fact, place_of_output(node, i), breach);
  }
}

// What a rule may read of long attributes and constants, in steps. It counts only where it can be repeated.
static size_t reading_work(const Op *op) {
  size_t items = 0;
  for (size_t i = 0; i < op->attributes.count; i++) {
    const Attribute *attribute = &op->attributes.at[i];
    if (attribute_is_list(attribute))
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

static void infer_node(Inference *inference, const Node *node, Arena *scratch) {
  const Type *bound[LIMIT_TYPE_PARAMETERS];
  Op op = {.inference = inference,
           .scratch = scratch,
           .node = node,
           .schema = node->schema,
           .bound = bound,

           .attributes = {node->attributes, node->attribute_count}};
  if (!gather_operands(inference, &op))
    return;

  // After an operator that it does not know, onnx.checker reports nothing more in this graph.
  bool is_standard = node->function || (node->schema && node->schema->origin == SCHEMA_STANDARD);
  inference->situation.reference_is_silent |= !is_standard;
  bool is_skipped = node->is_faulty || (inference->is_reference && inference->situation.reference_is_silent);
  bool is_understood = !is_skipped && (node->function || node->schema) && resolve_attributes(inference, &op);
  if (is_understood) {
    if (!node->function && (inference->situation.call || inference->situation.is_trial))
      inference_spend(inference, reading_work(&op));
    if (node->function)
      walk_call(inference, &op);
    else
      apply_or_recall(inference, &op);
  } else {
    leave_gap(inference, node, GAP_OPERATOR);
  }
  note_unknown_shapes(&op);
  walk_remaining_graphs(inference, node);
  store_outputs(inference, &op);
  report_overflow(inference, node);
  if (inference->meter)
    meter_node(&op, is_understood);
}

void walk_node(Inference *inference, const Node *node, Arena *scratch) {
  inference_spend(inference, (size_t)node->input_count + node->output_count + node->attribute_count + 1);
  infer_node(inference, node, scratch);
  arena_reset(scratch);
}
