// Searching a box by bisection. Whole parts of it are settled by their bounds, or by one period.
#include <stdlib.h>

#include "infer/infer.h"
#include "solve/solver.h"

// Proving that a constraint is needless is worth less than the other searches.
enum { IMPLICATION_WORK = LIMIT_SEARCH_WORK / 50 };

// Symbols that are identifiers as they are come first, so that they keep their names.
static void name_variables(Solver *solver, Names *taken, bool wants_own) {
  Text name = {.heap = solver->arena->heap};
  for (size_t i = 0; i < solver->count; i++) {
    Slice spelling = solver->requirements->variables.at[i].spelling;
    text_clear(&name);
    add_identifier(&name, spelling);
    if (slice_equals(text_slice(&name), spelling) != wants_own)
      continue;
    while (names_find(taken, text_slice(&name)) && !name.heap->exhausted)
      text_format(&name, "_%zu", i);
    const Name *kept = names_intern(taken, text_slice(&name));
    solver->names[i] = kept ? kept->bytes : "";
  }
  text_free(&name);
}

Bounds solver_domain(const Solver *solver, size_t variable) {
  return (Bounds){solver->requirements->variables.at[variable].range.low != 0, ALGEBRA_LARGEST_SIZE};
}

bool solver_is_ranged(const Solver *solver, size_t variable) {
  return solver->requirements->variables.at[variable].range.low >= 0;
}

Bounds *solver_point_box(const Solver *solver) {
  Bounds *box = ARENA_NEW(solver->arena, Bounds, solver->count);
  for (size_t i = 0; box && i < solver->count; i++)
    box[i] = (Bounds){solver->point[i], solver->point[i]};
  return box;
}

bool solver_start(Solver *solver, Arena *arena, const Requirements *requirements) {
  size_t count = requirements->variables.count;
  *solver = (Solver){.arena = arena,
                     .algebra = algebra_new(arena),
                     .requirements = requirements,
                     .count = count,
                     .names = ARENA_NEW(arena, const char *, count),
                     .symbols = ARENA_NEW(arena, Dim, count),
                     .box = ARENA_NEW(arena, Bounds, count),
                     .point = ARENA_NEW(arena, int64_t, count),
                     .marks = ARENA_NEW(arena, uint32_t, count),
                     .parents = ARENA_NEW(arena, uint32_t, count),
                     .groups = ARENA_NEW(arena, uint32_t, count),
                     .work_left = LIMIT_SOLVING_WORK};
  if (arena->heap->exhausted)
    return false;
  Names taken = {.arena = arena, .is_never_shown = true};
  name_variables(solver, &taken, true);
  name_variables(solver, &taken, false);
  for (size_t i = 0; i < count && !arena->heap->exhausted; i++) {
    solver->box[i] = solver_domain(solver, i);
    solver->point[i] = 1;
    solver->symbols[i] = dim_variable(solver->algebra, slice_of(solver->names[i]), i, solver->box[i]);
  }
  return !arena->heap->exhausted;
}

typedef struct {
  Solver *solver;
  uint32_t *at;
  size_t count;
} Gathering;

static void gather(void *context, size_t variable) {
  Gathering *gathering = context;
  Solver *solver = gathering->solver;
  if (solver->marks[variable] != solver->mark && gathering->at)
    gathering->at[gathering->count] = (uint32_t)variable;
  gathering->count += solver->marks[variable] != solver->mark;
  solver->marks[variable] = solver->mark;
}

static int compare_variables(const void *left, const void *right) {
  uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
  return (a > b) - (a < b);
}

// Once to count them, and once to list them.
VariableList solver_variables(Solver *solver, const Predicate *predicate) {
  Gathering counted = {solver, NULL, 0};
  solver->mark++;
  predicate_visit_variables(solver->algebra, predicate, gather, &counted);
  Gathering listed = {solver, ARENA_NEW(solver->arena, uint32_t, counted.count), 0};
  if (!listed.at)
    return (VariableList){0};
  solver->mark++;
  predicate_visit_variables(solver->algebra, predicate, gather, &listed);
  qsort(listed.at, listed.count, sizeof *listed.at, compare_variables);
  return (VariableList){listed.at, listed.count};
}

typedef struct {
  Solver *solver;
  const Predicate *predicate;
  uint32_t open[LIMIT_SEARCH_VARIABLES]; // the variables that the box leaves a choice of
  size_t open_count, work_left;
  bool wants_last;
} BoxSearch;

static int64_t nearer_end(const BoxSearch *search, Bounds bounds) {
  return search->wants_last ? bounds.high : bounds.low;
}

