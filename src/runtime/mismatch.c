// The words for a node that fits none of a target's forms.
#include <inttypes.h>

#include "ir/place.h"
#include "runtime/audit.h"

// The opset nearest to the node's at which the target takes its types; 0 if there is none.
static int64_t nearest_working_opset(const Audit *audit, const NodeUse *use, const TargetOperator *op) {
  const OpsetRange *range = target_opsets(audit->target, op->domain);
  int64_t newer = 0, older = 0;
  for (size_t i = 0; i < op->forms.count; i++) {
    Kernel form = op->forms.at[i];
    NodeUse moved = *use;
    moved.opset = use->opset < form.since ? form.since : form.until;
    bool is_in_range = !range || (moved.opset >= range->oldest && moved.opset <= range->newest);
    if (!is_in_range || use_match(&moved, &(TargetOperator){.forms = {&form, 1}}).kind != MISMATCH_NONE)
      continue;
    if (moved.opset > use->opset && (!newer || moved.opset < newer))
      newer = moved.opset;
    if (moved.opset < use->opset && moved.opset > older)
      older = moved.opset;
  }
  return newer ? newer : older;
}

// What the forms in force allow for a type parameter.
static TypeSet types_in_force(const NodeUse *use, const TargetOperator *op, int parameter) {
  TypeSet all = {0};
  for (size_t i = 0; i < op->forms.count; i++) {
    if (!form_covers(&op->forms.at[i], use->opset))
      continue;
    TypeSet set = form_types(&op->forms.at[i], use->node->schema, parameter);
    for (TypeForm wrapping = 0; wrapping < FORM_COUNT; wrapping++)
      all.elements[wrapping] |= set.elements[wrapping];
  }
  return all;
}

// The type parameter whose type no form has; -1 if it is the combination that none has.
static int blamed_parameter(const NodeUse *use, const TargetOperator *op) {
  for (int i = 0; i < use->node->schema->type_count; i++) {
    TypeSet set = types_in_force(use, op, i);
    if (!type_set_allows(&set, use->types[i]))
      return i;
  }
  return -1;
}

// The first form that takes the node's first known type shows what goes with that.
static void help_with_combination(Text *help, const NodeUse *use, const TargetOperator *op) {
  const Schema *schema = use->node->schema;
  for (size_t i = 0; i < op->forms.count; i++) {
    const Kernel *form = &op->forms.at[i];
    int mismatches = 0, last = 0;
    for (int parameter = 0; form_covers(form, use->opset) && parameter < schema->type_count; parameter++) {
      TypeSet set = form_types(form, schema, parameter);
      if (!type_set_allows(&set, use->types[parameter])) {
        mismatches++;
        last = parameter;
      }
    }
    if (mismatches == 1) {
      TypeSet set = form_types(form, schema, last);
      text_format(help, "make %s ", schema_operand_with(schema, last));
      type_set_add_text(help, &set);
      return;
    }
  }
  text_add(help, "use other types");
}

static void describe_types(Audit *audit, const Refusal *refusal, const TargetOperator *op) {
  text_add(&audit->message, " with ");
  add_refused_types(&audit->message, refusal);
  if (refusal->parameter < 0) {
    help_with_combination(&audit->help, refusal->use, op);
    return;
  }
  TypeSet set = types_in_force(refusal->use, op, refusal->parameter);
  text_format(&audit->help, "make %s ", schema_operand_with(refusal->use->node->schema, refusal->parameter));
  type_set_add_text(&audit->help, &set);
}

// Tells the node's types apart as far as the message does, and marks their elements as blamed.
static uint64_t blame_types(Audit *audit, const NodeUse *use, int blamed) {
  uint64_t detail = 0;
  for (int i = 0; i < use->node->schema->type_count; i++) {
    const Type *type = blamed < 0 || i == blamed ? use->types[i] : NULL;
    Element element = type_element(type_innermost(type));
    audit->blamed_elements |= UINT64_C(1) << element;
    detail = detail * 509 + (type ? type->kind * (uint64_t)ELEMENT_COUNT + element : 0);
  }
  return detail;
}

