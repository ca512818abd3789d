// Holding the IR version and the imported opsets against a target.
#include <inttypes.h>

#include "ir/place.h"
#include "runtime/audit.h"

static bool takes_ir(Audit *audit, const Target *target, const Refusal *refusal) {
  (void)refusal;
  return !target->newest_ir || audit->candidate.model->ir_version <= target->newest_ir;
}

static void check_ir(Audit *audit) {
  const Model *model = audit->candidate.model;
  Refusal refusal = {.rule = RULE_TARGET_IR_VERSION,
                     .place = place_field(place_of_model(), "ir_version"),
                     .kind = REFUSED_IR,
                     .is_taken_by = takes_ir};
  if (takes_ir(audit, audit->target, &refusal) || !refusal_start(audit, &refusal))
    return;
  int64_t newest = audit->target->newest_ir;
  text_format(&audit->message, "reads IR versions up to %" PRId64 ", but the model has %" PRId64, newest,
              model->ir_version);
  text_format(&audit->help, "set model.ir_version = %" PRId64 ", if the model uses nothing newer", newest);
  refusal_finish(audit, &refusal);
}

bool takes_import(const Target *target, const OpsetImport *import) {
  const OpsetRange *range = target_opsets(target, name_slice(import->domain));
  return !range || import->version < 1 ||
         (import->version >= range->oldest && import->version <= range->newest);
}

static bool takes_refused_import(Audit *audit, const Target *target, const Refusal *refusal) {
  (void)audit;
  return takes_import(target, refusal->import);
}

// `function` is NULL for one of the model's own imports.
static void report_import(Audit *audit, const Function *function, const OpsetImport *import) {
  size_t index = (size_t)(import - (function ? function->opsets.at : audit->candidate.model->opsets.at));
  Place owner = function ? place_of_graph(function->body) : place_of_model();
  Refusal refusal = {.rule = RULE_TARGET_OPSET_VERSION,
                     .place = place_at(place_item(owner, "opset_import", index), import->offset),
                     .kind = REFUSED_IMPORT,
                     .detail = (uint64_t)import->version,
                     .is_taken_by = takes_refused_import,
                     .import = import};
  if (!refusal_start(audit, &refusal))
    return;
  const OpsetRange *range = target_opsets(audit->target, name_slice(import->domain));
  bool is_too_new = import->version > range->newest;
  int64_t limit = is_too_new ? range->newest : range->oldest;
  text_format(&audit->message, "supports '%s' %s opset %" PRId64 ", but %s imports %" PRId64,
              import->domain->length ? import->domain->text : "ai.onnx", is_too_new ? "up to" : "from", limit,
              function ? "a function" : "the model", import->version);
  text_format(&audit->help, "export or convert the model to opset %" PRId64, limit);
  refusal_finish(audit, &refusal);
}

// Of several imports of a domain, runtimes keep the last.
static bool check_imports(Audit *audit, Map *last_imports) {
  const OpsetImports *imports = &audit->candidate.model->opsets;
  for (size_t i = 0; i < imports->count; i++) {
    Slice domain = schema_domain_key(name_slice(imports->at[i].domain));
    void **slot = map_slot(last_imports, domain.data, domain.length);
    if (slot)
      *slot = &imports->at[i];
  }
  bool takes_all = true;
  for (size_t i = 0; i < last_imports->values.count; i++) {
    const OpsetImport *import = last_imports->values.at[i];
    if (import && !takes_import(audit->target, import)) {
      report_import(audit, NULL, import);
      takes_all = false;
    }
  }
  return takes_all;
}

// Runtimes check the imports of every function, called or not.
static void check_functions(Audit *audit) {
  const Model *model = audit->candidate.model;
  const OpsetImport *recent[16] = {0};
  for (size_t i = 0; i < model->functions.count; i++) {
    const Function *function = &model->functions.at[i];

    for (size_t j = 0; j < function->opsets.count; j++) {
      const OpsetImport *import = &function->opsets.at[j],
                        **taken = &recent[import->domain->id % COUNT_OF(recent)];
      if (*taken && (*taken)->domain == import->domain && (*taken)->version == import->version)
        continue;
      if (takes_import(audit->target, import))
        *taken = import;
      else
        report_import(audit, function, import);
    }
  }
}

bool check_versions(Audit *audit, Map *last_imports) {
  check_ir(audit);
  bool takes_all = check_imports(audit, last_imports);
  check_functions(audit);
  return takes_all;
}