static Answer search_from(BoxSearch *search, size_t level);

// Most answers are small, so a range that spans many magnitudes is cut near its start.
static Answer search_halves(BoxSearch *search, size_t level, Bounds bounds) {
  Bounds *own = &search->solver->box[search->open[level]];
  int64_t middle =
      bounds.high / 4 > bounds.low ? 2 * bounds.low + 1 : bounds.low + (bounds.high - bounds.low) / 2;
  Bounds halves[] = {{bounds.low, middle}, {middle + 1, bounds.high}};
  Answer answer = ANSWER_NONE;
  for (size_t i = 0; i < 2 && answer == ANSWER_NONE; i++) {
    *own = halves[i ^ search->wants_last];
    answer = search_from(search, level);
  }
  return answer;
}

static Answer search_from(BoxSearch *search, size_t level) {
  Solver *solver = search->solver;
  while (level < search->open_count &&
         solver->box[search->open[level]].low == solver->box[search->open[level]].high)
    level++;
  size_t work = search->predicate ? search->predicate->size : 0;
  if (search->work_left < work)
    return ANSWER_UNDECIDED;
  search->work_left -= work;
  size_t sweep = level < search->open_count ? search->open[level] : NO_VARIABLE;
  Outlook outlook = predicate_judge(solver->algebra, search->predicate, solver->box, sweep);
  for (size_t i = 0; outlook.truth == TRUTH_ALWAYS && i < search->open_count; i++)
    solver->point[search->open[i]] = nearer_end(search, solver->box[search->open[i]]);
  if (outlook.truth != TRUTH_OPEN || sweep == NO_VARIABLE)
    return outlook.truth == TRUTH_OPEN     ? ANSWER_UNDECIDED
           : outlook.truth == TRUTH_ALWAYS ? ANSWER_FOUND
                                           : ANSWER_NONE;

  Bounds whole = solver->box[sweep], part = whole;
  if (outlook.period && outlook.period <= whole.high - whole.low)
    part = search->wants_last ? (Bounds){whole.high - outlook.period + 1, whole.high}
                              : (Bounds){whole.low, whole.low + outlook.period - 1};
  solver->box[sweep] = part;
  Answer answer = part.low == part.high ? search_from(search, level) : search_halves(search, level, part);
  solver->box[sweep] = whole;
  return answer;
}

static Answer search(Solver *solver, const Predicate *predicate, bool wants_last, size_t most_work) {
  BoxSearch search = {.solver = solver, .predicate = predicate, .wants_last = wants_last};
  VariableList variables = solver_variables(solver, predicate);
  for (size_t i = 0; i < variables.count; i++) {
    Bounds bounds = solver->box[variables.at[i]];
    if (bounds.low > bounds.high)
      return ANSWER_NONE;
    solver->point[variables.at[i]] = nearer_end(&search, bounds);
    if (bounds.low < bounds.high && search.open_count == LIMIT_SEARCH_VARIABLES)
      return ANSWER_UNDECIDED;
    if (bounds.low < bounds.high)
      search.open[search.open_count++] = variables.at[i];
  }
  size_t allowed = search.work_left = most_work < solver->work_left ? most_work : solver->work_left;
  Answer answer = solver->arena->heap->exhausted ? ANSWER_UNDECIDED : search_from(&search, 0);
  solver->work_left -= allowed - search.work_left;
  return answer;
}

Answer search_first(Solver *solver, const Predicate *predicate) {
  return search(solver, predicate, false, LIMIT_SEARCH_WORK);
}

Answer search_last(Solver *solver, const Predicate *predicate) {
  return search(solver, predicate, true, LIMIT_SEARCH_WORK);
}

bool search_implies(Solver *solver, const Predicate *premise, const Predicate *conclusion) {
  Algebra *algebra = solver->algebra;
  return search(solver, predicate_all(algebra, predicate_not(algebra, conclusion), premise), false,
                IMPLICATION_WORK) == ANSWER_NONE;
}

int64_t search_size(Solver *solver, const Predicate *predicate, size_t variable, Bounds bounds,
                    bool wants_last) {
  Bounds whole = solver->box[variable];
  solver->box[variable] = bounds;
  solver->point[variable] = wants_last ? bounds.high : bounds.low;
  bool is_found =
      bounds.low <= bounds.high && search(solver, predicate, wants_last, LIMIT_SEARCH_WORK) == ANSWER_FOUND;
  solver->box[variable] = whole;
  return is_found ? solver->point[variable] : -1;
}
