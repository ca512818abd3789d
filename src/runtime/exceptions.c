#include "runtime/exceptions.h"

// A model that imports something gets the runtime's other domains too, at their newest opsets.
static bool is_import_supplied(const Target *target, const TargetOperator *op, const Model *model,
                               const Node *node) {
  if (!node || node->graph->function || !model->opsets.count)
    return false;
  if (domain_is_default(node->domain) && node->attribute_count)
    return false; // they went unchecked, and may be those of an older opset
  const OpsetRange *range = target_opsets(target, name_slice(node->domain));
  return range && has_form_at(op, range->newest);
}

// How many members the list has; -1 if the node has none of that name.
static int64_t list_length(const Node *node, const char *name) {
  const Attribute *list = node_attribute(node, name);
  return list && list->type == ATTRIBUTE_INTS ? (int64_t)list->list.count : -1;
}

// A convolution's spatial axes, as far as the model states them; else negative.
static int64_t count_axes(const Node *node) {
  for (size_t i = 0; i < 2 && i < node->input_count; i++) {
    const Value *value = node_inputs(node)[i].value;
    const DeclaredType *type = value && value->declaration ? value->declaration->type : NULL;
    if (value && value->kind == VALUE_INITIALIZER)
      return (int64_t)value->initializer->rank - 2;
    if (type && type->has_shape && value->kind == VALUE_INPUT)
      return (int64_t)type->dims.count - 2;
  }
  return list_length(node, "kernel_shape");
}

bool has_members_to_spare(const Finding *finding) {
  const Node *node = finding->place.node;
  const char *list = finding->subject.name;
  if (finding->rule != RULE_INVALID_ATTRIBUTE_VALUE || !node || !list ||
      !name_is(node->op_type, "ConvTranspose"))
    return false;
  int64_t axes = count_axes(node), spare = axes > 0 ? list_length(node, list) - axes : 0;
  if (strcmp(list, "output_shape") == 0)
    return spare == 2; // the batch and the channels
  return spare > 0 &&
         (!strcmp(list, "dilations") || !strcmp(list, "output_padding") || !strcmp(list, "strides"));
}

// The output of a node that a finding is about, or NULL.
static const Value *output_at(Place place) {
  return place.node && is_in_field(place, "output") ? node_outputs(place.node)[place.steps[0].index].value
                                                    : NULL;
}

// Whether it is declared as an output of the model, and no node reads it.
static bool is_final(const Value *value) {
  return value && value->graph->role == GRAPH_MAIN && value->use_count == 1 &&
         declaration_is_among(value->graph->outputs.at, value->graph->outputs.count, value->declaration);
}

bool may_be_refused(const Target *target, const TargetOperator *op, const Candidate *candidate,
                    const Finding *finding, Judgement judgement) {
  Place place = finding->place;
  bool is_error = judgement.severity == ONNXCHECK_ERROR;
  if (finding->rule == RULE_MISSING_OPSET_IMPORT && is_error)
    return !is_import_supplied(target, op, candidate->model, place.node);
  if (!place.graph)
    return false;
  switch (finding->rule) {
  case RULE_UNSORTED_NODES:
    return place.graph->role != GRAPH_MAIN;
  case RULE_MISSING_NAME:
    return is_error && (place.graph->role != GRAPH_MAIN || place.node || place.steps[0].field);
  case RULE_INVALID_ATTRIBUTE_VALUE:
    return is_error && !has_members_to_spare(finding);
  case RULE_DECLARED_SHAPE_MISMATCH:
    if (is_error)
      return !is_final(output_at(place));
    // A runtime infers the shapes of its own operators, of which onnx.checker knows nothing.
    return target->verdicts[RULE_DECLARED_SHAPE_MISMATCH] == VERDICT_REFUSES && place.node &&
           place.node->schema && place.node->schema->origin != SCHEMA_STANDARD;
  case RULE_MISSING_TYPE:
    return !is_in_field(place, "output");
  case RULE_GRAPH_WITHOUT_OUTPUTS:
    return !place.graph->inputs.count; // the optimiser may leave nothing of it
  default:
    return false;
  }
}

