#include "solve/costs.h"

static void settle(Ledger *ledger, CostGap *gap) {
  *gap = ledger->has_given_up ? (CostGap){COST_GAP_LIMIT, NULL} : *gap;
  ledger->has_given_up = false;
}

static const Dim *values_of(const Solution *solution) {
  return solution->point ? solution->usual.values : solution->solver.symbols;
}

// What a variable that no equation has taken out stands for all the same: the formula that is its symbol, or
// the one size besides 1 that it broadcasts with. Else itself.
static Dim meaning_of(Analysis *analysis, size_t variable) {
  Solution *solution = &analysis->solution;
  Solver *solver = &solution->solver;
  const Variable *own = &solver->requirements->variables.at[variable];
  if (!solution->point || own->range.low >= 0)
    return solver->symbols[variable];
  if (dim_is_known(own->label))
    return dim_substitute(solver->algebra, analysis->table->types.algebra, own->label,
                          solution->usual.values);
  int64_t high = solution->bounds[variable].high;
  bool is_pinned = high > 2 && high < ENDLESS_SIZE &&
                   search_size(solver, constraints_on(solver, solution->usual.rest, (uint32_t)variable),
                               variable, (Bounds){2, high - 1}, false) < 0;
  return is_pinned ? dim_of(high) : solver->symbols[variable];
}

// NULL when memory runs out.
static const Dim *meanings_of(Analysis *analysis) {
  Solver *solver = &analysis->solution.solver;
  Dim *own = ARENA_NEW(solver->arena, Dim, solver->count),
      *values = ARENA_NEW(solver->arena, Dim, solver->count);
  for (size_t i = 0; own && i < solver->count; i++)
    own[i] = meaning_of(analysis, i);
  for (size_t i = 0; own && values && i < solver->count; i++)
    values[i] = dim_substitute(solver->algebra, solver->algebra, values_of(&analysis->solution)[i], own);
  return own ? values : NULL;
}

const GraphCost *solved_cost(Analysis *analysis) {
  const GraphCost *counted = analysis->table->cost;
  Solver *solver = &analysis->solution.solver;
  const Dim *values = counted && !solver->arena->heap->exhausted ? meanings_of(analysis) : NULL;
  if (!values)
    return NULL;
  const Algebra *from = analysis->table->types.algebra;
  Ledger ledger = ledger_new(solver->algebra, solver->arena);
  GraphCost cost = {.macs_gap = counted->macs_gap, .memory_gap = counted->memory_gap};
  cost.macs = amount_substitute(&ledger, from, counted->macs, values);
  for (size_t i = 0; i < counted->operators.count; i++) {
    OperatorCost own = counted->operators.at[i];
    own.macs = sum_substitute(&ledger, from, own.macs, values);
    (void)VECTOR_PUSH(solver->arena, cost.operators, own);
  }
  settle(&ledger, &cost.macs_gap);
  cost.peak_bytes = amount_substitute(&ledger, from, counted->peak_bytes, values);
  settle(&ledger, &cost.memory_gap);
  (void)algebra_take_overflow(solver->algebra);
  return arena_copy(solver->arena, &cost, 1, sizeof cost);
}

static Bounds within(Bounds a, Bounds b) {
  return (Bounds){a.low > b.low ? a.low : b.low, a.high < b.high ? a.high : b.high};
}

// What the model accepts of the ranges. A range also holds for a variable that must equal its own.
static Bounds *box_of(const Solution *solution) {
  const Solver *solver = &solution->solver;
  Bounds *box = ARENA_NEW(solver->arena, Bounds, solver->count);
  for (size_t i = 0; box && i < solver->count; i++)
    box[i] = solution->point ? solution->bounds[i] : solver_domain(solver, i);
  for (size_t i = 0; box && i < solver->count; i++) {
    Bounds range = solver->requirements->variables.at[i].range;
    size_t leader = dim_as_variable(solver->algebra, values_of(solution)[i]);
    if (range.low >= 0 && leader != NO_VARIABLE &&
        within(box[leader], range).low <= within(box[leader], range).high)
      box[leader] = within(box[leader], range);
  }
  return box;
}

static VariableList ranged_variables(const Solver *solver) {
  VECTOR(uint32_t) ranged = {0};
  for (uint32_t i = 0; i < solver->count; i++)
    if (solver_is_ranged(solver, i))
      (void)VECTOR_PUSH(solver->arena, ranged, i);
  return (VariableList){ranged.at, ranged.count};
}

static bool may_be_accepted(const Solution *solution, VariableList ranged, const Bounds *box) {
  const Solver *solver = &solution->solver;
  for (size_t i = 0; solution->point && i < solution->usual.rest.count; i++)
    if (predicate_judge(solver->algebra, solution->usual.rest.at[i].predicate, box, NO_VARIABLE).truth ==
        TRUTH_NEVER)
      return false;
  for (size_t i = 0; i < ranged.count; i++) {
    Bounds both = within(solver->requirements->variables.at[ranged.at[i]].range,
                         dim_range(solver->algebra, values_of(solution)[ranged.at[i]], box));
    if (both.low > both.high)
      return false;
  }
  return true;
}

