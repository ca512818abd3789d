// How severe a finding is: a pure function of its rule and the evidence. tests/unit/judge.c has the table.
#pragma once

#include <stdint.h>

#include "diag/rules.h"

// Whether a run comes to the place, from the surest on.
typedef enum {
  REACH_ALWAYS,
  REACH_MAYBE,  // a branch, or a loop's body
  REACH_UNUSED, // a function that nothing calls, a tensor that nothing reads, a training graph
  REACH_NEVER   // a branch that a constant rules out
} Reach;

// What a piece of knowledge rests on, beyond the model's inputs and constants.
enum {
  ASSUMES_DECLARED = 1, // a declared size that inference could not confirm
  ASSUMES_DEFAULT = 2,  // the default of a graph input, which a caller can override
};
typedef uint8_t Assumptions;

// Zeroed, it leaves the finding with its rule's severity.
typedef struct {
  uint8_t reach; // Reach
  Assumptions assumptions;
  bool is_inferred;     // inference found it, so a lesser fault goes under a rule of its own
  bool is_rejected;     // onnx.checker is known to report it
  bool is_tolerated;    // runtimes put up with it
  bool is_symbolic;     // it is a fault only if each symbol stands for one size
  bool is_uncertain;    // the target that refuses it may never come to it
  bool is_refused;      // by one of the chosen targets
  bool is_accepted;     // by all of them
  bool may_be_new;      // a later release of ONNX than the known one may allow it
  bool is_announced;    // it is known to
  bool stops_inference; // onnx's, which runtimes use, fails on a later node for it
  bool is_unavoidable;  // it is in a tensor that the outputs need, or a function that the main graph calls
  bool is_trivial;      // this case of a warning can do no harm, so it is a note
} Evidence;

// What must hold for a fault to show.
typedef enum {
  PROVISO_NONE,
  PROVISO_RUNS,
  PROVISO_CALLED,
  PROVISO_DECLARED,
  PROVISO_DEFAULT,
  PROVISO_UNCHANGED
} Proviso;
// What the chosen targets have made of it.
typedef enum { RULING_NONE, RULING_RAISED, RULING_LOWERED, RULING_OVERLOOKED } Ruling;

typedef struct {
  RuleId rule;
  onnxcheck_severity severity; // ONNXCHECK_OFF if there is nothing to report
  Proviso proviso;
  Ruling ruling;
} Judgement;

// Whether it is about something that a new version of an operator may change.
bool rule_may_change(RuleId rule);
Judgement judge(RuleId rule, Evidence evidence);
