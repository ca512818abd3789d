#include "check/operator.h"

#include "check/function.h"
#include "check/opsets.h"

// ONNX withdrew its experimental operators with this opset.
enum { OPSET_WITHOUT_EXPERIMENTS = 10 };

// Only ONNX may add operators to these.
static bool is_reserved(const Name *domain) {
  return !domain->length || name_is(domain, "ai.onnx.ml") || name_is(domain, "ai.onnx.training");
}

static OperatorStatus status_of(const Checker *checker, const ResolvedOperator *op) {
  const Schema *schema = op->schema;
  OperatorKey key = op->key;
  if (schema && schema->origin != SCHEMA_RUNTIME_ONLY)
    return schema->is_deprecated ? OPERATOR_DEPRECATED : OPERATOR_GOOD;
  if (is_reserved(key.domain)) {
    if (!key.opset)
      return OPERATOR_GOOD; // the fault is the import's
    if (schemas_is_experimental(name_slice(key.domain), name_slice(key.op_type)))
      return OPERATOR_EXPERIMENTAL;
    return schema ? OPERATOR_RUNTIME_ONLY : OPERATOR_UNKNOWN;
  }
  if (op->function)
    return OPERATOR_GOOD;
  return function_named(checker, key.domain, key.op_type, NULL) ? OPERATOR_NO_OVERLOAD : OPERATOR_UNCHECKED;
}

static size_t count_required(const Schema *schema) {
  size_t count = 0;
  for (size_t i = 0; i < schema->attribute_count; i++)
    count += schema->attributes[i].is_required;
  return count;
}

static ResolvedOperator *new_operator(Checker *checker, OperatorKey key) {
  const Schema *schema =
      key.opset ? schemas_find(checker->schemas, name_slice(key.domain), name_slice(key.op_type), key.opset)
                : NULL;
  const Function *function = function_named(checker, key.domain, key.op_type, key.overload);
  // ONNX's own operators cannot be redefined. For any other, the model knows best.
  if (schema && (schema->origin == SCHEMA_STANDARD || is_reserved(key.domain)))
    function = NULL;
  else if (function)
    schema = NULL;

  size_t attribute_count = schema ? schema->attribute_count : 0;
  ResolvedOperator *op = ARENA_NEW(&checker->arena, ResolvedOperator, 1);
  const Name **names = ARENA_NEW(&checker->arena, const Name *, attribute_count);
  if (!op || !names)
    return NULL;
  for (size_t i = 0; i < attribute_count; i++)
    names[i] = names_find(&checker->model->names, slice_of(schema->attributes[i].name));
  *op = (ResolvedOperator){key, schema, function, OPERATOR_GOOD, names, schema ? count_required(schema) : 0};
  op->status = status_of(checker, op);
  return op;
}

const ResolvedOperator *operator_of(Checker *checker, const Node *node) {
  OperatorKey key = {node->op_type, domain_key(checker, node->domain),
                     node->extras ? node->extras->overload : checker->empty_name, node->opset};
  ResolvedOperator **last = &checker->operators[key.op_type->id % RECENT_OPERATORS];
  if (*last && (*last)->key.op_type == key.op_type && (*last)->key.domain == key.domain &&
      (*last)->key.overload == key.overload && (*last)->key.opset == key.opset)
    return *last;
  *last = map_get(&checker->all_operators, &key, sizeof key);
  if (*last)
    return *last;
  *last = new_operator(checker, key);
  // Exporters write a function for each call, and those are filed already.
  void **slot = *last && !(*last)->function ? map_slot(&checker->all_operators, &key, sizeof key) : NULL;
  if (slot)
    *slot = *last;
  return *last;
}

static const Schema *later_version(const Checker *checker, const Node *node) {
  return schemas_next(checker->schemas, name_slice(node->domain), name_slice(node->op_type), node->opset);
}

static bool help_with_later_opset(Checker *checker, const Node *node) {
  const Schema *next = later_version(checker, node);
  if (next)
    findings_help(checker->findings, "%s is in opset %d and later: export or convert the model to that opset",
                  next->name, next->since);
  return next != NULL;
}

static bool is_in_domain(const Schema *schema, const ResolvedOperator *op) {
  return name_is(op->key.domain, schema->domain);
}

static bool help_with_other_domain(Checker *checker, const ResolvedOperator *op) {
  for (size_t i = 0; i < schemas_count(checker->schemas) && spend_on_suggestion(checker); i++) {
    const Schema *schema = schemas_at(checker->schemas, i);
    if (schema->origin != SCHEMA_RUNTIME_ONLY && name_is(op->key.op_type, schema->name) &&
        !is_in_domain(schema, op)) {
      findings_help(checker->findings, "domain '%s' has %s: set the node's domain to that, and import it",
                    *schema->domain ? schema->domain : "ai.onnx", schema->name);
      return true;
    }
  }
  return false;
}

static bool help_with_nearest(Checker *checker, const ResolvedOperator *op) {
  Suggestion suggestion = suggestion_for(name_slice(op->key.op_type));
  bool has_budget = true;
  for (size_t i = 0; has_budget && i < schemas_count(checker->schemas); i++) {
    const Schema *schema = schemas_at(checker->schemas, i);
    has_budget = offer_within_budget(checker, &suggestion,
                                     is_in_domain(schema, op) ? slice_of(schema->name) : (Slice){0});
  }
  const Model *model = checker->model;
  for (size_t i = 0; has_budget && i < model->functions.count; i++) {
    const Function *function = &model->functions.at[i];
    has_budget = offer_within_budget(
        checker, &suggestion, function->domain == op->key.domain ? name_slice(function->name) : (Slice){0});
  }
  return help_with_suggestion(checker, &suggestion);
}