static int64_t typical_size(const Variable *variable) {
  enum { IMAGE_RANK = 4, IMAGE_SIDE = 224, SEQUENCE_LENGTH = 128 };
  const DeclaredType *type = declared_innermost(variable->places->input->type);
  bool is_side = type && type->dims.count == IMAGE_RANK && !variable->is_cache;
  return variable->places->axis == 0 ? 1 : is_side ? IMAGE_SIDE : SEQUENCE_LENGTH;
}

// Such as a total, which has to be at least the sum of two others.
static bool adjust_one(Solution *solution, VariableList ranged, Bounds *point) {
  Solver *solver = &solution->solver;
  const Predicate *all = constraints_all(solver, solution->usual.rest);
  Bounds *whole = solver->box;
  solver->box = point;
  bool is_found = false;
  for (size_t i = solver->count < LIMIT_SEARCH_VARIABLES ? solver->count : 0; i-- && !is_found;) {
    Bounds typical = point[i];
    int64_t size = search_size(solver, all, i, (Bounds){typical.low, solution->bounds[i].high}, false);
    point[i] = (Bounds){size, size};
    is_found = size >= 0 && may_be_accepted(solution, ranged, point);
    point[i] = is_found ? point[i] : typical;
  }
  solver->box = whole;
  return is_found;
}

const Bounds *typical_sizes(Solution *solution) {
  const Solver *solver = &solution->solver;
  Bounds *box = box_of(solution);
  for (size_t i = 0; box && i < solver->count; i++) {
    int64_t size = typical_size(&solver->requirements->variables.at[i]);
    box[i].low = box[i].high = size < box[i].low ? box[i].low : size > box[i].high ? box[i].high : size;
  }
  VariableList ranged = ranged_variables(solver);
  if (box && solution->point && !may_be_accepted(solution, ranged, box) && !adjust_one(solution, ranged, box))
    for (size_t i = 0; i < solver->count; i++)
      box[i].low = box[i].high = solution->point[i];
  return box;
}

typedef struct {
  const Bounds *from;
  int64_t *point;
} SizeCopy;

static void take_size(void *context, size_t variable) {
  SizeCopy *copy = context;
  copy->point[variable] = copy->from[variable].low;
}

void take_sizes_of(const Solver *solver, Amount amount, const Bounds *from, int64_t *point) {
  amount_visit_variables(solver->algebra, amount, take_size, &(SizeCopy){from, point});
}

typedef struct {
  const Solution *solution;
  Amount amount;
  Bounds *box;
  VariableList ranged;
  VECTOR(size_t) varied;
  int64_t to_beat;
  size_t work_left;
  Excess excess;
} WorstSearch;

// Costs mostly grow with the sizes, so the upper half comes first, and its best rules out the rest.
static void search_worst(WorstSearch *search) {
  const Solver *solver = &search->solution->solver;
  search->excess.is_cut |= !search->work_left;
  if (!search->work_left)
    return;
  search->work_left--;
  int64_t ceiling = amount_ceiling(solver->algebra, search->amount, search->box);
  if (ceiling <= search->to_beat || !may_be_accepted(search->solution, search->ranged, search->box))
    return;
  Bounds *widest = NULL;
  for (size_t i = 0; i < search->varied.count; i++) {
    Bounds *bounds = &search->box[search->varied.at[i]];
    widest = bounds->high - bounds->low > (widest ? widest->high - widest->low : 0) ? bounds : widest;
  }
  if (!widest) {
    search->to_beat = search->excess.value = ceiling;
    take_sizes_of(solver, search->amount, search->box, search->excess.point);
    return;
  }
  Bounds whole = *widest;
  int64_t middle = whole.low + (whole.high - whole.low) / 2;
  *widest = (Bounds){middle + 1, whole.high};
  search_worst(search);
  *widest = (Bounds){whole.low, middle};
  search_worst(search);
  *widest = whole;
}

Excess find_excess(Analysis *analysis, Amount amount, int64_t limit) {
  const Solver *solver = &analysis->solution.solver;
  WorstSearch search = {&analysis->solution,
                        amount,
                        box_of(&analysis->solution),
                        ranged_variables(solver),
                        {0},
                        limit,
                        LIMIT_BUDGET_WORK,
                        {.point = free_point(analysis), .endless = NO_VARIABLE}};
  if (!search.box || solver->arena->heap->exhausted ||
      amount_ceiling(solver->algebra, amount, search.box) <= limit)
    return search.excess;
  take_sizes_of(solver, amount, search.box, search.excess.point);
  for (size_t i = 0; i < solver->count; i++) {
    if (search.excess.point[i] < 0)
      continue;
    if (search.box[i].high >= ENDLESS_SIZE && !solver_is_ranged(solver, i)) {
      search.excess.endless = search.excess.endless == NO_VARIABLE ? i : search.excess.endless;
      search.box[i].high = search.box[i].low;
    }
    if (search.box[i].low < search.box[i].high)
      (void)VECTOR_PUSH(solver->arena, search.varied, i);
  }
  // The recursion is as deep as the ranges have bits.
  search.work_left = search.varied.count <= LIMIT_SEARCH_VARIABLES ? search.work_left : 0;
  search_worst(&search);
  return search.excess;
}
