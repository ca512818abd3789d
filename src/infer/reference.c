// The reference pass, which knows no more than onnx.checker does, and so tells which faults that rejects.
#include "infer/inference.h"

typedef struct ReferencePass {
  Inference inference;
  InferSettings settings;
  ValueTable table;
  Findings findings;
} ReferencePass;

const Inference *reference_pass(Inference *inference) {
  if (inference->reference)
    return &inference->reference->inference;
  ReferencePass *pass = inference->reference = ARENA_NEW(inference->arena, ReferencePass, 1);
  if (!pass)
    return NULL;
  pass->findings = findings_new(inference->arena);
  pass->settings = (InferSettings){.find_rules = inference->settings->find_rules,
                                   .rules = inference->settings->rules,
                                   .schemas = inference->settings->schemas};
  pass->inference = (Inference){.model = inference->model,
                                .table = &pass->table,
                                .findings = &pass->findings,
                                .is_reference = true,
                                .settings = &pass->settings};
  walk_model(&pass->inference);
  return &pass->inference;
}

// A warning makes what follows it unknown, which can hide a fault that onnx.checker rejects the model for.
// After an error, what the reference pass finds may only follow from that.
void finish_reference_pass(Inference *inference) {
  const ReferencePass *pass = inference->has_error ? NULL : inference->reference;
  for (size_t i = 0; pass && i < pass->findings.all.count; i++) {
    const Finding *finding = pass->findings.all.at[i];
    if (judge(finding->rule, finding->evidence).severity == ONNXCHECK_ERROR)
      findings_push(inference->findings, finding);
  }
}
