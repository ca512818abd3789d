// What a target loads, as read from its profile. docs/profiles.md describes the file.
#pragma once

#include "diag/rules.h"
#include "infer/infer.h"
#include "runtime/expression.h"
#include "schema/registry.h"
#include "json/file.h"

// What a target does with a model that has a finding of some rule.
typedef enum { VERDICT_UNSTATED, VERDICT_LOADS, VERDICT_UNSURE, VERDICT_REFUSES } Verdict;

// What an optimiser can take out of a model before kernels are looked for.
typedef enum { PRUNES_CONSTANTS, PRUNES_DEAD_CODE, PRUNES_SHAPE_SOURCES, PRUNES_BRANCHES } Pruning;

// What a profile can say of a runtime by name.
typedef enum {
  // These stand for the predicates in restrictions.json.
  RESTRICTION_POOL_PADS,
  RESTRICTION_AUTO_PAD,
  RESTRICTION_INVERSE_DFT,
  RESTRICTION_EXTERNAL_SHAPES,
  // These are about the graph as a whole: see verdict.c and buffers.c.
  RESTRICTION_REFERENCE_SHAPES,
  RESTRICTION_BUFFER_SYMBOLS,
  RESTRICTION_KERNEL_LIMITS, // and on from here, one for each KernelLimit
  RESTRICTION_NONE = RESTRICTION_KERNEL_LIMITS + KERNEL_LIMIT_COUNT
} Restriction;

typedef ARRAY(const char *) Words;

typedef struct {
  const char *key; // a type parameter's name, or an operand's
  TypeSet allowed;
} TypeLimit;

typedef struct {
  const char *attribute;
  const char *string; // NULL for a number
  double number;
} RefusedValue;

// One way in which a target takes an operator.
typedef struct {
  int64_t since, until; // opsets
  int64_t most_inputs, most_outputs;
  ARRAY(TypeLimit) types;
  Words attributes; // all that it knows; `at` is NULL if it takes any
  Words required;   // attributes that it needs, though the schema does not
  ARRAY(RefusedValue) refused;
} Kernel;

// Where a limit shows.
typedef enum { STAGE_LOAD, STAGE_RUN, STAGE_DEVICE } Stage;

// Nodes that a target does not take, though it has a kernel for their types.
typedef struct {
  const Expression *predicate;
  const char *when;        // its text
  const char *what, *help; // or NULL
  const char *at;          // the attribute or operand to blame, or NULL
  const char *level;       // if the optimiser is to blame, the highest level that avoids it; else NULL
  Stage stage;
  Restriction restriction; // that the target must have
  bool is_unsure;
  bool is_of_fault; // it holds only for nodes that have a tolerated fault
} Limit;

typedef enum { TABLE_OPERATORS, TABLE_LIMITS, TABLE_COUNT } Table;

// An entry of either table.
typedef struct {
  Slice domain, name;
  ARRAY(Kernel) forms; // none if it has no kernel
  ARRAY(Limit) limits;
  bool is_withdrawn; // the entry only hides one of the base profile
} TargetOperator;

typedef ARRAY(TargetOperator) TargetOperators;

typedef struct {
  const char *domain;
  int64_t oldest, newest;
} OpsetRange;

typedef struct Target {
  const struct Target *base;     // has the operators and opsets that this one does not mention
  const struct Target *fallback; // takes the nodes that this one's device does not; or NULL
  // For a release that has no profile, the two on either side. One may be NULL. It is a copy of the first.
  const struct Target *older, *newer;
  const char *name, *description, *release;
  const uint16_t *row; // of a built-in one, whose tables are read entry by entry: see builtin.h
  bool is_builtin, is_verified;
  bool hides_base;   // whose operators are those of the fallback
  int64_t newest_ir; // 0 for any
  uint64_t elements; // a bit for each Element
  unsigned prunings, restrictions;
  Words removable;
  ARRAY(OpsetRange) opsets;
  TargetOperators tables[TABLE_COUNT]; // sorted
  uint8_t verdicts[RULE_COUNT];
  bool is_users_verdict[RULE_COUNT]; // and not a built-in profile's
} Target;

// The entry of this very layer, or NULL. A domain is spelled "" or "ai.onnx" for the default one.
const TargetOperator *target_own_entry(const Target *target, Table table, Slice domain, Slice name);

static inline bool target_has(const Target *target, Restriction restriction) {
  return target->restrictions >> restriction & 1;
}

static inline bool target_prunes(const Target *target, Pruning pruning) {
  return target->prunings >> pruning & 1;
}

// NULL if the target takes any version.
const OpsetRange *target_opsets(const Target *target, Slice domain);
int target_operator_compare(const void *left, const void *right);

bool words_have(Words words, const Name *name);

// Reading. Every function that returns a bool returns false with the cause in the file's error, or when
// memory runs out.

typedef struct {
  JsonFile *file;
  Arena *arena;
  Target *target; // starts as a copy of its base, if it has one
} ProfileReader;

bool profile_read(ProfileReader *reader);
bool profile_read_tables(ProfileReader *reader);
bool profile_read_limits(ProfileReader *reader, const json_t *operators, const json_t *list,
                         TargetOperator *op);
// A misspelt name would silently limit nothing. True if no schema can tell.
bool profile_some_version_has(const ProfileReader *reader, const TargetOperator *op, const char *name,
                              bool (*has)(const Schema *, const char *));
// RESTRICTION_NONE if there is none.
Restriction restriction_named(const char *name);

// Each of these reads the member `key` if it is there.
bool profile_read_count(ProfileReader *reader, const json_t *object, const char *key, int64_t *count);
bool profile_read_words(ProfileReader *reader, const json_t *object, const char *key, Words *words);
