// What a target does with a model that has one of the other passes' findings.
#include "runtime/target.h"

#include "runtime/match.h"
#include "schema/announced.h"

static bool is_in_field(Place place, const char *field) {
  return place.steps[0].field && strcmp(place.steps[0].field, field) == 0;
}

// The attribute that a finding is about, or NULL.
static const Attribute *attribute_at(Place place) {
  size_t index = (size_t)place.steps[0].index;
  return is_in_field(place, "attribute") && index < place.node->attribute_count
             ? &place.node->attributes[index]
             : NULL;
}

static Verdict verdict_on_vendor_mismatch(const TargetOperator *op, Place place) {
  const Node *node = place.node;
  if (!op || !op->forms.count)
    return VERDICT_LOADS; // the whole operator has a finding of its own
  const Attribute *attribute = attribute_at(place);
  if (!attribute && node->input_count <= node->schema->inputs.most &&
      node->output_count <= node->schema->outputs.most)
    return VERDICT_UNSURE; // it is about a type
  for (size_t i = 0; i < op->forms.count; i++) {
    const Kernel *form = &op->forms.at[i];
    if (attribute ? form_knows_attribute(form, attribute)
                  : node->input_count <= form->most_inputs && node->output_count <= form->most_outputs)
      return VERDICT_LOADS;
  }
  // A reference comes to nothing only if the function's callers leave it unset.
  return attribute && attribute->reference ? VERDICT_UNSURE : VERDICT_REFUSES;
}

static bool has_form_at(const TargetOperator *op, int64_t opset) {
  for (size_t i = 0; op && i < op->forms.count; i++)
    if (form_covers(&op->forms.at[i], opset))
      return true;
  return false;
}

// A runtime meets these only when it reads the tensor's elements.
static bool is_about_elements(RuleId rule) {
  return rule == RULE_TENSOR_SIZE_MISMATCH || rule == RULE_STRAY_EXTERNAL_DATA ||
         rule == RULE_EXTERNAL_FILE_MISSING || rule == RULE_EXTERNAL_FILE_NOT_REGULAR ||
         rule == RULE_EXTERNAL_FILE_OUTSIDE_FOLDER || rule == RULE_EXTERNAL_FILE_TOO_SHORT ||
         rule == RULE_EXTERNAL_LENGTH_MISMATCH;
}

// Runtimes turn a Constant into an initializer, and take its type from the tensor.
static bool is_computed(const Value *value) {
  return value && value->kind == VALUE_NODE_OUTPUT && !node_is_constant(value->producer);
}

// Whether it is about a tensor of no element type, in the declaration that a runtime goes by.
static bool declares_no_element(Place place) {
  const Graph *graph = place.graph;
  if (!graph || graph->function || place.node)
    return false;
  size_t index = (size_t)place.steps[0].index;
  const Declaration *declaration = is_in_field(place, "input")        ? &graph->inputs.at[index]
                                   : is_in_field(place, "output")     ? &graph->outputs.at[index]
                                   : is_in_field(place, "value_info") ? &graph->value_infos.at[index]
                                                                      : NULL;
  const Value *value = declaration ? declaration->value : NULL;
  return value && value->declaration == declaration && value->graph == graph &&
         (is_computed(value) || (value->kind == VALUE_INPUT && !value->has_default)) && declaration->type &&
         declaration->type->kind == KIND_TENSOR && !declaration->type->element;
}

