// One pass of one target over a model, shared by the files of this folder.
#pragma once

#include "base/map.h"
#include "runtime/placement.h"
#include "runtime/target.h"

typedef struct {
  const Target *target;
  Candidate candidate;
  Findings *findings;

  Arena arena;
  Optimiser optimiser;
  Inspector inspector;
  Map tolerated;
  uint64_t blamed_elements; // a bit for each Element that a finding has named
  Text message, help;       // of the finding that is being written
} Audit;

// refusal.c

// A refusal's kind is a MismatchKind or one of these.
enum {
  REFUSED_PLUGIN = MISMATCH_NONE + 1,
  REFUSED_LIMIT,
  REFUSED_IR,
  REFUSED_IMPORT,
  REFUSED_ELEMENT,
  REFUSED_BUFFER
};

// What a target refuses at one place.
typedef struct Refusal {
  RuleId rule;
  Place place;
  unsigned kind;
  uint64_t detail; // tells refusals of one kind and operator apart, as the Limit or Element does
  Elimination elimination;
  bool is_unsure;
  const char *places; // what to call them in a count
  // Whether another target takes it. May be NULL.
  bool (*is_taken_by)(Audit *audit, const Target *other, const struct Refusal *refusal);
  // The facts, for the kinds that have them.
  const OpsetImport *import;
  const NodeUse *use;
  Mismatch mismatch;
  int parameter; // whose type no kernel has; -1 if it is the combination that none has
  const Limit *limit;
  Finding *fault; // another pass's finding, which this one restates
} Refusal;

// Returns true if it is the first of its cause. Then write `message`, which follows the target's name, and
// `help`, and call refusal_finish().
bool refusal_start(Audit *audit, Refusal *refusal);
void refusal_finish(Audit *audit, const Refusal *refusal);
bool takes_use(Audit *audit, const Target *other, const Refusal *refusal);

// subject.c

// The key by which baselines know the refusal.
void add_subject(Text *text, const Audit *audit, const Refusal *refusal);
// Parts of that, which a message may borrow.
void add_operator(Text *text, const Node *node);
void add_refused_types(Text *text, const Refusal *refusal);

// versions.c

// Fills the map from each domain to the model's last import of it. False if the target refuses one of those.
bool check_versions(Audit *audit, Map *last_imports);
bool takes_import(const Target *target, const OpsetImport *import);

// mismatch.c

void report_mismatch(Audit *audit, const NodeUse *use, const Obstacle *obstacle);
// Fills in the facts alone.
Refusal refusal_of_mismatch(const NodeUse *use, const Obstacle *obstacle);
// Writes the message and the help.
void describe_mismatch(Audit *audit, const Refusal *refusal, const TargetOperator *op);

// limits.c

void report_limit(Audit *audit, const NodeUse *use, const Limit *limit);
// "with ..." or "where ...".
void add_limit(Text *text, const Limit *limit);
void add_limit_help(Text *text, const Limit *limit);
// Says that the target fails on what another pass has only warned of.
void report_restated(Audit *audit, Refusal refusal, const char *how);

// buffers.c

void check_buffer_reuse(Audit *audit);

// fallback.c

// Start it zeroed, and note each node that the target takes.
typedef struct {
  struct ValueSide *sides; // by value
  VECTOR(struct FallenNode) fallen;
  Map groups;
  DeviceUse use;
} Partition;

void partition_add(Audit *audit, Partition *partition, const NodeUse *use, const Obstacle *off_device);
void partition_add_on_device(Audit *audit, Partition *partition, const Node *node);
void partition_report(Audit *audit, Partition *partition);
