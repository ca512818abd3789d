#include "check/opsets.h"

#include <inttypes.h>

// Readers keep a version in 32 bits.
static int32_t opset_of(const OpsetImport *source) {
  uint32_t low_bits = (uint32_t)source->version;
  return source->version > 0 && low_bits <= INT32_MAX ? (int32_t)low_bits : 0;
}

static Import **slot_of(const Checker *checker, const Name *domain) {
  return &checker->imports[domain_key(checker, domain)->id];
}

static void put_in_force(Checker *checker, const OpsetImport *source) {
  Import **slot = slot_of(checker, source->domain);
  if (!*slot)
    *slot = ARENA_NEW(&checker->arena, Import, 1);
  Import *import = *slot;
  if (!import)
    return;
  import->has_empty_spelling |= !source->domain->length;
  if (import->source && opset_of(source) <= import->opset)
    return;
  import->source = source;
  import->opset = opset_of(source);
  const Domain *known = schemas_domain(checker->schemas, name_slice(source->domain));
  import->is_later = known && known->origin == SCHEMA_STANDARD && import->opset > known->newest;

  void **first = pair_slot(&checker->model_opsets, domain_key(checker, source->domain), NULL);
  if (first && !*first)
    *first = import;
  import->model_opset = first ? ((const Import *)*first)->opset : import->opset;
}

Imports imports_enter(Checker *checker, const OpsetImports *sources, Place owner) {
  for (size_t i = 0; i < sources->count; i++)
    put_in_force(checker, &sources->at[i]);
  if (!owner.graph && !sources->count && checker->ir_version < IR_WITH_OPSETS) {
    Import *implied = ARENA_NEW(&checker->arena, Import, 1);
    if (implied)
      *implied = (Import){.opset = 1, .model_opset = 1, .has_empty_spelling = true};
    *slot_of(checker, checker->empty_name) = implied;
  }
  return (Imports){sources, owner};
}

static void check_version(Checker *checker, const Import *import, Place place) {
  Findings *findings = checker->findings;
  const OpsetImport *source = import->source;
  const char *name = domain_text(source->domain);
  const Domain *known = schemas_domain(checker->schemas, name_slice(source->domain));
  if (source->version != import->opset || !import->opset) {
    if (source->has_version)
      findings_add(findings, RULE_INVALID_OPSET_VERSION, place,
                   "domain '%s' is imported at version %" PRId64 ", which no opset can have", name,
                   source->version);
    else
      findings_add(findings, RULE_INVALID_OPSET_VERSION, place, "the import of domain '%s' states no version",
                   name);
    findings_help(findings, "set the version that the nodes were written for; versions count from 1");
    if (import->opset || !import->is_used || !known || known->origin != SCHEMA_STANDARD)
      tolerate(checker);
  } else if (known && known->origin != SCHEMA_CUSTOM && import->opset > known->newest) {
    Recurring fault = {RULE_UNKNOWN_OPSET_VERSION, "imports", .name = domain_key(checker, source->domain)};
    if (report_once(checker, fault, place, "opset %d of domain '%s' is newer than %d, the newest known",
                    import->opset, name, known->newest))
      findings_help(findings, "nodes were checked as of opset %d; import that one, or update onnxcheck",
                    known->newest);
  }
}

// skl2onnx writes these, and every reader takes them to mean the same.
static bool is_mere_repeat(const OpsetImport *a, const OpsetImport *b) {
  return a->domain == b->domain && a->version == b->version;
}

static void report_duplicate(Checker *checker, const OpsetImport *source, const Import *import, Place place) {
  const char *name = domain_text(source->domain);
  if (source->version == import->source->version) {
    findings_add(checker->findings, RULE_DUPLICATE_OPSET_IMPORT, place,
                 "domain '%s' is imported more than once, at version %" PRId64, name, source->version);
    findings_last(checker->findings)->evidence.is_trivial = is_mere_repeat(source, import->source);
    findings_help(checker->findings, "keep one import for each domain");
    return;
  }
  findings_add(checker->findings, RULE_DUPLICATE_OPSET_IMPORT, place,
               "domain '%s' is imported at version %" PRId64 " and at version %" PRId64, name,
               source->version, import->source->version);
  findings_help(checker->findings, "keep one: the specification says that the highest applies, but "
                                   "onnx.checker and ONNX Runtime take the last");
}

