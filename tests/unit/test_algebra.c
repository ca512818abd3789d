// The algebra of dimensions: tables of normal forms and proofs, then random expressions against arithmetic.
// ALGEBRA_ROUNDS in the environment asks for a longer random run.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/checked.h"
#include "base/limits.h"
#include "ir/algebra.h"

typedef struct {
  Heap heap;
  Arena arena;
  Names names;
  Text text;
  Algebra *algebra;
  uint64_t random;
} Fixture;

static int set_up(void **state) {
  Fixture *f = *state = calloc(1, sizeof *f);
  if (!f)
    return -1;
  f->arena.heap = f->text.heap = &f->heap;
  f->names.arena = &f->arena;
  f->algebra = algebra_new(&f->arena);
  f->random = 1;
  return f->algebra ? 0 : -1;
}

static int tear_down(void **state) {
  Fixture *f = *state;
  text_free(&f->text);
  arena_free(&f->arena);
  free(f);
  return 0;
}

static Dim resolve_symbol(void *context, Slice identifier) {
  Fixture *f = context;
  if (slice_is(identifier, "unresolved"))
    return dim_unknown();
  const Name *name = names_intern(&f->names, identifier);
  return dim_variable(f->algebra, identifier, name->id, (Bounds){0, ALGEBRA_LARGEST_SIZE});
}

// Unknown if the text is refused.
static Dim parse(Fixture *f, const char *text) {
  Dim dim;
  return dim_parse(f->algebra, slice_of(text), resolve_symbol, f, &dim) ? dim : dim_unknown();
}

static const char *show(Fixture *f, Dim dim) {
  text_clear(&f->text);
  dim_add_text(&f->text, f->algebra, dim);
  return text_string(&f->text);
}

static const struct {
  const char *text, *normal;
} normal_forms[] = {
    // Polynomials.
    {"seq + past", "past + seq"},
    {"seq*batch", "batch*seq"},
    {"seq + seq - 1", "2*seq - 1"},
    {"seq - seq", "0"},
    {"0*seq", "0"},
    {"-seq + 512", "512 - seq"},
    {"-1 - 2*seq", "-2*seq - 1"},
    {"1 - past + seq", "seq - past + 1"},
    {"(a + b)*(a - b)", "a*a - b*b"},
    {"(seq + past)*batch", "batch*(past + seq)"},
    // Division by an expression.
    {"batch*seq*64 // (batch*seq)", "64"},
    {"(batch*past + batch*seq)//(past + seq)", "batch"},
    {"(a*a - b*b)//(a - b)", "a + b"},
    {"64*batch*(past + seq) // (128*(past + seq))", "batch//2"},
    {"batch*seq*6 // (4*batch)", "3*seq//2"},
    {"batch*seq // (batch*heads*2)", "seq//(2*heads)"},
    {"batch*seq // -batch", "-seq"},
    {"batch*seq//2//batch", "seq//2"},
    {"0//seq", "0"},
    {"ceiling(a/b)", "(a + b - 1)//b"},
    {"ceiling(a*b/b)", "a"},
    // Division by a number.
    {"(2*h + 2)//2", "h + 1"},
    {"(4*h + 2)//8", "h//2"},
    {"(2*h + w)//2", "h + w//2"},
    {"(h - 1)//2 + 1", "(h + 1)//2"},
    {"((h + 1)//2 + 1)//2", "(h + 3)//4"},
    {"(h//2 + w//2)//2", "(h//2 + w//2)//2"},
    {"-(-h//8)", "(h + 7)//8"},
    {"h//-2", "-((h + 1)//2)"},
    {"h//2*2", "2*(h//2)"},
    {"w//2*(h//2)*c", "c*(h//2)*(w//2)"},
    {"min(h, 3)//4", "0"},
    {"-7//2", "-4"},
    // Remainders.
    {"(4*h + 6)%2", "0"},
    {"(8*h + w + 9)%4", "(w + 1)%4"},
    {"2*h%4", "2*(h%2)"},
    {"h%8%4", "h%4"},
    {"h%4%8", "h%4"},
    {"batch*seq%seq", "0"},
    {"a%(a + b + 1)", "a"},
    {"a%b", "a%b"},
    {"(7 - h%7)%7", "(-h)%7"},
    {"h + (7 - h%7)%7", "7*((h + 6)//7)"},
    {"h//8*8 + h%8", "h"},
    {"7%-2", "-1"},
    // Minima and maxima.
    {"min(512, seq)", "min(seq, 512)"},
    {"min(seq, 9223372036854775807)", "seq"},
    {"min(a*b*c, 9223372036854775807)", "a*b*c"},
    {"min(seq, 2147483647)", "seq"},
    {"max(-seq, -9223372036854775807 - 1)", "-seq"},
    {"max(seq, past + seq)", "past + seq"},
    {"min(seq, past + seq)", "seq"},
    {"max(seq, min(seq, 512))", "seq"},
    {"min(min(a, 512), 1024)", "min(a, 512)"},
    {"min(min(a, 1024), 512)", "min(a, 512)"},
    {"min(min(a, 512) + 1, 100)", "min(a + 1, 100)"},
    {"max(max(a, b), b)", "max(a, b)"},
    {"max(c, max(b, a))", "max(a, b, c)"},
    {"max(h, 2*(h//2))", "h"},
    {"min(min(a, b) + 1, min(a, b + 5))", "min(a, b + 1)"},
    {"max(max(a, b), max(a + 1, b - 1))", "max(a + 1, b)"},
    {"min(min(a*b*c, 9223372036854775806) + 5, a*b*d)", "min(a*b*d, min(a*b*c, 9223372036854775806) + 5)"},
    {"max(0, seq)", "seq"},
    {"max(0, seq - 1)", "max(seq - 1, 0)"},
    // As exporters write them.
    {"(((height - 1)//16)) + 1", "(height + 15)//16"},
    {"floor(h/2 - 1/2) + 1", "(h + 1)//2"},
    {"floor(floor(h/2 - 1/2)/2) + 1", "(h + 3)//4"},
    {"floor(h/2 + 1/3)", "h//2"},
    {"floor(h/2 - 1/4)", "(h + 1)//2 - 1"},
    {"ceiling(h/4)", "(h + 3)//4"},
    {"floor(0.5*h) + floor(2.0*w)", "2*w + h//2"},
    {"Mod(a, 3)", "a%3"},
    {"Max(1, Min(s0, s1, 9))", "max(min(s0, s1, 9), 1)"},
    {"-s0**2", "-s0*s0"},
    {"4*h/2", "2*h"},
    {"input.1_dim_0 + 1", "(input.1_dim_0) + 1"},
};

