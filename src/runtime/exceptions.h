// A profile's verdict on a rule is about its usual findings. These are the ones on which runtimes differ from
// that.
#pragma once

#include "runtime/match.h"
#include "runtime/target.h"

// `op` is what the target has of the finding's operator, or NULL.
bool may_be_refused(const Target *target, const TargetOperator *op, const Candidate *candidate,
                    const Finding *finding, Judgement judgement);
bool may_be_overlooked(const Target *target, const TargetOperator *op, const Candidate *candidate,
                       const Finding *finding, RuleId rule);
// Whether it is about members of a ConvTranspose's list that the kernel ignores. The inference of older
// releases of onnx passes over them too.
bool has_members_to_spare(const Finding *finding);

static inline bool is_in_field(Place place, const char *field) {
  return place.steps[0].field && strcmp(place.steps[0].field, field) == 0;
}

static inline bool has_form_at(const TargetOperator *op, int64_t opset) {
  for (size_t i = 0; op && i < op->forms.count; i++)
    if (form_covers(&op->forms.at[i], opset))
      return true;
  return false;
}

// A runtime meets these only when it reads the tensor's elements.
static inline bool is_about_elements(RuleId rule) {
  return rule == RULE_TENSOR_SIZE_MISMATCH || rule == RULE_STRAY_EXTERNAL_DATA ||
         rule == RULE_EXTERNAL_FILE_MISSING || rule == RULE_EXTERNAL_FILE_NOT_REGULAR ||
         rule == RULE_EXTERNAL_FILE_OUTSIDE_FOLDER || rule == RULE_EXTERNAL_FILE_TOO_SHORT ||
         rule == RULE_EXTERNAL_LENGTH_MISMATCH;
}

// Runtimes turn a Constant into an initializer, and take its type from the tensor.
static inline bool is_computed(const Value *value) {
  return value && value->kind == VALUE_NODE_OUTPUT && !node_is_constant(value->producer);
}