static void describe_absence(Audit *audit, const Refusal *refusal, const TargetOperator *op) {
  const NodeUse *use = refusal->use;
  MismatchKind kind = refusal->mismatch.kind;
  const Node *node = use->node;
  text_add(&audit->message, kind == MISMATCH_NO_OPERATOR ? "has no operator " : "has no kernel for ");
  add_operator(&audit->message, node);
  if (kind == MISMATCH_TYPES && node->schema)
    describe_types(audit, refusal, op);
  else if (node->schema || domain_is_default(node->domain))
    text_add(&audit->help, "replace the node with other operators");
  else
    text_add(&audit->help,
             "if a plug-in provides it, describe it in a file for --schemas; else replace the node");
  if (kind == MISMATCH_OPSET)
    text_format(&audit->message, " at opset %" PRId64, use->opset);
  int64_t opset = op && use->opset ? nearest_working_opset(audit, use, op) : 0;
  if (opset && kind == MISMATCH_OPSET)
    text_clear(&audit->help);
  if (opset)
    text_format(&audit->help, "%sexport or convert the model to opset %" PRId64,
                kind == MISMATCH_OPSET ? "" : "; or ", opset);
}

static void describe_count(Audit *audit, const Node *node, const char *side, size_t count, int64_t most) {
  text_format(&audit->message, "takes at most %" PRId64 " %s%s for ", most, side, PLURAL(most));
  add_operator(&audit->message, node);
  text_format(&audit->message, ", not %zu", count);
  text_format(&audit->help, "remove the extra %ss, even empty ones", side);
}

static void describe_attribute(Audit *audit, const Node *node, Mismatch mismatch) {
  const char *name = mismatch.attribute->name->text;
  if (!mismatch.value)
    text_format(&audit->message, "does not know attribute '%s' of ", name);
  else if (mismatch.value->string)
    text_format(&audit->message, "does not support %s=\"%s\" on ", name, mismatch.value->string);
  else
    text_format(&audit->message, "does not support %s=%g on ", name, mismatch.value->number);
  add_operator(&audit->message, node);
  text_format(&audit->help, mismatch.value ? "rewrite the node for another '%s'" : "do without '%s'", name);
}

static void describe_missing_attribute(Audit *audit, const Node *node, const char *name) {
  text_format(&audit->message, "needs attribute '%s' on ", name);
  add_operator(&audit->message, node);
  text_format(&audit->help, "set '%s', even to its default", name);
}

void describe_mismatch(Audit *audit, const Refusal *refusal, const TargetOperator *op) {
  const Node *node = refusal->place.node;
  Mismatch mismatch = refusal->mismatch;
  if (mismatch.kind == MISMATCH_INPUT_COUNT)
    describe_count(audit, node, "input", node->input_count, mismatch.form->most_inputs);
  else if (mismatch.kind == MISMATCH_OUTPUT_COUNT)
    describe_count(audit, node, "output", node->output_count, mismatch.form->most_outputs);
  else if (mismatch.missing)
    describe_missing_attribute(audit, node, mismatch.missing);
  else if (mismatch.attribute)
    describe_attribute(audit, node, mismatch);
  else
    describe_absence(audit, refusal, op);
}

// What tells two mismatches of one kind and operator apart.
static uint64_t detail_of(Audit *audit, const NodeUse *use, Mismatch mismatch, int parameter) {
  if (mismatch.value)
    return (uintptr_t)mismatch.value;
  if (mismatch.attribute)
    return mismatch.attribute->name->id;
  if (mismatch.kind == MISMATCH_TYPES && use->node->schema)
    return blame_types(audit, use, parameter);
  switch (mismatch.kind) {
  case MISMATCH_OPSET:
    return (uint64_t)use->opset;
  case MISMATCH_INPUT_COUNT:
    return use->node->input_count;
  case MISMATCH_OUTPUT_COUNT:
    return use->node->output_count;
  default:
    return (uintptr_t)mismatch.missing;
  }
}

