// Whether a runtime will load a model.
#pragma once

#include <jansson.h>

#include "diag/findings.h"
#include "ir/value_table.h"
#include "schema/registry.h"

typedef struct Target Target;

// The built-in targets.
size_t target_builtin_count(void);
const char *target_builtin_name(size_t index);

// A built-in target's name, or the path of a profile. NULL with the cause in `error`.
Target *target_open(const char *name_or_path, Text *error);
void target_free(Target *target);
// Its name, ceilings and how it was verified, for `onnxcheck targets`. NULL when memory runs out.
json_t *target_describe(const Target *target);

// Reports what each target refuses, and revises the earlier findings whose severity depends on the targets.
// Without inference the table is empty, and kernels' types go unchecked.
void targets_check(const Target *const *targets, size_t count, const Model *model, const Schemas *schemas,
                   const ValueTable *table, Findings *findings);
