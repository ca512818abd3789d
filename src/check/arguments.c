// What each call passes, against what the function declares and its body needs.
#include "check/function.h"
#include "check/operator.h"

// What a function's body cannot do without. Its subgraphs may never run, so they demand nothing.
typedef struct {
  bool *inputs;      // by position
  size_t last_input; // 1 + the position of the last one that is needed, or 0
  Parameter *parameters;
} Needs;

static void need_input(Needs *needs, const Value *value) {
  if (!value || value->kind != VALUE_INPUT)
    return;
  needs->inputs[value->position] = true;
  if (value->position >= needs->last_input)
    needs->last_input = value->position + 1;
}

static void need_parameter(Needs *needs, Parameter *parameter, AttributeType type, bool is_required) {
  if (!parameter || !type)
    return;
  if (!parameter->needed_type)
    parameter->needed_type = type;
  const Attribute *fallback = parameter->default_value;
  if (parameter->must_be_passed || (fallback ? fallback->type == type : !is_required))
    return;
  parameter->must_be_passed = true;
  parameter->next_needed = needs->parameters;
  needs->parameters = parameter;
}

static void learn_from_operator(Checker *checker, Needs *needs, const Node *node) {
  for (size_t i = 0; i < node->input_count; i++) {
    const OperandSchema *formal = schema_operand(&node->schema->inputs, i);
    if (formal && formal->option == OPERAND_SINGLE)
      need_input(needs, node_inputs(node)[i].value);
  }
  for (size_t i = 0; i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    const AttributeSchema *formal =
        attribute->reference ? schema_attribute(node->schema, name_slice(attribute->name)) : NULL;
    if (formal)
      need_parameter(needs, function_parameter(checker, node->graph->function, attribute->reference),
                     formal->type, formal->is_required);
  }
}

static void learn_from_call(Checker *checker, Needs *needs, const Node *call, const Needs *callee) {
  for (size_t i = 0; i < call->input_count && i < callee->last_input; i++)
    if (callee->inputs[i])
      need_input(needs, node_inputs(call)[i].value);
  for (size_t i = 0; i < call->attribute_count; i++) {
    const Attribute *attribute = &call->attributes[i];
    const Parameter *passed =
        attribute->reference ? function_parameter(checker, call->function, attribute->name) : NULL;
    if (passed)
      need_parameter(needs, function_parameter(checker, call->graph->function, attribute->reference),
                     passed->needed_type, passed->must_be_passed);
  }
}

static void learn_needs(Checker *checker, Needs *all, const Graph *body) {
  Needs *needs = &all[body->position];
  needs->inputs = ARENA_NEW(&checker->arena, bool, body->inputs.count);
  for (size_t i = 0; needs->inputs && i < body->nodes.count; i++) {
    const Node *node = &body->nodes.at[i];
    if (node->schema && !node->is_faulty)
      learn_from_operator(checker, needs, node);
    else if (node->function)
      learn_from_call(checker, needs, node, &all[node->function->body->position]);
  }
}

// Only a call that can be reached keeps the model from running.
static void finish_fault(Checker *checker, Node *call) {
  tolerate_if_unused(checker, NULL);
  call->is_faulty = true;
}

static void check_inputs(Checker *checker, Node *call, const Needs *needs) {
  Findings *findings = checker->findings;
  const Graph *body = call->function->body;
  const char *name = call->function->name->text;
  if (call->input_count > body->inputs.count) {
    findings_add(findings, RULE_CALL_MISMATCH, place_of_input(call, body->inputs.count),
                 "the call passes %u input%s, but function '%s' takes %zu", call->input_count,
                 PLURAL(call->input_count), name, body->inputs.count);
    findings_help(findings, "remove the extra inputs, or add them to the function");
    finish_fault(checker, call);
    return;
  }
  size_t missing = needs->last_input > call->input_count ? needs->last_input : 0;
  for (size_t i = call->input_count; i--;)
    if (needs->inputs[i] && !node_inputs(call)[i].name->length)
      missing = i + 1;
  if (!missing)
    return;
  findings_add(findings, RULE_CALL_MISMATCH, place_of_node(call),
               "the call leaves out input %zu ('%s'), which function '%s' cannot do without", missing - 1,
               body->inputs.at[missing - 1].name->text, name);
  findings_help(findings, "pass it; an input can be left out only if the body uses it as an optional one");
  finish_fault(checker, call);
}

