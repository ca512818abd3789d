// Which sizes meet a model's requirements.
#pragma once

#include "diag/findings.h"
#include "infer/infer.h"
#include "solve/solver.h"

typedef struct {
  Solver solver;
  Constraints constraints; // together, they say exactly what the requirements do
  Bounds *bounds;          // by variable: the least and the greatest size that its own constraints allow
  System usual;            // implies the constraints, and may leave out odd sizes
  const int64_t *point;    // that meets it, though some node may fail at every size; or NULL
  Answer answer;           // whether any sizes meet them
  Constraint culprit;      // if none do
  Gap gap;
} Solution;

// solution.c

// `solution` starts zeroed. The table may rest on the bounds of an `earlier` one, or that is NULL.
void solve(Solution *solution, const ValueTable *table, const Solution *earlier, Arena *arena);
// For formulas. A size that is pinned keeps its name in them, and so gets no bounds.
Bounds solution_loose_bounds(const Solution *solution, size_t variable);

// tidy.c

// Shortens the formulas of the shapes by what the solution proves.
void tidy_shapes(Solution *solution, ValueTable *table, size_t value_count);

// pins.c

// Constraints that leave a variable one size, or those near it.
Constraints find_pins(Solution *solution);
// Whether sizes that the model accepts make the claim's size larger than it is declared.
bool claim_is_outgrown(Solution *solution, const ValueTable *table, Claim claim);

// serving.c

// The rule that a person would write in a serving configuration. It implies the constraints.
typedef struct {
  SizePattern *patterns; // by variable, for those that follow from no others
  const Node **causes;   // by variable: a node that needs its pattern, or NULL
  Constraints rest;      // what no pattern says
  bool has_example;      // which is the solver's point
} ServingRule;

ServingRule serving_rule(Solution *solution);
// Sets the solver's point. The variables that have a pattern get `least` or more.
bool serving_example(Solution *solution, const ServingRule *rule, int64_t least);
// What it says of the variables that follow from no others.
Constraints serving_constraints(Solution *solution, const ServingRule *rule);
