// A model's costs at the sizes that it accepts.
#pragma once

#include "solve/analysis.h"

// In the solver's algebra, and without the variables that follow from others. NULL if nothing was counted, or
// when memory runs out.
const GraphCost *solved_cost(Analysis *analysis);
// Sizes that people use, where the model accepts them, as a box of one point. NULL when memory runs out.
const Bounds *typical_sizes(Solution *solution);
// Sets the sizes of the variables that the amount has, and leaves the others. Start with free_point().
void take_sizes_of(const Solver *solver, Amount amount, const Bounds *from, int64_t *point);

typedef struct {
  int64_t value;  // the greatest above the limit that was found; or 0
  int64_t *point; // where: see point_text()
  size_t endless; // a variable of the amount that has no greatest size, and was held at its least; or
                  // NO_VARIABLE
  bool is_cut;    // the search gave up
} Excess;

// Looks through the ranges that are set, and the other sizes that the model accepts.
Excess find_excess(Analysis *analysis, Amount amount, int64_t limit);