static void test_normal_forms(void **state) {
  for (size_t i = 0; i < COUNT_OF(normal_forms); i++) {
    Dim dim = parse(*state, normal_forms[i].text);
    assert_string_equal(show(*state, dim), normal_forms[i].normal);
    assert_true(dim_same(dim, parse(*state, normal_forms[i].normal)));
  }
}

static void test_refuses_other_text(void **state) {
  static const char *const texts[] = {
      "",        "?",        "a b",          "a +",         "(a",           "a)",
      "2a",      "h/2",      "h//0",         "h%0",         "f(a)",         "min(a)",
      "Mod(a)",  "a**b",     "a**-1",        "a**1000",     "a::b",         "floor(0.1*h)",
      "a/(b/0)", "(a/0)**0", "Mod(a, 2, 3)", "floor(a, b)", "0*unresolved", "9223372036854775808",

  };
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    if (dim_is_known(parse(*state, texts[i])))
      fail_msg("read '%s'", texts[i]);
}

static void test_refuses_deep_text(void **state) {
  static char text[100000];
  for (const char *opener = "(-"; *opener; opener++) {
    memset(text, *opener, sizeof text - 2);
    text[sizeof text - 2] = 'a';
    assert_false(dim_is_known(parse(*state, text)));
  }
}

static void test_proofs(void **state) {
  static const struct {
    const char *a, *b;
    bool is_at_least, differs;
  } proofs[] = {
      {"past + seq", "seq", true, false},
      {"past + seq + 1", "seq", true, true},
      {"a", "b", false, false},
      {"batch*seq", "seq", false, false},
      {"seq", "-1", true, true},
      {"seq", "1", false, false},
      {"seq", "2147483647", false, true},
      {"seq", "-9223372036854775807 - 1", true, true},
      {"h", "(h + 1)//2", true, false},
      {"2*(h//2) + 1", "h", true, false},
      {"2*(h//2)", "h", false, false},
      {"a//2", "min(a, b)//2", true, false},
      {"b*h", "b*(h//2)", true, false},
      {"min(a, b)", "min(a, b, c)", true, false},
      {"a + b", "max(a, b)", true, false},
      {"a", "a//b", true, false},
      {"b", "a%b", true, true},
      {"2*a", "4*b + 1", false, true},
      {"2*a", "3*b + 1", false, false},
      {"max(2*a, 4*b)", "7", false, true},
      {"min(seq, 512)", "513", false, true},
  };
  Fixture *f = *state;
  for (size_t i = 0; i < COUNT_OF(proofs); i++) {
    Dim a = parse(f, proofs[i].a), b = parse(f, proofs[i].b);
    if (dim_always_at_least(f->algebra, a, b) != proofs[i].is_at_least ||
        dim_always_differs(f->algebra, a, b) != proofs[i].differs)
      fail_msg("%s against %s", proofs[i].a, proofs[i].b);
  }
}