static void check_outputs(Checker *checker, Node *call) {
  size_t count = call->function->body->outputs.count;
  if (call->output_count == count && (count || call->input_count))
    return;
  findings_add(checker->findings, RULE_CALL_MISMATCH, place_of_node(call),
               "the call has %u output%s, %s function '%s' gives %zu", call->output_count,
               PLURAL(call->output_count), call->output_count == count ? "no inputs, and" : "but",
               call->function->name->text, count);
  findings_help(checker->findings, "list one name for each output of the function");
  call->is_faulty = true;
  // onnx.checker refuses a node with no operands wherever it is.
  if (call->output_count || call->input_count)
    tolerate_if_unused(checker, NULL);
}

static void check_attribute(Checker *checker, Node *call, const Attribute *attribute) {
  Findings *findings = checker->findings;
  const Function *function = call->function;
  const Parameter *parameter = function_parameter(checker, function, attribute->name);
  if (!parameter) {
    if (report_once(
            checker,
            (Recurring){RULE_UNDECLARED_FUNCTION_ATTRIBUTE, "calls", attribute->name, function->name, NULL},
            place_of_attribute(call, attribute),
            "the call passes attribute '%s', which function '%s' does not declare", attribute->name->text,
            function->name->text))
      help_with_parameter(checker, function, attribute->name);
  } else if (parameter->needed_type && attribute->type != parameter->needed_type && !attribute->reference) {
    findings_add(findings, RULE_CALL_MISMATCH, place_of_attribute(call, attribute),
                 "attribute '%s' has type %s, but function '%s' uses it as type %s", attribute->name->text,
                 attribute_type_name(attribute->type), function->name->text,
                 attribute_type_name(parameter->needed_type));
    findings_help(findings, "store the value with that type");
    finish_fault(checker, call);
  }
}

static void check_attributes(Checker *checker, Node *call, const Needs *needs) {
  marks_start_list(&checker->marks, call->attribute_count);
  for (size_t i = 0; i < call->attribute_count; i++) {
    const Attribute *attribute = &call->attributes[i];
    if (!marks_repeat(&checker->marks, attribute->name, i) && attribute_is_well_formed(attribute))
      check_attribute(checker, call, attribute);
  }
  const Parameter *missing = needs->parameters;
  while (missing && marks_has(&checker->marks, missing->name))
    missing = missing->next_needed;
  if (!missing)
    return;
  findings_add(checker->findings, RULE_CALL_MISMATCH, place_of_node(call),
               "the call leaves out attribute '%s', which function '%s' needs, of type %s",
               missing->name->text, call->function->name->text, attribute_type_name(missing->needed_type));
  findings_help(checker->findings, "pass it, or give the function a default of that type");
  finish_fault(checker, call);
}

void check_arguments(Checker *checker, const uint32_t *order) {
  const Model *model = checker->model;
  Needs *all = ARENA_NEW(&checker->arena, Needs, model->functions.count);
  for (size_t i = 0; all && i < model->functions.count; i++)
    learn_needs(checker, all, model->functions.at[order[i]].body);
  for (size_t i = 0; all && !checker->heap->exhausted && i < checker->calls.count; i++) {
    Node *call = checker->calls.at[i];
    const Needs *needs = &all[call->function->body->position];
    check_inputs(checker, call, needs);
    check_outputs(checker, call);
    check_attributes(checker, call, needs);
  }
}