// A model must import something, even if no node needs it.
static void check_some_import(Checker *checker) {
  const Model *model = checker->model;
  if (model->opsets.count || checker->ir_version < IR_WITH_OPSETS || !model->graph ||
      model->graph->nodes.count)
    return;
  findings_add(checker->findings, RULE_MISSING_OPSET_IMPORT, place_field(place_of_model(), "opset_import"),
               "the model imports no opset");
  findings_help(checker->findings, "import a version of the default domain");
}

void imports_leave(Checker *checker, const Imports *imports) {
  const OpsetImports *sources = imports->sources;
  for (size_t i = 0; i < sources->count; i++) {
    const OpsetImport *source = &sources->at[i];
    const Import *import = *slot_of(checker, source->domain);
    Place place = place_at(place_item(imports->owner, "opset_import", i), source->offset);
    if (import && import->source == source)
      check_version(checker, import, place);
    else if (import)
      report_duplicate(checker, source, import, place);
  }
  for (size_t i = 0; i < sources->count; i++)
    *slot_of(checker, sources->at[i].domain) = NULL;
  *slot_of(checker, checker->empty_name) = NULL;
  if (!imports->owner.graph)
    check_some_import(checker);
}

static void report_missing(Checker *checker, const Node *node) {
  const Function *function = node->graph->function;
  Recurring fault = {RULE_MISSING_OPSET_IMPORT, "nodes", domain_key(checker, node->domain),
                     .scope = function ? function->body : NULL};
  if (!report_once(checker, fault, place_of_node(node), "%s is in domain '%s', which the %s does not import",
                   node->op_type->text, domain_text(node->domain), function ? "function" : "model"))
    return;
  Suggestion suggestion = suggestion_for(name_slice(node->domain));
  const OpsetImports *sources = graph_opsets(checker->model, node->graph);
  for (size_t i = 0; i < sources->count; i++)
    if (!offer_within_budget(checker, &suggestion, name_slice(sources->at[i].domain)))
      break;
  // Real domains differ by little, as ai.onnx and ai.onnx.ml do.
  if (schemas_domain(checker->schemas, name_slice(node->domain)) ||
      !help_with_suggestion(checker, &suggestion))
    findings_help(checker->findings, "add onnx.helper.make_opsetid('%s', VERSION) to the %s's opset_import",
                  domain_key(checker, node->domain)->text, function ? "function" : "model");
}

static void report_spelling(Checker *checker, const Node *node) {
  Recurring fault = {.rule = RULE_DEFAULT_DOMAIN_SPELLING};
  if (report_once(checker, fault, place_of_node(node),
                  "%s spells the default domain 'ai.onnx', which is valid, but onnx.checker will refuse it",
                  node->domain->length ? "the node" : "the node's opset import"))
    findings_help(checker->findings, "use the empty string, in nodes and in opset_import");
}

const Import *import_for_node(Checker *checker, const Node *node) {
  const Name *domain = domain_key(checker, node->domain);
  Import *import = checker->imports[domain->id];
  if (!import) {
    report_missing(checker, node);
    return NULL;
  }
  if (!domain->length && (node->domain->length || !import->has_empty_spelling))
    report_spelling(checker, node);
  import->is_used = true;
  return import;
}

static const Schema *standard_schema(const Checker *checker, const Node *node, int32_t opset) {
  const Schema *schema =
      schemas_find(checker->schemas, name_slice(node->domain), name_slice(node->op_type), opset);
  return schema && schema->origin == SCHEMA_STANDARD ? schema : NULL;
}

void check_opset_agreement(Checker *checker, const Node *node, const Import *import) {
  if (!node->schema || node->schema->origin != SCHEMA_STANDARD || !import->model_opset)
    return;
  const Schema *outside = standard_schema(checker, node, import->model_opset);
  if (outside == node->schema)
    return;

  Recurring fault = {RULE_FUNCTION_OPSET_MISMATCH, "nodes", domain_key(checker, node->domain),
                     .scope = node->graph};
  if (!report_once(checker, fault, place_of_node(node),
                   "function '%s' imports opset %d of domain '%s', but the model has opset %d, where %s %s",
                   node->graph->function->name->text, import->opset, domain_text(node->domain),
                   import->model_opset, node->op_type->text,
                   outside ? "is another version" : "does not exist"))
    return;
  findings_help(checker->findings, "convert the function and the model to one opset");
  // onnx.checker compares only the nodes of the body itself, and only in an IR version that has functions.
  if (node->graph->role != GRAPH_FUNCTION || checker->ir_version < IR_WITH_FUNCTIONS)
    tolerate(checker);
}
