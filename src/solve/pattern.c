// The sizes of one variable: bounds and a multiple, and the words for them in Python.
#include <inttypes.h>

#include "solve/solver.h"

// Past any table of a real model, so that only what repeats is left of a predicate.
enum { FAR_OUT = 1 << 28, MOST_MEMBERS_LISTED = 10, LARGEST_COUNTED = 1024 };

// One period of a predicate.
typedef struct {
  bool *holds; // by remainder
  int64_t period;
} Cycle;

static bool holds_at(Solver *solver, const Predicate *predicate, uint32_t variable, int64_t size) {
  Bounds whole = solver->box[variable];
  solver->box[variable] = (Bounds){size, size};
  bool holds = predicate_judge(solver->algebra, predicate, solver->box, NO_VARIABLE).truth == TRUTH_ALWAYS;
  solver->box[variable] = whole;
  return holds;
}

static bool repeats_every(Cycle cycle, int64_t step) {
  for (int64_t i = step; i < cycle.period; i++)
    if (cycle.holds[i] != cycle.holds[i - step])
      return false;
  return true;
}

// The period that ends at `last`, cut to the shortest.
static Cycle cycle_before(Solver *solver, const Predicate *predicate, uint32_t variable, int64_t period,
                          int64_t last) {
  size_t work = (size_t)period * predicate->size;
  Cycle cycle = {work <= solver->work_left ? ARENA_NEW(solver->arena, bool, (size_t)period) : NULL, period};
  if (!cycle.holds)
    return cycle;
  solver->work_left -= work;
  for (int64_t size = last - period + 1; size <= last; size++)
    cycle.holds[size % period] = holds_at(solver, predicate, variable, size);
  int64_t step = 1;
  while (period % step || !repeats_every(cycle, step))
    step++;
  return (Cycle){cycle.holds, step};
}

static bool has_class(Cycle cycle, int64_t multiple, int64_t remainder) {
  for (int64_t i = remainder; i < cycle.period; i += multiple)
    if (!cycle.holds[i])
      return false;
  return true;
}

static int64_t neighbours(Cycle cycle, int64_t remainder, int64_t step) {
  int64_t count = 0;
  while (count < cycle.period - 1 && cycle.holds[(remainder + (count + 1) * step) % cycle.period])
    count++;
  return count;
}

// The smallest multiple that works with some remainder, which is 0 if it can be.
static bool choose_class(Cycle cycle, SizePattern *pattern) {
  for (int64_t multiple = 1; multiple <= cycle.period; multiple++) {
    for (int64_t remainder = 0; cycle.period % multiple == 0 && remainder < multiple; remainder++) {
      if (!has_class(cycle, multiple, remainder))
        continue;
      pattern->multiple = multiple;
      pattern->remainder = remainder;
      pattern->below = multiple == cycle.period ? neighbours(cycle, remainder, cycle.period - 1) : 0;
      pattern->above = multiple == cycle.period ? neighbours(cycle, remainder, 1) : 0;
      return true;
    }
  }
  return false;
}

static const Predicate *near_class(Solver *solver, SizePattern pattern, uint32_t variable, int64_t below,
                                   int64_t above) {
  Algebra *algebra = solver->algebra;
  Dim shifted =
      dim_add(algebra, solver->symbols[variable], dim_of(pattern.multiple - pattern.remainder + below));
  return predicate_at_most(algebra, dim_modulo(algebra, shifted, dim_of(pattern.multiple)),
                           dim_of(below + above));
}

static const Predicate *between(Solver *solver, Bounds bounds, uint32_t variable) {
  Dim symbol = solver->symbols[variable];
  return predicate_all(
      solver->algebra, predicate_at_most(solver->algebra, dim_of(bounds.low), symbol),
      bounds.high == UNBOUNDED ? NULL : predicate_at_most(solver->algebra, symbol, dim_of(bounds.high)));
}

const Predicate *pattern_predicate(Solver *solver, SizePattern pattern, uint32_t variable) {
  return predicate_all(solver->algebra, between(solver, pattern.bounds, variable),
                       near_class(solver, pattern, variable, 0, 0));
}

static bool are_equivalent(Solver *solver, const Predicate *a, const Predicate *b) {
  return search_implies(solver, a, b) && search_implies(solver, b, a);
}

// The sizes of the class from the highest down to the first that fails. False if that cannot be told.
static bool find_bounds(Solver *solver, const Predicate *predicate, uint32_t variable, SizePattern *pattern) {
  Algebra *algebra = solver->algebra;
  const Predicate *in_class = near_class(solver, *pattern, variable, 0, 0);
  Bounds domain = solver_domain(solver, variable);
  if (pattern->bounds.high != UNBOUNDED)
    domain.high = pattern->bounds.high =
        search_size(solver, in_class, variable, (Bounds){domain.low, pattern->bounds.high}, true);
  Bounds whole = solver->box[variable];
  solver->box[variable] = domain;
  solver->point[variable] = domain.high;
  Answer failing = search_last(solver, predicate_all(algebra, in_class, predicate_not(algebra, predicate)));
  solver->box[variable] = whole;
  domain.low = failing == ANSWER_FOUND ? solver->point[variable] + 1 : domain.low;
  pattern->bounds.low = search_size(solver, in_class, variable, domain, false);
  return failing != ANSWER_UNDECIDED && pattern->bounds.low >= 0;
}

