// What a target loads, as read from its profile. docs/targets.md describes the file.
#pragma once

#include "diag/rules.h"
#include "infer/infer.h"
#include "schema/registry.h"
#include "json/file.h"

// What a target does with a model that has a finding of some rule.
typedef enum { VERDICT_UNSTATED, VERDICT_LOADS, VERDICT_UNSURE, VERDICT_REFUSES } Verdict;

// What an optimiser can take out of a model before kernels are looked for.
typedef enum { PRUNES_CONSTANTS, PRUNES_DEAD_CODE, PRUNES_SHAPE_SOURCES, PRUNES_BRANCHES } Pruning;

// Demands of a runtime that no table of types and values can state: see restrictions.c.
typedef enum {
  RESTRICTION_POOL_PADS,
  RESTRICTION_AUTO_PAD,
  RESTRICTION_INVERSE_DFT,
  RESTRICTION_EXTERNAL_SHAPES,
  RESTRICTION_KERNEL_LIMITS // and on from here, one for each KernelLimit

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

typedef struct {
  Slice domain, name;
  ARRAY(Kernel) forms; // none if it has no kernel
  bool is_withdrawn;   // the entry only hides one of the base profile
} TargetOperator;

typedef struct {
  const char *domain;
  int64_t oldest, newest;
} OpsetRange;

typedef struct Target {
  const struct Target *base; // has the operators and opsets that this one does not mention
  const char *name, *description, *release;
  bool is_builtin, is_verified;
  int64_t newest_ir; // 0 for any
  uint64_t elements; // a bit for each Element
  unsigned prunings, restrictions;
  Words removable;
  ARRAY(OpsetRange) opsets;
  ARRAY(TargetOperator) operators; // sorted
  uint8_t verdicts[RULE_COUNT];
} Target;

// A domain is spelled "" or "ai.onnx" for the default one. NULL if the target lacks the operator.
const TargetOperator *target_operator(const Target *target, Slice domain, Slice name);

static inline const TargetOperator *target_operator_of(const Target *target, const Node *node) {
  return target_operator(target, name_slice(node->domain), name_slice(node->op_type));
}

static inline bool target_prunes(const Target *target, Pruning pruning) {
  return target->prunings >> pruning & 1;
}

// NULL if the target takes any version.
const OpsetRange *target_opsets(const Target *target, Slice domain);
int target_operator_compare(const void *left, const void *right);

bool words_have(Words words, const Name *name);
// The type parameter that a TypeLimit's key stands for, or -1.
int schema_parameter_for(const Schema *schema, const char *key);
// The name of the first operand that has the parameter.
const char *schema_operand_with(const Schema *schema, int parameter);

// Reading. Every function that returns a bool returns false with the cause in the file's error, or when
// memory runs out.

typedef struct {
  JsonFile *file;
  Arena *arena;
  Target *target; // starts as a copy of its base, if it has one
} ProfileReader;

bool profile_read(ProfileReader *reader);
bool profile_read_operators(ProfileReader *reader, json_t *domains);

// Each of these reads the member `key` if it is there.
bool profile_read_count(ProfileReader *reader, const json_t *object, const char *key, int64_t *count);
bool profile_read_words(ProfileReader *reader, const json_t *object, const char *key, Words *words);
