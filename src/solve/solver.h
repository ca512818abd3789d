// Reasoning about predicates over the variables: searching for sizes that meet them, and taking equations
// out.
#pragma once

#include "base/map.h"
#include "ir/requirement.h"

// A variable that can be this large has no upper bound.
enum { ENDLESS_SIZE = ALGEBRA_LARGEST_SIZE / 2 };

typedef enum { ANSWER_NONE, ANSWER_FOUND, ANSWER_UNDECIDED } Answer;

// Its arrays are by variable. It has an algebra of its own, in which nothing is assumed and names are
// identifiers.
typedef struct {
  Arena *arena;
  Algebra *algebra;
  const Requirements *requirements;
  size_t count;
  const char **names;
  Dim *symbols;
  Bounds *box;                // where searches look. Whoever narrows it widens it again
  int64_t *point;             // what they have found
  uint32_t *marks, mark;      // for solver_variables()
  uint32_t *parents, *groups; // for constraints_split()
  size_t work_left;
} Solver;

typedef ARRAY(const uint32_t) VariableList;

// A predicate in normal form that is no conjunction.
typedef struct {
  const Predicate *predicate;
  const Node *node;       // that requires it
  VariableList variables; // in rising order
} Constraint;

typedef VECTOR(Constraint) Constraints;

// search.c

// False when memory runs out.
bool solver_start(Solver *solver, Arena *arena, const Requirements *requirements);
// Every size that the variable is considered at.
Bounds solver_domain(const Solver *solver, size_t variable);
// Whether the user has given it a range.
bool solver_is_ranged(const Solver *solver, size_t variable);
// `point` as a box. NULL when memory runs out.
Bounds *solver_point_box(const Solver *solver);
VariableList solver_variables(Solver *solver, const Predicate *predicate);
// The first point in the box, with the variables in their order, and the last. They set `point` for the
// predicate's variables.
Answer search_first(Solver *solver, const Predicate *predicate);
Answer search_last(Solver *solver, const Predicate *predicate);
// Whether it is proved that no point of the box has the first but not the second. It gives up early.
bool search_implies(Solver *solver, const Predicate *premise, const Predicate *conclusion);
// The first or the last size of one variable within `bounds`, or -1 if none is found.
int64_t search_size(Solver *solver, const Predicate *predicate, size_t variable, Bounds bounds,
                    bool wants_last);

// constraints.c

// Adds each member of a conjunction, unless one of them is there or says more.
void constraints_add(Solver *solver, Constraints *constraints, const Predicate *predicate, const Node *node);
const Predicate *constraints_all(Solver *solver, Constraints constraints);
// Those that have no other variables than these.
Constraints constraints_within(Solver *solver, Constraints constraints, VariableList variables);
const Predicate *constraints_on(Solver *solver, Constraints constraints, uint32_t variable);
// Groups that share no variable.
typedef VECTOR(Constraints) Components;
Components constraints_split(Solver *solver, Constraints constraints);
// Sets `point`. Without a solution, `culprit` gets the constraint at which the last one is lost.
Answer constraints_satisfy(Solver *solver, Constraints constraints, Constraint *culprit);
// Without those that others imply.
Constraints constraints_prune(Solver *solver, Constraints constraints);
bool variables_have(VariableList variables, uint32_t variable);

// equations.c

// Constraints from which the variables that follow from others have been taken out.
typedef struct {
  Constraints rest;
  Dim *values;         // by variable: itself, or a formula of those that remain
  const Node **causes; // by variable: the node whose equation took it out, or NULL
} System;

// With `drops_odd_sizes`, two sizes that are broadcast are taken to be equal, though either might be 1.
System system_of(Solver *solver, Constraints constraints, bool drops_odd_sizes);
// Sets `point` for the variables that were taken out.
void system_complete_point(Solver *solver, const System *system);

// pattern.c

// The sizes of one variable, as a person would put them. It may leave out some odd ones.
typedef struct {
  Bounds bounds; // `high` is UNBOUNDED if there is no limit
  int64_t multiple, remainder;
  int64_t below, above; // so many neighbours of each such size work too
  bool is_found;        // else the members are no guide
  bool is_exact, is_exact_but_for_one;
} SizePattern;

// `predicate` has only that variable.
SizePattern pattern_of(Solver *solver, const Predicate *predicate, uint32_t variable);
const Predicate *pattern_predicate(Solver *solver, SizePattern pattern, uint32_t variable);
// As Python; nothing if it allows every size.
void pattern_add_text(Text *text, const Solver *solver, SizePattern pattern, uint32_t variable);
// The shortest Python that says exactly the same. Never NULL.
const char *constraint_text(Solver *solver, Constraint constraint);