static Dim (*const operations[])(Algebra *, Dim, Dim) = {
    dim_add, dim_subtract, dim_multiply, dim_floor_divide, dim_ceil_divide, dim_modulo, dim_min, dim_max,
};
enum { ADD, SUBTRACT, MULTIPLY, FLOOR_DIVIDE, CEIL_DIVIDE, MODULO, MIN, MAX };

static void test_unknown_spreads(void **state) {
  Fixture *f = *state;
  const Dim others[] = {dim_unknown(), dim_of(0), dim_of(1), dim_of(-1), parse(f, "a")};
  for (size_t j = 0; j < COUNT_OF(others); j++) {
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
      assert_false(dim_is_known(operations[i](f->algebra, dim_unknown(), others[j])));
      assert_false(dim_is_known(operations[i](f->algebra, others[j], dim_unknown())));
    }
    assert_false(dim_always_at_least(f->algebra, others[j], dim_unknown()));
    assert_false(dim_always_differs(f->algebra, dim_unknown(), others[j]));
  }
}

static void test_extreme_numbers(void **state) {
  Algebra *algebra = ((Fixture *)*state)->algebra;
  Dim lowest = dim_of(INT64_MIN), highest = dim_of(INT64_MAX);
  assert_false(dim_is_known(dim_add(algebra, highest, dim_of(1))));
  assert_false(dim_is_known(dim_subtract(algebra, dim_of(0), lowest)));
  assert_false(dim_is_known(dim_multiply(algebra, highest, dim_of(2))));
  assert_false(dim_is_known(dim_floor_divide(algebra, lowest, dim_of(-1))));
  assert_true(dim_is(dim_modulo(algebra, lowest, dim_of(-1)), 0));
  assert_true(dim_is(dim_ceil_divide(algebra, highest, dim_of(2)), INT64_MAX / 2 + 1));
  assert_false(dim_is_known(parse(*state, "1.00000000000000000000*a")));
  assert_string_equal(show(*state, dim_add(algebra, parse(*state, "a"), lowest)), "a - 9223372036854775808");
  assert_false(algebra_take_overflow(algebra));
}

static void test_symbols(void **state) {
  Fixture *f = *state;
  Slice name = slice_of("batch size");
  Dim declared = dim_declared(f->algebra, name), fresh = dim_fresh(f->algebra);
  assert_true(dim_same(declared, dim_variable(f->algebra, name, 0, (Bounds){1, 2})));
  assert_false(dim_same(fresh, dim_fresh(f->algebra)));
  assert_string_equal(show(f, declared), "batch size");

  Dim product = dim_multiply(f->algebra, declared, parse(f, "seq"));
  assert_int_equal(dim_origin(f->algebra, product), ORIGIN_DECLARED);
  assert_string_equal(show(f, product), "(batch size)*seq");

  Dim unnamed = dim_multiply(f->algebra, product, fresh);
  assert_string_equal(show(f, unnamed), "?");
  assert_true(dim_same(dim_floor_divide(f->algebra, unnamed, fresh), product));
}

