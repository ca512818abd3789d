// The heap, the arena, and the tables that live in them.
#include <stdlib.h>

#include "base/checked.h"
#include "base/limits.h"
#include "base/map.h"
#include "unit.h"

TEST(arithmetic_refuses_to_overflow) {
  int64_t result;
  size_t size;
  assert_true(checked_add(INT64_MAX - 1, 1, &result) && result == INT64_MAX);
  assert_false(checked_add(INT64_MAX, 1, &result));
  assert_false(checked_subtract(0, INT64_MIN, &result));
  assert_false(checked_multiply(INT64_MIN, -1, &result));
  assert_false(checked_add_sizes(SIZE_MAX, 1, &size));
  assert_false(checked_multiply_sizes(SIZE_MAX / 2 + 1, 2, &size));
}

TEST(vector_keeps_its_items_when_it_cannot_grow) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  VECTOR(int) numbers = {0};
  for (int i = 0; i < 1000 && VECTOR_PUSH(&arena, numbers, i);)
    i++;
  assert_false(heap.exhausted);
  assert_false(VECTOR_RESERVE(&arena, numbers, SIZE_MAX / 2));
  assert_true(heap.exhausted);
  assert_int_equal(numbers.count, 1000);
  for (size_t i = 0; i < numbers.count; i++)
    assert_int_equal(numbers.at[i], i);
  arena_free(&arena);
}

TEST(arena_allocations_are_aligned_and_apart) {
  enum { COUNT = 300 };
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  unsigned char *blocks[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    blocks[i] = arena_allocate(&arena, i * i);
    assert_non_null(blocks[i]);
    assert_int_equal((uintptr_t)blocks[i] % ARENA_ALIGNMENT, 0);
    memset(blocks[i], (unsigned char)i, i * i);
  }
  for (size_t i = 1; i < COUNT; i++)
    assert_true(blocks[i][0] == (unsigned char)i && blocks[i][i * i - 1] == (unsigned char)i);
  assert_non_null(arena_allocate(&arena, 5 << 20));
  arena_free(&arena);
}

TEST(an_arena_within_another_keeps_its_items_together) {
  Heap heap = {0};
  Arena outer = {.heap = &heap}, inner = arena_within(&outer);
  char *first = arena_allocate(&inner, 8), *between = arena_allocate(&outer, 8),
       *second = arena_allocate(&inner, 8);
  assert_true(first < second && second < between);
  char *large = ARENA_NEW(&inner, char, 1 << 20);
  assert_int_equal(large[(1 << 20) - 1], 0);
  assert_null(arena_allocate(&inner, SIZE_MAX - 40));
  assert_true(heap.exhausted);
  arena_free(&outer);
}

TEST(arena_reuses_memory_after_a_reset) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  arena_reset(&arena);
  const char *first = arena_format(&arena, "%s %d", "opset", 22);
  assert_string_equal(first, "opset 22");
  arena_reset(&arena);
  const char *zeroed = ARENA_NEW(&arena, char, 8);
  assert_ptr_equal(zeroed, first);
  assert_memory_equal(zeroed, (char[8]){0}, 8);
  assert_string_equal(arena_string(&arena, (Slice){0}), "");
  arena_free(&arena);
}

TEST(arena_remembers_an_impossible_size) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  assert_null(arena_array(&arena, SIZE_MAX / 2 + 2, 2));
  assert_null(arena_allocate(&arena, SIZE_MAX - 3));
  assert_non_null(arena_allocate(&arena, 1));
  assert_true(heap.exhausted);
  arena_free(&arena);
}

TEST(hash_depends_on_every_byte_and_on_the_key) {
  const HashKey key = {0x1234567890abcdefU, 0xfedcba0987654321U}, other = {key.high, key.low};
  unsigned char bytes[70] = {0};
  for (size_t length = 1; length <= sizeof bytes; length++) {
    uint64_t hash = hash_bytes(key, bytes, length);
    assert_int_not_equal(hash, hash_bytes(key, bytes, length - 1));
    assert_int_not_equal(hash, hash_bytes(other, bytes, length));
    for (size_t i = 0; i < length; i++) {
      bytes[i] = 1;
      assert_int_not_equal(hash, hash_bytes(key, bytes, length));
      bytes[i] = 0;
    }
  }
}

TEST(names_keep_their_identity_as_the_table_grows) {
  enum { COUNT = 5000 };
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  Names names = {.arena = &arena};
  assert_null(names_find(&names, slice_of("")));
  for (int i = 0; i < 2 * COUNT; i++) {
    Slice text = slice_of(arena_format(&arena, "/model/layers.%d/output", i % COUNT));
    assert_int_equal(names_find(&names, text) != NULL, i >= COUNT);
    const Name *name = names_intern(&names, text);
    assert_int_equal(name->id, i % COUNT);
    assert_ptr_equal(name, names.all.at[i % COUNT]);
  }
  arena_free(&arena);
}

TEST(names_hold_any_bytes) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  Names names = {.arena = &arena};
  const Name *with_nul = names_intern(&names, (Slice){"a\0b", 3});
  assert_ptr_not_equal(with_nul, names_intern(&names, slice_of("a")));
  assert_false(name_is(with_nul, "a"));
  assert_string_equal(with_nul->text, "a\\x00b");
  assert_true(name_is(names_intern(&names, (Slice){0}), ""));

  char letters[LIMIT_NAME_SHOWN * 2];
  memset(letters, 'x', sizeof letters);
  const Name *long_name = names_intern(&names, (Slice){letters, sizeof letters});
  assert_int_equal(long_name->length, sizeof letters);
  assert_string_equal(long_name->text + LIMIT_NAME_SHOWN, "...");
  arena_free(&arena);
}

TEST(map_keeps_values_in_the_order_of_insertion) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  Map map = map_new(&arena);
  int values[200];
  for (size_t key = 0; key < COUNT_OF(values); key++) {
    assert_null(map_get(&map, &key, sizeof key));
    void **slot = map_slot(&map, &key, sizeof key);
    assert_null(*slot);
    *slot = &values[key];
  }
  for (size_t key = 0; key < COUNT_OF(values); key++) {
    assert_ptr_equal(map_get(&map, &key, sizeof key), &values[key]);
    assert_ptr_equal(map_slot(&map, &key, sizeof key), &map.values.at[key]);
  }
  assert_int_equal(map.values.count, COUNT_OF(values));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_refuses_to_overflow),
      cmocka_unit_test(vector_keeps_its_items_when_it_cannot_grow),
      cmocka_unit_test(arena_allocations_are_aligned_and_apart),
      cmocka_unit_test(an_arena_within_another_keeps_its_items_together),
      cmocka_unit_test(arena_reuses_memory_after_a_reset),
      cmocka_unit_test(arena_remembers_an_impossible_size),
      cmocka_unit_test(hash_depends_on_every_byte_and_on_the_key),
      cmocka_unit_test(names_keep_their_identity_as_the_table_grows),
      cmocka_unit_test(names_hold_any_bytes),
      cmocka_unit_test(map_keeps_values_in_the_order_of_insertion),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
