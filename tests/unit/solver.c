// The solver on random predicates over two variables, against trying every size.
#include <stdlib.h>

#include "solve/solver.h"
#include "unit.h"

enum { ROUNDS = 400, SIDE = 48, FAR = 600 };

typedef struct {
  Heap heap;
  Arena arena;
  Variable variables[2];
  Requirements requirements;
  Solver solver;
  uint64_t random;
} Trial;

// a*((x + b)//c) + d*(y % e), kept apart from the algebra so that it can judge it.
typedef struct {
  int64_t a, b, c, d, e, limit;
  bool is_equation, is_capped;
} Comparison;

typedef struct {
  Comparison at[3]; // (first or second) and third
} Formula;

static int64_t pick(Trial *trial, int64_t low, int64_t high) {
  trial->random = trial->random * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)(trial->random >> 33) % (high - low + 1);
}

static void start(Trial *trial, uint64_t seed) {
  *trial = (Trial){.random = seed,
                   .variables = {{.spelling = slice_of("x"), .range = {-1, -1}},
                                 {.spelling = slice_of("y"), .range = {-1, -1}}}};
  trial->arena.heap = &trial->heap;
  trial->requirements.variables.at = trial->variables;
  trial->requirements.variables.count = 2;
  if (!solver_start(&trial->solver, &trial->arena, &trial->requirements) || !trial->solver.symbols)
    abort();
}

static Formula random_formula(Trial *trial) {
  Formula formula;
  for (size_t i = 0; i < COUNT_OF(formula.at); i++) {
    Comparison *each = &formula.at[i];
    each->a = pick(trial, -2, 3);
    each->b = pick(trial, 0, 7);
    each->c = pick(trial, 1, 8);
    each->d = pick(trial, -3, 3);
    each->e = pick(trial, 2, 9);
    each->limit = pick(trial, -6, 14);
    each->is_equation = pick(trial, 0, 2) == 0;
    each->is_capped = pick(trial, 0, 3) == 0;
  }
  return formula;
}

static bool compares(Comparison c, int64_t x, int64_t y) {
  int64_t quotient = (x + c.b) / c.c,
          sum = c.a * (c.is_capped && quotient > 4 ? 4 : quotient) + c.d * (y % c.e);
  return c.is_equation ? sum == c.limit : sum <= c.limit;
}

static bool holds(const Formula *formula, int64_t x, int64_t y) {
  return (compares(formula->at[0], x, y) || compares(formula->at[1], x, y)) && compares(formula->at[2], x, y);
}

static const Predicate *predicate_of(Algebra *algebra, const Formula *formula, Dim x, Dim y) {
  const Predicate *parts[COUNT_OF(formula->at)];
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    Comparison c = formula->at[i];
    Dim quotient = dim_floor_divide(algebra, dim_add(algebra, x, dim_of(c.b)), dim_of(c.c));
    Dim sum = dim_add(
        algebra,
        dim_multiply(algebra, dim_of(c.a), c.is_capped ? dim_min(algebra, quotient, dim_of(4)) : quotient),
        dim_multiply(algebra, dim_of(c.d), dim_modulo(algebra, y, dim_of(c.e))));
    parts[i] = (c.is_equation ? predicate_equal : predicate_at_most)(algebra, sum, dim_of(c.limit));
  }
  return predicate_all(algebra, predicate_any(algebra, parts[0], parts[1]), parts[2]);
}

static bool is_true_at(const Solver *solver, const Predicate *predicate, int64_t x, int64_t y) {
  Truth truth = predicate_judge(solver->algebra, predicate, (Bounds[]){{x, x}, {y, y}}, NO_VARIABLE).truth;
  assert_int_not_equal(truth, TRUTH_OPEN);
  return truth == TRUTH_ALWAYS;
}

TEST(a_search_finds_the_first_point_of_a_box) {
  for (uint64_t seed = 0; seed < ROUNDS; seed++) {
    Trial trial;
    start(&trial, seed);
    Solver *solver = &trial.solver;
    Formula formula = random_formula(&trial);
    const Predicate *predicate =
        predicate_of(solver->algebra, &formula, solver->symbols[0], solver->symbols[1]);
    int64_t first = -1;
    for (int64_t i = (int64_t)SIDE * SIDE; i--;) {
      bool is_met = holds(&formula, i / SIDE + 1, i % SIDE + 1);
      assert_int_equal(is_true_at(solver, predicate, i / SIDE + 1, i % SIDE + 1), is_met);
      first = is_met ? i : first;
    }
    solver->box[0] = solver->box[1] = (Bounds){1, SIDE};
    assert_int_equal(search_first(solver, predicate), first < 0 ? ANSWER_NONE : ANSWER_FOUND);
    assert_true(first < 0 || (solver->point[0] == first / SIDE + 1 && solver->point[1] == first % SIDE + 1));
    arena_free(&trial.arena);
  }
}

TEST(a_pattern_allows_no_failing_size_and_an_exact_one_allows_the_rest) {
  int found = 0;
  for (uint64_t seed = 0; seed < ROUNDS; seed++) {
    Trial trial;
    start(&trial, seed);
    Solver *solver = &trial.solver;
    Formula formula = random_formula(&trial);
    SizePattern pattern = pattern_of(
        solver, predicate_of(solver->algebra, &formula, solver->symbols[0], solver->symbols[0]), 0);
    const Predicate *simple = pattern.is_found ? pattern_predicate(solver, pattern, 0) : NULL;
    bool is_whole = pattern.is_exact && !pattern.below && !pattern.above;
    for (int64_t x = 1; pattern.is_found && x <= FAR; x++)
      assert_true(is_true_at(solver, simple, x, 1) ? holds(&formula, x, x)
                                                   : !is_whole || !holds(&formula, x, x));
    found += pattern.is_found;
    arena_free(&trial.arena);
  }
  assert_true(found > ROUNDS / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_search_finds_the_first_point_of_a_box),
      cmocka_unit_test(a_pattern_allows_no_failing_size_and_an_exact_one_allows_the_rest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