static Recurring fault_of(RuleId rule, const ResolvedOperator *op) {
  return (Recurring){rule, "nodes", op->key.op_type, op->key.domain, NULL};
}

static void report_unknown(Checker *checker, const Node *node, const ResolvedOperator *op) {
  if (!report_once(checker, fault_of(RULE_UNKNOWN_OPERATOR, op), place_of_node(node),
                   "opset %d of domain '%s' has no operator '%s'", node->opset, domain_text(node->domain),
                   node->op_type->text))
    return;
  if (op->function)
    findings_help(checker->findings, "a function cannot add to this domain: move it to a domain of your own");
  else if (!help_with_later_opset(checker, node) && !help_with_other_domain(checker, op) &&
           !help_with_nearest(checker, op))
    findings_help(checker->findings,
                  "a custom operator needs a domain of its own, in the node and in opset_import");
}

static void report_unchecked(Checker *checker, const Node *node, const ResolvedOperator *op) {
  if (report_once(checker, fault_of(RULE_UNCHECKED_OPERATOR, op), place_of_node(node),
                  "operator '%s' of domain '%s' is not known, and went unchecked", node->op_type->text,
                  node->domain->text) &&
      !help_with_later_opset(checker, node) && !help_with_nearest(checker, op))
    findings_help(checker->findings,
                  "describe it in a file for --schemas, and make sure that your runtime has it");
}

static void report_deprecated(Checker *checker, const Node *node, const ResolvedOperator *op) {
  static const struct {
    const char *old, *replacement;
  } successors[] = {{"Scatter", "ScatterElements"},
                    {"TreeEnsembleClassifier", "TreeEnsemble"},
                    {"TreeEnsembleRegressor", "TreeEnsemble"},
                    {"Upsample", "Resize"}};
  if (!report_once(checker, fault_of(RULE_DEPRECATED_OPERATOR, op), place_of_node(node),
                   "%s is deprecated in opset %d of domain '%s'", node->op_type->text, node->opset,
                   domain_text(node->domain)) ||
      help_with_later_opset(checker, node))
    return;
  const char *replacement = "other operators";
  for (size_t i = 0; i < COUNT_OF(successors); i++)
    if (name_is(node->op_type, successors[i].old))
      replacement = successors[i].replacement;
  findings_help(checker->findings, "replace it with %s, or use an opset before %d", replacement,
                op->schema->since);
}

static void report_runtime_only(Checker *checker, const Node *node, const ResolvedOperator *op) {
  if (!report_once(checker, fault_of(RULE_RUNTIME_ONLY_OPERATOR, op), place_of_node(node),
                   "%s is not in opset %d of ONNX; only ONNX Runtime has it in the default domain",
                   node->op_type->text, node->opset))
    return;
  const Schema *next = later_version(checker, node);
  const char *remedy = next ? arena_format(&checker->arena, "move to opset %d", next->since)
                            : "use the model from before its optimiser ran";
  findings_help(checker->findings, "ONNX Runtime accepts it, and --target allows it; for other runtimes, %s",
                remedy ? remedy : "");
}

static void report_experimental(Checker *checker, const Node *node, const ResolvedOperator *op) {
  bool is_withdrawn = node->opset >= OPSET_WITHOUT_EXPERIMENTS;
  Recurring fault = fault_of(is_withdrawn ? RULE_UNKNOWN_OPERATOR : RULE_EXPERIMENTAL_OPERATOR, op);
  if (report_once(checker, fault, place_of_node(node), "%s is an experimental operator, which %s",
                  node->op_type->text, is_withdrawn ? "no opset declares" : "ONNX has since withdrawn"))
    findings_help(checker->findings, "%s",
                  name_is(node->op_type, "ATen")
                      ? "PyTorch writes it for what it cannot export: rewrite that step, or export without "
                        "ATen fallback"
                      : "export the model again, or replace the node with standard operators");
  tolerate_if_unused(checker, NULL);
}

static void report_no_overload(Checker *checker, const Node *node, const ResolvedOperator *op) {
  const Function *other = function_named(checker, op->key.domain, op->key.op_type, NULL);
  if (report_once(checker,
                  (Recurring){RULE_UNKNOWN_OVERLOAD, "calls", other->name, op->key.overload, other->body},
                  place_of_node(node), "function '%s' has no overload '%s', so the call went unchecked",
                  node->op_type->text, op->key.overload->text))
    findings_help(checker->findings, "set the node's overload to one that the model defines, such as '%s'",
                  other->overload->text);
}

void report_operator(Checker *checker, const Node *node, const ResolvedOperator *op) {
  static void (*const reports[])(Checker *, const Node *, const ResolvedOperator *) = {
      [OPERATOR_DEPRECATED] = report_deprecated,     [OPERATOR_RUNTIME_ONLY] = report_runtime_only,
      [OPERATOR_EXPERIMENTAL] = report_experimental, [OPERATOR_UNKNOWN] = report_unknown,
      [OPERATOR_NO_OVERLOAD] = report_no_overload,   [OPERATOR_UNCHECKED] = report_unchecked};
  reports[op->status](checker, node, op);
}
