// The reference pass, which knows no more than onnx.checker does, and so tells which faults that rejects.
#include "infer/inference.h"

typedef struct ReferencePass {
  Inference inference;
  InferSettings settings;
  ValueTable table;
  Findings findings;
} ReferencePass;

static ReferencePass *run_pass(const Inference *inference, GivenSizes sizes) {
  ReferencePass *pass = ARENA_NEW(inference->arena, ReferencePass, 1);
  if (!pass)
    return NULL;
  pass->findings = findings_new(inference->arena);
  pass->settings = *inference->settings;
  pass->settings.sizes = sizes;
  pass->inference = (Inference){.model = inference->model,
                                .table = &pass->table,
                                .findings = &pass->findings,
                                .is_reference = true,
                                .settings = &pass->settings};
  walk_model(&pass->inference);
  return pass;
}

static ReferencePass *pass_as_stored(Inference *inference) {
  if (!inference->reference_as_stored)
    inference->reference_as_stored = run_pass(inference, (GivenSizes){0});
  return inference->reference_as_stored;
}

static ReferencePass *pass_as_set(Inference *inference) {
  if (!inference->reference_as_set)
    inference->reference_as_set = run_pass(inference, inference->settings->sizes);
  return inference->reference_as_set;
}

// What always runs is held to the sizes that the user has set, as if the inputs declared them. A branch is
// not, since it may be there for other sizes.
const Inference *reference_pass(Inference *inference) {
  bool has_set_sizes =
      inference->settings->sizes.dims.values.count || inference->settings->sizes.shapes.values.count;
  const ReferencePass *pass = has_set_sizes && inference->situation.reach == REACH_ALWAYS
                                  ? pass_as_set(inference)
                                  : pass_as_stored(inference);
  return pass ? &pass->inference : NULL;
}

// Takes over the pass's errors, or only those in `graph` if that is not NULL. False if there are none.
static bool adopt_errors(Findings *findings, const ReferencePass *pass, const Graph *graph) {
  bool has_error = false;
  for (size_t i = 0; pass && i < pass->findings.all.count; i++) {
    const Finding *finding = pass->findings.all.at[i];
    if (judge(finding->rule, finding->evidence).severity != ONNXCHECK_ERROR ||
        (graph && finding->place.graph != graph))
      continue;
    has_error = true;
    findings_push(findings, finding);
  }
  return has_error;
}

void finish_reference_passes(Inference *inference) {
  // A warning makes what follows it unknown, which can hide a fault that onnx.checker rejects the model for.
  // After an error, what the reference pass finds may only follow from that.
  bool may_hide_errors =
      (inference->reference_as_stored || inference->reference_as_set) && !inference->has_error;
  if (may_hide_errors && !adopt_errors(inference->findings, pass_as_stored(inference), NULL))
    adopt_errors(inference->findings, inference->reference_as_set, inference->model->graph);
}