static void test_strided_convolutions_stay_small(void **state) {
  Fixture *f = *state;
  Dim size = parse(f, "h");
  for (int i = 0; i < 50; i++) {
    Dim steps = dim_floor_divide(f->algebra, dim_subtract(f->algebra, size, dim_of(1)), dim_of(2));
    size = dim_add(f->algebra, steps, dim_of(1));
  }
  assert_string_equal(show(f, size), "(h + 1125899906842623)//1125899906842624");
}

static void test_too_large_is_reported_each_time(void **state) {
  Fixture *f = *state;
  for (int operation = ADD; operation <= MAX; operation++) {
    Dim last = dim_fresh(f->algebra), operand = last, next = last;
    for (int i = 0; i < LIMIT_EXPRESSION_SIZE && dim_is_known(next); i++) {
      assert_false(algebra_take_overflow(f->algebra));
      last = next;
      operand = dim_fresh(f->algebra);
      next = operations[operation](f->algebra, last, operand);
    }
    assert_false(dim_is_known(next));
    assert_true(algebra_take_overflow(f->algebra));
    assert_false(dim_is_known(operations[operation](f->algebra, last, operand)));
    assert_true(algebra_take_overflow(f->algebra));
  }
}

static void test_product_of_long_sums_is_too_large(void **state) {
  Fixture *f = *state;
  Dim a = dim_of(0), b = dim_of(0);
  for (int i = 0; i < LIMIT_EXPRESSION_SIZE / 4; i++) {
    a = dim_add(f->algebra, a, dim_fresh(f->algebra));
    b = dim_add(f->algebra, b, dim_fresh(f->algebra));
  }
  assert_false(algebra_take_overflow(f->algebra));
  assert_false(dim_is_known(dim_multiply(f->algebra, a, b)));
  assert_true(algebra_take_overflow(f->algebra));
}

static void test_repeats_take_no_memory(void **state) {
  Fixture *f = *state;
  test_normal_forms(state);
  Arena before = f->arena;
  test_normal_forms(state);
  assert_ptr_equal(f->arena.blocks, before.blocks);
  assert_int_equal(f->arena.room, before.room);
}

enum { SYMBOL_COUNT = 3, POINT_COUNT = 8, POOL_SIZE = 20, QUICK_ROUNDS = 400 };

// An expression, and what plain arithmetic makes of it at each point: unknown on overflow or division by
// zero.
typedef struct {
  Dim dim;
  Dim values[POINT_COUNT];
} Sample;

static int64_t random_below(Fixture *f, int64_t limit) {
  f->random = f->random * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)(f->random >> 33) % limit;
}

static int64_t random_size(Fixture *f) {
  static const int64_t limits[] = {2, 4, 10, 10, 40, 1000, ALGEBRA_LARGEST_SIZE};
  return random_below(f, 30) ? random_below(f, limits[random_below(f, COUNT_OF(limits))])
                             : ALGEBRA_LARGEST_SIZE;
}

static Sample random_number(Fixture *f) {
  static const int64_t rare[] = {INT64_MIN, -INT64_MAX,        INT32_MIN, 512,
                                 INT32_MAX, INT64_MAX / 2 + 1, INT64_MAX};
  Sample sample = {
      .dim = dim_of(random_below(f, 16) ? random_below(f, 12) - 3 : rare[random_below(f, COUNT_OF(rare))])};
  for (size_t point = 0; point < POINT_COUNT; point++)
    sample.values[point] = sample.dim;
  return sample;
}

static Dim calculate(int operation, int64_t a, int64_t b) {
  int64_t result;
  if (operation == ADD)
    return checked_add(a, b, &result) ? dim_of(result) : dim_unknown();
  if (operation == SUBTRACT)
    return checked_subtract(a, b, &result) ? dim_of(result) : dim_unknown();
  if (operation == MULTIPLY)
    return checked_multiply(a, b, &result) ? dim_of(result) : dim_unknown();
  if (operation == MIN || operation == MAX)
    return dim_of((a < b) == (operation == MIN) ? a : b);
  if (b == 0 || (a == INT64_MIN && b == -1))
    return dim_unknown();
  bool is_inexact = a % b != 0, is_negative = (a < 0) != (b < 0);
  if (operation == MODULO)
    return dim_of(a % b + (is_inexact && is_negative ? b : 0));
  return dim_of(operation == FLOOR_DIVIDE ? a / b - (is_inexact && is_negative)
                                          : a / b + (is_inexact && !is_negative));
}

