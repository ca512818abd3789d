// The plain pass, which knows no more than onnx.checker does, and so tells which faults that rejects.
#include "infer/walker.h"

typedef struct PlainPass {
  Walker walker;
  ValueTable table;
  Findings findings;
} PlainPass;

static PlainPass *run_pass(const Walker *walker, const InferSettings *settings) {
  static const SeveritySettings defaults;
  PlainPass *pass = ARENA_NEW(walker->arena, PlainPass, 1);
  if (!pass)
    return NULL;
  pass->findings = (Findings){.arena = walker->arena, .settings = &defaults};
  pass->walker = (Walker){.inference = {.model = walker->inference.model,
                                        .table = &pass->table,
                                        .findings = &pass->findings,
                                        .is_plain = true},
                          .schemas = walker->schemas,
                          .code = walker->code,
                          .settings = settings};
  walk_model(&pass->walker);
  return pass;
}

static PlainPass *pass_as_stored(Walker *walker) {
  static const InferSettings none;
  if (!walker->plain_as_stored)
    walker->plain_as_stored = run_pass(walker, &none);
  return walker->plain_as_stored;
}

static PlainPass *pass_as_set(Walker *walker) {
  if (!walker->plain_as_set)
    walker->plain_as_set = run_pass(walker, walker->settings);
  return walker->plain_as_set;
}

// What always runs is held to the sizes that the user has set, as if the inputs declared them. A branch is
// not, since it may be there for other sizes.
const Inference *plain_pass(Inference *inference) {
  Walker *walker = (Walker *)inference;
  bool has_set_sizes =
      walker->settings->sizes.dims.values.count || walker->settings->sizes.shapes.values.count;
  const PlainPass *pass = has_set_sizes && inference->situation.reach == REACH_ALWAYS
                              ? pass_as_set(walker)
                              : pass_as_stored(walker);
  return pass ? &pass->walker.inference : NULL;
}

// Takes over the pass's errors, or only those in `graph` if that is not NULL. False if there are none.
static bool adopt_errors(Findings *findings, const PlainPass *pass, const Graph *graph) {
  bool has_error = false;
  for (size_t i = 0; pass && i < pass->findings.all.count; i++) {
    const Finding *finding = &pass->findings.all.at[i];
    if (finding->severity != SEVERITY_ERROR || (graph && finding->place.graph != graph))
      continue;
    has_error = true;
    findings_add(findings, finding->rule, finding->place, "%s", finding->message);
    if (finding->help)
      findings_help(findings, "%s", finding->help);
  }
  return has_error;
}

static void free_pass(PlainPass *pass) {
  if (!pass)
    return;
  findings_free(&pass->findings);
  value_table_free(&pass->table);
  walker_free(&pass->walker);
}

void finish_plain_passes(Walker *walker) {
  const Inference *inference = &walker->inference;
  // A warning makes what follows it unknown, which can hide a fault that onnx.checker rejects the model for.
  // After an error, even one that the user ignores, what the plain pass finds may only follow from that.
  bool may_hide_errors = (walker->plain_as_stored || walker->plain_as_set) && !inference->has_error;
  if (may_hide_errors && !adopt_errors(inference->findings, pass_as_stored(walker), NULL))
    adopt_errors(inference->findings, walker->plain_as_set, inference->model->graph);
  free_pass(walker->plain_as_stored);
  free_pass(walker->plain_as_set);
}
