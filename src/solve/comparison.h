// A model at the sizes that an older one served.
#pragma once

#include "solve/analysis.h"

// Other threads may be reading it.
typedef struct {
  const Analysis *analysis;
  Constraints served; // see serving_constraints()
} OlderModel;

typedef struct {
  const Analysis *old;
  Analysis *now;                // with the older model's shapes for its inputs
  Solver solver;                // over the older model's variables
  Dim *old_values, *new_values; // by each one's variable; unknown for one that the older model lacks
  Components served;
  uint32_t *component_of; // by variable: one more than its index in `served`, or 0
  int64_t *usual;         // a point that was served
} SizeComparison;

// False if either model has no size at which it is known to run.
bool comparison_start(SizeComparison *comparison, OlderModel old, Analysis *now);
// The shape that inference gives a value of the one model or of the other, over the older one's variables.
Shape comparison_shape(SizeComparison *comparison, const Value *value, bool is_old);
// Sizes that the older model served and at which the two differ, as "batch=2"; or NULL.
const char *comparison_difference(SizeComparison *comparison, Dim a, Dim b);
bool comparison_is_always(SizeComparison *comparison, Dim dim, int64_t size);
// Reports the first size that the older model served and at which the newer one fails.
void comparison_check_sizes(SizeComparison *comparison, Findings *findings);