static Verdict stated_verdict(const Target *target, const TargetOperator *op, const Finding *finding,
                              Judgement judgement) {
  if (finding->rule == RULE_RUNTIME_ONLY_OPERATOR)
    // The audit says how sure a refusal is.
    return has_form_at(op, finding->place.node->opset) ? VERDICT_LOADS : VERDICT_UNSURE;
  if (judgement.rule == RULE_VENDOR_SCHEMA_MISMATCH)
    return verdict_on_vendor_mismatch(op, finding->place);
  if (finding->evidence.stops_inference && target_has(target, RESTRICTION_REFERENCE_SHAPES))
    return finding->place.graph->role == GRAPH_MAIN ? VERDICT_REFUSES : VERDICT_UNSURE;
  Verdict verdict = target->verdicts[judgement.rule];
  bool is_error = judgement.severity == ONNXCHECK_ERROR;
  // onnx's check of a node, which is also what refuses a repeated attribute, wants its subgraphs sorted.
  if (judgement.rule == RULE_UNSORTED_NODES && finding->place.graph->role == GRAPH_SUBGRAPH &&
      is_in_field(finding->place, "input") && target->verdicts[RULE_DUPLICATE_ATTRIBUTE] == VERDICT_REFUSES)
    return VERDICT_REFUSES;
  if (verdict == VERDICT_REFUSES && judgement.rule == RULE_INVALID_TYPE)
    return declares_no_element(finding->place) ? VERDICT_REFUSES : VERDICT_UNSURE;
  if (verdict == VERDICT_REFUSES && is_about_elements(judgement.rule) && !finding->evidence.is_unavoidable) {
    // Some releases measure even the tensors that they drop, and read their entries.
    bool may_be_seen =
        judgement.rule == RULE_TENSOR_SIZE_MISMATCH || judgement.rule == RULE_STRAY_EXTERNAL_DATA;
    return is_error || may_be_seen ? VERDICT_UNSURE : VERDICT_LOADS;
  }
  // A pass lowers a finding where the fault may be harmless, so what holds for the rule does not hold there.
  bool is_too_new = finding->evidence.is_announced && target->newest_ir && target->newest_ir < ANNOUNCED_IR;
  if (verdict == VERDICT_REFUSES && !is_error && !is_too_new &&
      rule_get(judgement.rule)->severity == ONNXCHECK_ERROR)
    return VERDICT_UNSURE;
  return verdict ? verdict : is_error ? VERDICT_UNSURE : VERDICT_LOADS;
}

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
  for (size_t i = 0; i < node->attribute_count; i++)
    if (name_is(node->attributes[i].name, name) && node->attributes[i].type == ATTRIBUTE_INTS)
      return node->attributes[i].list.count;
  return -1;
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

// Whether it is about members of a ConvTranspose's list that the kernel ignores. The inference of older
// releases of onnx passes over them too.
static bool has_members_to_spare(const Finding *finding) {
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

// Whether it is an output of the model that no node reads.
static bool is_final(const Value *value) {
  if (!value || value->graph->role != GRAPH_MAIN || value->use_count != 1)
    return false;
  for (size_t i = 0; i < value->graph->outputs.count; i++)
    if (value->graph->outputs.at[i].value == value)
      return true;
  return false;
}

// A verdict on a rule is about its usual findings. Whether a runtime may refuse this one all the same.
static bool may_be_refused(const Target *target, const TargetOperator *op, const Candidate *candidate,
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

// Whether a runtime may overlook this one all the same.
static bool may_be_overlooked(const Target *target, const TargetOperator *op, const Candidate *candidate,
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
    return !op || !op->forms.count || has_form_at(op, node->opset);
  case RULE_MISSING_IR_VERSION:
    return candidate->model->has_ir_version;
  case RULE_DECLARED_TYPE_MISMATCH:
    if (node)
      return !is_computed(output_at(finding->place));
    // A Loop sets the types of its body's first two inputs itself.
    return finding->place.graph->role != GRAPH_SUBGRAPH || !is_in_field(finding->place, "input") ||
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

Verdict verdict_on(const Target *target, const Candidate *candidate, const Finding *finding) {
  if (finding->stopped || (finding->place.graph && !graph_is_loaded(finding->place.graph)))
    return VERDICT_LOADS;
  Judgement judgement = judge(finding->rule, finding->evidence);
  const Node *node = finding->place.node;
  const TargetOperator *op = node ? catalog_operator(candidate->catalog, target, node) : NULL;
  Verdict verdict = stated_verdict(target, op, finding, judgement);
  bool is_unusual =
      (verdict == VERDICT_LOADS && may_be_refused(target, op, candidate, finding, judgement)) ||
      (verdict == VERDICT_REFUSES && may_be_overlooked(target, op, candidate, finding, judgement.rule));
  return is_unusual ? VERDICT_UNSURE : verdict;
}

Verdict verdict_on_run(const Target *target, const Finding *finding) {
  bool is_error = judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR;
  if (finding->stopped && !target_has(target, RESTRICTION_KERNEL_LIMITS + finding->kernel_limit))
    return VERDICT_LOADS;
  if (finding->stopped)
    return is_error ? VERDICT_REFUSES : VERDICT_UNSURE;
  if (target->verdicts[finding->rule] == VERDICT_LOADS && has_members_to_spare(finding))
    return VERDICT_LOADS;
  // What onnx.checker rejects may still run: a wrong declaration, or a branch that is never taken.
  Evidence evidence = finding->evidence;
  evidence.is_rejected = false;
  bool is_fatal = is_error && evidence.is_inferred && finding->rule != RULE_DECLARED_TYPE_MISMATCH &&
                  judge(finding->rule, evidence).severity == ONNXCHECK_ERROR;
  return is_fatal ? VERDICT_REFUSES : VERDICT_LOADS;
}