// The divisors of a number have no pattern, though the largest fits one.
static bool covers_enough(Solver *solver, const Predicate *predicate, uint32_t variable,
                          SizePattern pattern) {
  if (pattern.bounds.high > LARGEST_COUNTED)
    return true;
  int64_t left_out = 0, first = pattern.bounds.low - pattern.below;
  for (int64_t size = 2; size < first; size++)
    left_out += holds_at(solver, predicate, variable, size);
  return left_out <= (pattern.bounds.high - first) / 2 + 1;
}

SizePattern pattern_of(Solver *solver, const Predicate *predicate, uint32_t variable) {
  Bounds domain = solver_domain(solver, variable);
  SizePattern pattern = {
      .bounds = {domain.low, UNBOUNDED}, .multiple = 1, .is_found = !predicate, .is_exact = !predicate};
  int64_t last = predicate ? search_size(solver, predicate, variable, domain, true) : -1;
  if (last < 0)
    return pattern;
  pattern.bounds.high = last < FAR_OUT ? last : UNBOUNDED;
  int64_t period = predicate_period(solver->algebra, predicate, variable);
  int64_t first = search_size(solver, predicate, variable, (Bounds){2, last}, false);
  if (period > 1 && first >= 0 && last - first >= period) {
    Cycle cycle = cycle_before(solver, predicate, variable, period, last < FAR_OUT ? last : FAR_OUT);
    if (!cycle.holds || !choose_class(cycle, &pattern))
      return pattern;
  }
  pattern.is_found = find_bounds(solver, predicate, variable, &pattern) &&
                     covers_enough(solver, predicate, variable, pattern);
  Bounds reach = {pattern.bounds.low - pattern.below,
                  pattern.bounds.high == UNBOUNDED ? UNBOUNDED : pattern.bounds.high + pattern.above};
  const Predicate *covered =
      predicate_all(solver->algebra, between(solver, reach, variable),
                    near_class(solver, pattern, variable, pattern.below, pattern.above));
  const Predicate *one = predicate_equal(solver->algebra, solver->symbols[variable], dim_of(1));
  pattern.is_exact = pattern.is_found && are_equivalent(solver, predicate, covered);
  pattern.is_exact_but_for_one =
      pattern.is_found && !pattern.is_exact &&
      are_equivalent(solver, predicate, predicate_any(solver->algebra, one, covered));
  return pattern;
}

static void add_bounds(Text *text, const char *name, Bounds bounds, bool has_low) {
  if (bounds.low == bounds.high)
    text_format(text, "%s == %" PRId64, name, bounds.low);
  else if (has_low && bounds.high != UNBOUNDED)
    text_format(text, "%" PRId64 " <= %s <= %" PRId64, bounds.low, name, bounds.high);
  else if (has_low || bounds.high != UNBOUNDED)
    text_format(text, "%s %s %" PRId64, name, has_low ? ">=" : "<=", has_low ? bounds.low : bounds.high);
}

static void add_pattern(Text *text, const char *name, SizePattern pattern, int64_t below, int64_t above) {
  size_t start = text->bytes.count;
  int64_t shift = (pattern.multiple - pattern.remainder + below) % pattern.multiple;
  Bounds bounds = {pattern.bounds.low - below,
                   pattern.bounds.high == UNBOUNDED ? UNBOUNDED : pattern.bounds.high + above};
  add_bounds(text, name, bounds, bounds.low > 1 && bounds.low + above + below > pattern.multiple);
  if (pattern.multiple == 1 || bounds.low == bounds.high)
    return;
  text_add(text, text->bytes.count > start ? " and " : "");
  if (!below && !above)
    text_format(text, "%s %% %" PRId64 " == %" PRId64, name, pattern.multiple, pattern.remainder);
  else if (shift)
    text_format(text, "(%s + %" PRId64 ") %% %" PRId64 " <= %" PRId64, name, shift, pattern.multiple,
                below + above);
  else
    text_format(text, "%s %% %" PRId64 " <= %" PRId64, name, pattern.multiple, below + above);
}

void pattern_add_text(Text *text, const Solver *solver, SizePattern pattern, uint32_t variable) {
  add_pattern(text, solver->names[variable], pattern, 0, 0);
}

// False if there are too many.
static bool add_members(Text *text, Solver *solver, const Predicate *predicate, uint32_t variable) {
  Bounds rest = solver_domain(solver, variable);
  int64_t last = search_size(solver, predicate, variable, rest, true);
  text_format(text, "%s in (", solver->names[variable]);
  for (int count = 0; last >= 0 && last < FAR_OUT && count < MOST_MEMBERS_LISTED; count++) {
    int64_t member = search_size(solver, predicate, variable, rest, false);
    text_format(text, "%" PRId64 "%s", member, member < last ? ", " : count ? ")" : ",)");
    if (member < 0 || member == last)
      return member == last;
    rest.low = member + 1;
  }
  return false;
}

const char *constraint_text(Solver *solver, Constraint constraint) {
  Text text = {.heap = solver->arena->heap};
  if (constraint.variables.count == 1) {
    uint32_t variable = constraint.variables.at[0];
    SizePattern pattern = pattern_of(solver, constraint.predicate, variable);
    if (pattern.is_exact)
      add_pattern(&text, solver->names[variable], pattern, pattern.below, pattern.above);
    else if (!add_members(&text, solver, constraint.predicate, variable))
      text_clear(&text);
  }
  if (!text.bytes.count)
    predicate_add_text(&text, solver->algebra, constraint.predicate);
  return text_finish(&text, solver->arena);
}
