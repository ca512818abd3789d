// One node, apart from its values and what its attributes hold.
#include "check/operator.h"

#include "check/function.h"
#include "check/opsets.h"

bool check_attribute_form(Checker *checker, const Attribute *attribute, Place place) {
  if (attribute_is_well_formed(attribute))
    return true;
  Findings *findings = checker->findings;
  if (!attribute->name->length) {
    findings_add(findings, RULE_MALFORMED_ATTRIBUTE, place, "an attribute has no name");
  } else if (!attribute->has_type) {
    findings_add(findings, RULE_MALFORMED_ATTRIBUTE, place, "attribute '%s' states no type",
                 attribute->name->text);
  } else {
    AttributeType stray = ATTRIBUTE_FLOAT;
    while (stray == attribute->type || !(attribute->fields >> stray & 1))
      stray++;
    findings_add(findings, RULE_MALFORMED_ATTRIBUTE, place,
                 "attribute '%s' states type %s, but holds a value of type %s", attribute->name->text,
                 attribute_type_name(attribute->type), attribute_type_name(stray));
  }
  findings_help(findings,
                "set its name, its type and that type's field alone, as onnx.helper.make_attribute does");
  return false;
}

// False if nothing can give the attribute a value.
static bool check_reference(Checker *checker, const Node *node, const Attribute *attribute) {
  Findings *findings = checker->findings;
  const Function *function = node->graph->function;
  const char *name = attribute->name->text, *reference = attribute->reference->text;
  if (attribute->fields && (function || node->graph->parent)) {
    findings_add(findings, RULE_MALFORMED_ATTRIBUTE, place_of_attribute(node, attribute),
                 "attribute '%s' both refers to '%s' and holds a value", name, reference);
    findings_help(findings, "remove the value; a default belongs in the function's attribute_proto");
    if (!node->graph->parent)
      tolerate(checker);
  } else if (!function) {
    findings_add(findings, RULE_REFERENCE_OUTSIDE_FUNCTION, place_of_attribute(node, attribute),
                 "attribute '%s' refers to '%s', but the node is in no function", name, reference);
    findings_help(findings, "replace ref_attr_name with the value; this is often left over from inlining");
  } else if (!function_parameter(checker, function, attribute->reference)) {
    findings_add(findings, RULE_UNDECLARED_FUNCTION_ATTRIBUTE, place_of_attribute(node, attribute),
                 "attribute '%s' refers to '%s', which function '%s' does not declare", name, reference,
                 function->name->text);
    help_with_parameter(checker, function, attribute->reference);
  }
  return function != NULL;
}

// What holds for the attributes of any node.
static bool check_attributes(Checker *checker, const Node *node) {
  bool is_sound = true;
  marks_start_list(&checker->marks, node->attribute_count);
  for (size_t i = 0; i < node->attribute_count; i++) {
    const Attribute *attribute = &node->attributes[i];
    if (!attribute_is_well_formed(attribute)) {
      is_sound = check_attribute_form(checker, attribute, place_of_attribute(node, attribute));
    } else if (marks_repeat(&checker->marks, attribute->name, i)) {
      findings_add(checker->findings, RULE_DUPLICATE_ATTRIBUTE, place_of_attribute(node, attribute),
                   "attribute '%s' is given more than once", attribute->name->text);
      findings_help(checker->findings, "keep either this one or attribute[%zu]",
                    marks_position(&checker->marks, attribute->name));
      is_sound = false;
    } else if (attribute->reference) {
      is_sound &= check_reference(checker, node, attribute);
    }
  }
  return is_sound;
}

static void report_no_outputs(Checker *checker, const Node *node) {
  findings_add(checker->findings, RULE_WRONG_OUTPUT_COUNT, place_of_node(node), "%s has no outputs%s",
               node->op_type->text, node->input_count ? "" : " and no inputs");
  findings_help(checker->findings, "name its outputs, or remove the node");
  if (node->input_count)
    tolerate(checker);
}

// A runtime supplies the import of its own domain, so the node must be checked all the same. 0 if it has
// several.
static int32_t only_opset(const Checker *checker, const Name *domain) {
  const Domain *known = schemas_domain(checker->schemas, name_slice(domain));
  return known && known->origin != SCHEMA_STANDARD && known->origin != SCHEMA_CUSTOM && known->newest == 1;
}

static const ResolvedOperator *bind_operator(Checker *checker, Node *node) {
  if (!node->op_type->length) {
    findings_add(checker->findings, RULE_UNKNOWN_OPERATOR, place_of_node(node), "the node has no op_type");
    findings_help(checker->findings, "name the operator that it runs, or remove the node");
    return NULL;
  }
  const Import *import = import_for_node(checker, node);
  node->opset = import ? import->opset : only_opset(checker, node->domain);
  node->is_later = import && import->is_later;
  const ResolvedOperator *op = operator_of(checker, node);
  if (!op)
    return NULL;
  node->schema = op->schema;
  node->function = op->function;
  if (op->function)
    (void)VECTOR_PUSH(&checker->arena, checker->calls, node);
  if (import && op->status != OPERATOR_GOOD)
    report_operator(checker, node, op);
  if (import && import->model_opset != import->opset)
    check_opset_agreement(checker, node, import);
  return op;
}

void check_node(Checker *checker, Node *node) {
  const ResolvedOperator *op = bind_operator(checker, node);
  node->is_faulty = node->attribute_count && !check_attributes(checker, node);
  if (node->schema)
    node->is_faulty |= !check_signature(checker, node, op);
  else if (op && !node->output_count && !node->function)
    report_no_outputs(checker, node);
  if (node->extras) {
    checker->has_devices |= node->extras->devices.count != 0;
    if (node->extras->notes)
      check_notes(checker, node->extras->notes, place_of_node(node));
  }
}
