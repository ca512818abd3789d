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
  uint64_t blamed_elements; // a bit for each Element that a finding has named
  Text message, help;       // of the finding that is being written
} Audit;

// refusal.c

// A refusal's kind is a MismatchKind or one of these.
enum { REFUSED_PLUGIN = MISMATCH_NONE + 1, REFUSED_RESTRICTION, REFUSED_IR, REFUSED_IMPORT, REFUSED_ELEMENT };

// What a target refuses at one place.
typedef struct {
  RuleId rule;
  Place place;
  unsigned kind;
  uint64_t detail; // tells refusals of one kind and operator apart, as the Restriction or Element does
  Elimination elimination;
  bool is_unsure;
  const char *places; // what to call them in a count
  // The facts, for the kinds that have them.
  const OpsetImport *import;
  const NodeUse *use;
  Mismatch mismatch;
  int parameter;     // whose type no kernel has; -1 if it is the combination that none has
  int64_t pad, size; // of a pool's window
} Refusal;

// Returns true if it is the first of its cause. Then write `message`, which follows the target's name, and
// `help`, and call refusal_finish().
bool refusal_start(Audit *audit, const Refusal *refusal);
void refusal_finish(Audit *audit, const Refusal *refusal);
// Adds to the help the oldest later release for which `works` holds, if there is one.
void help_with_release(Audit *audit, bool (*works)(const Target *target, const void *context),
                       const void *context);

// subject.c

// The key by which baselines know the refusal.
void add_subject(Text *text, const Audit *audit, const Refusal *refusal);
// Parts of that, which a message may borrow.
void add_operator(Text *text, const Node *node);
void add_refused_types(Text *text, const Refusal *refusal);

// mismatch.c

void report_mismatch(Audit *audit, const NodeUse *use, const TargetOperator *op, Mismatch mismatch);

// restrictions.c

// A bit for each Restriction of the target that concerns the operator.
unsigned restrictions_on(const Target *target, const Schema *schema);
void check_restrictions(Audit *audit, const Node *node, unsigned restrictions);