static Sample combine(Fixture *f, int operation, const Sample *a, const Sample *b) {
  Sample sample = {.dim = operations[operation](f->algebra, a->dim, b->dim)};
  for (size_t point = 0; point < POINT_COUNT; point++)
    if (dim_is_known(a->values[point]) && dim_is_known(b->values[point]))
      sample.values[point] = calculate(operation, a->values[point].number, b->values[point].number);
  return sample;
}

typedef struct {
  const Sample *symbols;
  size_t point;
} Point;

static Dim resolve_size(void *context, Slice identifier) {
  const Point *at = context;
  return at->symbols[identifier.data[0] - 'a'].values[at->point];
}

// The text may overflow where the original did not. Returns how many points were compared.
static size_t check_text(Fixture *f, const Sample *symbols, const Sample *sample) {
  const char *text = show(f, sample->dim);
  size_t compared = 0;
  for (size_t point = 0; point < POINT_COUNT; point++) {
    Dim value, expected = sample->values[point];
    if (!dim_is_known(expected) ||
        !dim_parse(f->algebra, slice_of(text), resolve_size, &(Point){symbols, point}, &value))
      continue;
    if (!dim_same(value, expected))
      fail_msg("%s is %lld, not %lld", text, (long long)value.number, (long long)expected.number);
    compared++;
  }
  return compared;
}

static void check_proofs(Fixture *f, const Sample *a, const Sample *b) {
  bool is_at_least = dim_always_at_least(f->algebra, a->dim, b->dim);
  bool differs = dim_always_differs(f->algebra, a->dim, b->dim);
  for (size_t point = 0; point < POINT_COUNT; point++) {
    Dim x = a->values[point], y = b->values[point];
    if (!dim_is_known(x) || !dim_is_known(y))
      continue;
    if ((is_at_least && x.number < y.number) || (differs && x.number == y.number)) {
      print_error("%s\n", show(f, a->dim));
      fail_msg("against %s: a false proof", show(f, b->dim));
    }
  }
}

// Builds a pool of expressions, each from earlier ones, so that they share parts as a model's do.
static size_t check_random_pool(Fixture *f) {
  Sample pool[POOL_SIZE];
  size_t count = 0, compared = 0;
  for (; count < SYMBOL_COUNT; count++) {
    pool[count].dim = resolve_symbol(f, (Slice){&"abc"[count], 1});
    for (size_t point = 0; point < POINT_COUNT; point++)
      pool[count].values[point] = dim_of(random_size(f));
  }
  while (count < POOL_SIZE) {
    Sample a = random_below(f, 8) ? pool[random_below(f, (int64_t)count)] : random_number(f);
    Sample b = random_below(f, 2) ? pool[random_below(f, (int64_t)count)] : random_number(f);
    Sample made = combine(f, (int)random_below(f, COUNT_OF(operations)), &a, &b);
    if (!dim_is_known(made.dim))
      continue;
    compared += check_text(f, pool, &made);
    Sample other = random_below(f, 3) ? pool[random_below(f, (int64_t)count)] : random_number(f);
    const Sample *rivals[] = {&a, &b, &other};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
      check_proofs(f, &made, rivals[i]);
      check_proofs(f, rivals[i], &made);
    }
    if (!dim_is_number(made.dim))
      pool[count++] = made;
  }
  return compared;
}

static void test_random_expressions(void **state) {
  const char *asked = getenv("ALGEBRA_ROUNDS");
  size_t rounds = asked ? strtoul(asked, NULL, 10) : QUICK_ROUNDS, compared = 0;
  for (size_t round = 0; round < rounds; round++)
    compared += check_random_pool(*state);
  assert_true(compared > rounds * (POOL_SIZE - SYMBOL_COUNT) * POINT_COUNT * 3 / 4);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(test_normal_forms),
      TEST(test_refuses_other_text),
      TEST(test_refuses_deep_text),
      TEST(test_proofs),
      TEST(test_unknown_spreads),
      TEST(test_extreme_numbers),
      TEST(test_symbols),
      TEST(test_strided_convolutions_stay_small),
      TEST(test_too_large_is_reported_each_time),
      TEST(test_product_of_long_sums_is_too_large),
      TEST(test_repeats_take_no_memory),
      TEST(test_random_expressions),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