// Runtimes hold inputs to the schema's type constraints. Inference demands more, under the same rules.
static bool breaks_type_constraints(const Node *node, const ValueTable *table) {
  const Type *bound[LIMIT_TYPE_PARAMETERS] = {0};
  for (size_t i = 0; i < node->input_count; i++) {
    const OperandSchema *formal = schema_operand(&node->schema->inputs, i);
    const Type *type = value_type(table, node_inputs(node)[i].value);
    if (!formal || !type || formal->is_heterogeneous)
      continue;
    const TypeParameter *parameter = &node->schema->types[formal->type];
    if (!type_set_allows(parameter->allowed, type) ||
        (parameter->name && types_conflict(bound[formal->type], type)))
      return true;
    bound[formal->type] = type;
  }
  return false;
}

static bool is_variadic_at(Place place) {
  const Schema *schema = place.node->schema;
  const OperandSchema *formal = schema_operand(
      is_in_field(place, "input") ? &schema->inputs : &schema->outputs, (size_t)place.steps[0].index);
  return !formal || formal->option == OPERAND_VARIADIC;
}

// A caller may leave out a subgraph's inputs that have initializers.
static bool has_subgraph_defaults(const Node *node) {
  for (size_t i = 0; i < node->attribute_count; i++)
    for (size_t j = 0; j < attribute_graph_count(&node->attributes[i]); j++) {
      const Graph *graph = node->attributes[i].graphs.at[j];
      for (size_t k = 0; k < graph->inputs.count; k++)
        if (graph->inputs.at[k].value && graph->inputs.at[k].value->has_default)
          return true;
    }
  return false;
}

// Whether the target has the operator only as ONNX does, from a later opset than the node's.
static bool comes_later(const TargetOperator *op, const Schemas *schemas, const Node *node) {
  for (size_t i = 0; i < op->forms.count; i++)
    if (op->forms.at[i].since > 0 && form_covers(&op->forms.at[i], node->opset))
      return false;
  return schemas_next(schemas, name_slice(node->domain), name_slice(node->op_type), node->opset) != NULL;
}

// A runtime prefers its own kernel to the model's function of the same name.
static bool is_inlined(const Target *target, Catalog *catalog, const Function *function) {
  return !catalog_operator(catalog, target, &(Node){.op_type = function->name, .domain = function->domain});
}

bool may_be_overlooked(const Target *target, const TargetOperator *op, const Candidate *candidate,
                       const Finding *finding, RuleId rule) {
  const Node *node = finding->place.node;
  const Schema *schema = node ? node->schema : NULL;
  const Function *function = finding->place.graph ? finding->place.graph->function : NULL;
  // Only a function that is called is looked at, and then at the model's opsets.
  if (function &&
      (!finding->evidence.is_unavoidable || op || !is_inlined(target, candidate->catalog, function)))
    return true;
  if (is_about_elements(rule))
    return false;
  switch (rule) {
  case RULE_VENDOR_SCHEMA_MISMATCH:
    return false;
  case RULE_DUPLICATE_DEFINITION:
    return !node; // the last of two initializers wins
  case RULE_UNKNOWN_OPERATOR:
    return !node || node->function || (op && !comes_later(op, candidate->schemas, node));
  case RULE_DEPRECATED_OPERATOR:
    return !node || !op || !op->forms.count || has_form_at(op, node->opset);
  case RULE_MISSING_IR_VERSION:
    return candidate->model->has_ir_version;
  case RULE_DECLARED_TYPE_MISMATCH:
    if (node)
      return !is_computed(output_at(finding->place));
    // A Loop sets the types of its body's first two inputs itself.
    return !finding->place.graph || finding->place.graph->role != GRAPH_SUBGRAPH ||
           !is_in_field(finding->place, "input") ||
           (name_is(finding->place.graph->parent->op_type, "Loop") && finding->place.steps[0].index < 2);
  case RULE_DECLARED_SHAPE_MISMATCH:
    if (!is_computed(output_at(finding->place)))
      return true;
    break;
  case RULE_SUBGRAPH_SIGNATURE:
    if (!schema || node->graph->role != GRAPH_MAIN || has_subgraph_defaults(node))
      return true;
    break;
  case RULE_DUPLICATE_ATTRIBUTE:
    if (!schema)
      return true;
    break;
  case RULE_TYPE_NOT_ALLOWED:
  case RULE_TYPE_MISMATCH:
    if (!schema || node->graph->role != GRAPH_MAIN || !breaks_type_constraints(node, candidate->table))
      return true;
    break;
  case RULE_EMPTY_OPERAND:
    if (!schema || is_variadic_at(finding->place))
      return true;
    break;
  default:
    break;
  }
  // A runtime has its own schemas for a vendor's operators, and turns a Constant into an initializer.
  return schema && (schema->origin != SCHEMA_STANDARD || name_is(node->op_type, "Constant"));
}