// These attributes choose the types inside a function operator's body, and profiles describe their defaults.
static bool has_unusual_precision(const Node *node) {
  const Attribute *stash = node_attribute(node, "stash_type");
  return node->schema && node->schema->has_function_body &&
         ((stash && stash->integer != ELEMENT_FLOAT) || node_attribute(node, "softmax_precision"));
}

Refusal refusal_of_mismatch(const NodeUse *use, const Obstacle *obstacle) {
  Mismatch mismatch = obstacle->mismatch;
  const Node *node = use->node;
  return (Refusal){
      .place = mismatch.attribute ? place_of_attribute(node, mismatch.attribute) : place_of_node(node),
      .kind = mismatch.kind,
      .places = "nodes",
      .use = use,
      .mismatch = mismatch,
      .parameter =
          mismatch.kind == MISMATCH_TYPES && node->schema ? blamed_parameter(use, obstacle->op) : -1};
}

void report_mismatch(Audit *audit, const NodeUse *use, const Obstacle *obstacle) {
  static const struct {
    RuleId rule;
    bool precedes_optimiser; // the runtime checks its schemas first
  } kinds[MISMATCH_NONE] = {
      [MISMATCH_NO_OPERATOR] = {RULE_TARGET_MISSING_OPERATOR, true},
      [MISMATCH_NO_KERNEL] = {RULE_TARGET_MISSING_OPERATOR, false},
      [MISMATCH_OPSET] = {RULE_TARGET_MISSING_KERNEL, false},
      [MISMATCH_INPUT_COUNT] = {RULE_TARGET_UNSUPPORTED_NODE, true},
      [MISMATCH_OUTPUT_COUNT] = {RULE_TARGET_UNSUPPORTED_NODE, true},
      [MISMATCH_ATTRIBUTE] = {RULE_TARGET_UNSUPPORTED_NODE, true},
      [MISMATCH_MISSING_ATTRIBUTE] = {RULE_TARGET_UNSUPPORTED_NODE, true},
      [MISMATCH_TYPES] = {RULE_TARGET_MISSING_KERNEL, false},
      [MISMATCH_VALUE] = {RULE_TARGET_UNSUPPORTED_NODE, false},
  };
  const Node *node = use->node;
  const TargetOperator *op = obstacle->op;
  Mismatch mismatch = obstacle->mismatch;
  Elimination elimination = elimination_of_node(&audit->optimiser, node);
  // A target that folds nodes without having their kernels may not look at their schemas either.
  bool checks_schemas_first = !target_prunes(audit->target, PRUNES_CONSTANTS);
  if (kinds[mismatch.kind].precedes_optimiser && checks_schemas_first && !node->graph->function)
    elimination = ELIMINATION_NONE;
  bool needs_plugin = !op && node->schema && node->schema->origin == SCHEMA_CUSTOM;
  Refusal refusal = refusal_of_mismatch(use, obstacle);
  refusal.rule = needs_plugin ? RULE_TARGET_NEEDS_PLUGIN : kinds[mismatch.kind].rule;
  refusal.kind = needs_plugin ? REFUSED_PLUGIN : mismatch.kind;
  refusal.detail = detail_of(audit, use, mismatch, refusal.parameter);
  refusal.elimination = needs_plugin ? ELIMINATION_NONE : elimination;
  refusal.is_unsure = mismatch.kind == MISMATCH_TYPES && has_unusual_precision(node);
  refusal.is_taken_by = takes_use;
  if (!refusal_start(audit, &refusal))
    return;
  if (needs_plugin) {
    text_add(&audit->message, "needs a plug-in for ");
    add_operator(&audit->message, node);
    text_add(&audit->help,
             "register the operator's library before you load the model, or add the operator to a "
             "profile that extends this target");
  } else {
    describe_mismatch(audit, &refusal, op);
  }
  refusal_finish(audit, &refusal);
}
