// One pass of one target over a model, shared by the files of this folder.
#pragma once

#include "base/map.h"
#include "runtime/elimination.h"
#include "runtime/match.h"
#include "runtime/target.h"

typedef struct {
  Catalog *catalog;
  const Target *target;
  Candidate candidate;
  Findings *findings;

  Arena arena;
  Optimiser optimiser;
  Map folds;                // from a FoldKey to the finding that stands for all its places
  uint64_t blamed_elements; // a bit for each Element that a finding has named
  Text message, help;       // of the finding that is being written
} Audit;

// audit.c

void audit_model(Catalog *catalog, const Target *target, Candidate candidate, Findings *findings);

// refusal.c

// A FoldKey's cause is a MismatchKind or one of these.
enum { CAUSE_RESTRICTION = MISMATCH_NONE + 1, CAUSE_IR, CAUSE_OPSET, CAUSE_ELEMENT };

// Findings with equal keys are folded into one, with a count.
typedef struct {
  const Name *op_type, *domain;
  uint64_t detail;
  uint32_t cause;
  uint16_t elimination, is_unsure;
} FoldKey;

typedef struct {
  RuleId rule;
  Place place;
  FoldKey key;
  const char *places; // what the count counts
} Refusal;

// Returns true if it is the first of its kind. Then complete `message`, which starts with the target's name,
// write `help`, and call refusal_finish().
bool refusal_start(Audit *audit, const Refusal *refusal);
void refusal_finish(Audit *audit, const Refusal *refusal);
// Adds the counts to the messages.
void refusals_settle(Audit *audit);
// Adds to the help the oldest later release for which `works` holds, if there is one.
void help_with_release(Audit *audit, bool (*works)(const Target *target, const void *context),
                       const void *context);

// mismatch.c

void report_mismatch(Audit *audit, const NodeUse *use, const TargetOperator *op, Mismatch mismatch);

// restrictions.c

// A bit for each Restriction of the target that concerns the operator.
unsigned restrictions_on(const Target *target, const Schema *schema);
void check_restrictions(Audit *audit, const Node *node, unsigned restrictions);
