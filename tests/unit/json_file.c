// Reading JSON files: encodings, and the place and cause of each kind of mistake.
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "json/file.h"

#define BYTES(literal) ((Slice){literal, sizeof(literal) - 1})

typedef struct {
  Heap heap;
  Text error;
  JsonFile file;
} Fixture;

static int set_up(void **state) {
  Fixture *fixture = *state = calloc(1, sizeof *fixture);
  if (fixture)
    fixture->error.heap = &fixture->heap;
  return !fixture;
}

static int tear_down(void **state) {
  Fixture *fixture = *state;
  json_file_close(&fixture->file);
  text_free(&fixture->error);
  free(fixture);
  return 0;
}

static bool parse(Fixture *fixture, Slice content) {
  json_file_close(&fixture->file);
  text_clear(&fixture->error);
  return json_file_parse(&fixture->file, "f", content, &fixture->error);
}

static void expect_error(Fixture *fixture, bool result, const char *start) {
  if (result || !slice_starts_with(text_slice(&fixture->error), start))
    fail_msg("expected \"%s\", got \"%s\"", start, text_string(&fixture->error));
  text_clear(&fixture->error);
}

static void every_encoding_gives_the_same_value(void **state) {
  Fixture *fixture = *state;
  const Slice files[] = {
      BYTES("{\"k\":\"\xc3\xa9\xf0\x9f\x98\x80\"}"),
      BYTES("\xef\xbb\xbf{\r\n\"k\":\"\xc3\xa9\xf0\x9f\x98\x80\"}\r\n"),
      BYTES("\xff\xfe{\0\"\0k\0\"\0:\0\"\0\xe9\0\x3d\xd8\x00\xde\"\0}\0"),
      BYTES("{\0\"\0k\0\"\0:\0\"\0\xe9\0\x3d\xd8\x00\xde\"\0}\0"),
      BYTES("\xfe\xff\0{\0\"\0k\0\"\0:\0\"\0\xe9\xd8\x3d\xde\x00\0\"\0}"),
      BYTES("\0{\0\"\0k\0\"\0:\0\"\0\xe9\xd8\x3d\xde\x00\0\"\0}"),
  };
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    assert_true(parse(fixture, files[i]));
    assert_string_equal(json_string_value(json_object_get(fixture->file.root, "k")),
                        "\xc3\xa9\xf0\x9f\x98\x80");
  }
}

static void syntax_errors_have_a_place_and_a_cause(void **state) {
  const struct {
    Slice content;
    const char *error;
  } cases[] = {
      {BYTES(""), "f: the file is empty"},
      {BYTES("\xef\xbb\xbf \r\n"), "f: the file is empty"},
      {BYTES(" [1]"), "f:1:2: the file must hold an object, not a list"},
      {BYTES("null"), "f:1:1: the file must hold an object, not null"},
      {BYTES("version: 1"), "f:1:1: this is not JSON"},
      {BYTES("// note\n{}"), "f:1:1: JSON has no comments"},
      {BYTES("{\"a\": 1 /* note */}"), "f:1:9: JSON has no comments"},
      {BYTES("{\"a\": 1,\r\n  # note\r\n}"), "f:2:3: JSON has no comments"},
      {BYTES("{}\n// note"), "f:2:1: JSON has no comments"},
      {BYTES("{\"a\": [1,\n]}"), "f:1:9: JSON allows no trailing comma before ']'"},
      {BYTES("{\"\xc3\xa9\": 1, }"), "f:1:8: JSON allows no trailing comma before '}'"},
      {BYTES("{\"a\": 1,\r \"a\": 2}"), "f:2:2: the key \"a\" occurs twice"},
      {BYTES("{\"a\": 1\n \"b\": 2}"), "f:2:2: a comma is missing"},
      {BYTES("{'a': 1}"), "f:1:2: JSON strings need double quotes"},
      {BYTES("{\u201ca\u201d: 1}"), "f:1:2: JSON strings need straight double quotes"},
      {BYTES("{a: 1}"), "f:1:2: a key needs double quotes"},
      {BYTES("{\"a\":\u00a0 1}"), "f:1:6: this is a no-break space"},
      {BYTES("{\"a\": True}"), "f:1:7: JSON spells these words"},
      {BYTES("{\"a\": -Infinity}"), "f:1:7: JSON has only finite numbers"},
      {BYTES("{\"a\": 99999999999999999999}"), "f:1:7: this number is too large"},
      {BYTES("{\"a\": \"C:\\models\"}"), "f:1:7: this string has an invalid escape"},
      {BYTES("{\"a\": \"x\\u0000\"}"), "f:1:7: a string cannot hold \\u0000"},
      {BYTES("{\"a\": \"x\r\n}"), "f:1:7: this string is not closed on its line"},
      {BYTES("{\"a\": \"x"), "f:1:7: this string is not closed"},
      {BYTES("{\"a\": [1"), "f:1:9: the file ends too soon"},
      {BYTES("{\"a\": [1,\n"), "f:2:1: the file ends too soon"},
      {BYTES("{} {}"), "f:1:4: there is more text"},
      {BYTES("{\"a\" 1}"), "f:1:6: invalid JSON: ':' expected"},
      {BYTES("{\"a\": \x1b}"), "f:1:7: invalid JSON: a value expected, not '\\x1b'"},
      {BYTES("{\"a\": 01}"), "f:1:7: invalid JSON: a value expected, not '01'"},
      {BYTES("{\"a\": 1.}"), "f:1:7: invalid JSON"},
      {BYTES("{\"a\": 1e+}"), "f:1:7: invalid JSON"},
      {BYTES("{\"a\": 1e999}"), "f:1:7: this number is too large"},
      {BYTES("{\"a\": [1}"), "f:1:9: invalid JSON: ',' or ']' expected"},
      {BYTES("{\"a\": \"\\ud83d\"}"), "f:1:7: this string has half of a"},
      {BYTES("{\"a\": \"\\u12\"}"), "f:1:7: this string has an invalid escape"},
      {BYTES("{\"a\": \"\t\"}"), "f:1:7: this string has a control character"},
      {BYTES("{\"caf\xe9\": 1}"), "f:1:6: this is not UTF-8"},
      {BYTES("\xff\xfe\0\0{\0\0\0"), "f:1:1: this is not UTF-8"},
      {BYTES("\xff\xfe{\0\x3d\xd8"), "f:1:2: this is not UTF-8"},
      {BYTES("\xff\xfe{\0}"), "f:1:2: the file ends in the middle"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    expect_error(*state, parse(*state, cases[i].content), cases[i].error);
}

static void values_are_those_that_jansson_reads(void **state) {
  Fixture *fixture = *state;
  const char *text =
      "{\"\\u00e9\\/\": \"\\\"\\\\\\b\\f\\n\\r\\t\\uD83D\\ude00\", \"\": [[], {}, true, false, null],"
      "\"n\": [0, -0, -9223372036854775808, 0.1, -1.5E+3, 9.999999747378752e-06, 1e-999, 2e3]}";
  json_t *expected = json_loads(text, 0, NULL);
  assert_true(parse(fixture, slice_of(text)) && json_equal(fixture->file.root, expected));
  json_decref(expected);
}

static void values_are_found_in_the_text(void **state) {
  Fixture *fixture = *state;
  JsonFile *file = &fixture->file;
  assert_true(
      parse(fixture, BYTES("{\"a\\\"[\": [true, {}, \"],\"],\n \"b\": {\"x\": true, \"y\": [null, null]}}")));
  const json_t *b = json_object_get(file->root, "b");
  expect_error(fixture, json_file_fail(file, file->root, NULL, "no"), "f:1:1: no");
  expect_error(fixture, json_file_fail(file, b, "absent", "no"), "f:2:7: no");
  expect_error(fixture, json_file_fail(file, b, "x", "no %s", "\n"), "f:2:13: no \\n");
  expect_error(fixture, json_file_fail_at(file, json_object_get(b, "y"), 1, "no"), "f:2:31: no");
  expect_error(fixture, json_file_fail_at(file, json_object_get(b, "y"), 2, "no"), "f:2:24: no");
}

static void keys_members_and_versions_are_checked(void **state) {
  Fixture *fixture = *state;
  JsonFile *file = &fixture->file;
  assert_true(parse(fixture, BYTES("{\"version\": 2, \"strcit\": false}")));
  assert_true(json_file_check_version(file, 2));
  expect_error(fixture, json_file_check_version(file, 1), "f:1:13: version 2 is newer");
  expect_error(fixture, json_file_check_keys(file, file->root, (const char *[]){"version", "strict", NULL}),
               "f:1:16: unknown key 'strcit'; did you mean 'strict'?");
  expect_error(fixture, json_file_check_keys(file, file->root, (const char *[]){"version", "jobs", NULL}),
               "f:1:16: unknown key 'strcit'; the keys here are version, jobs");
  json_t *member;
  assert_true(json_file_member(file, file->root, "strcit", JSON_TRUE, true, &member) &&
              json_is_false(member));
  assert_true(json_file_member(file, file->root, "version", JSON_REAL, true, &member) && member);
  assert_true(json_file_member(file, file->root, "jobs", JSON_INTEGER, false, &member) && !member);
  expect_error(fixture, json_file_member(file, file->root, "jobs", JSON_INTEGER, true, &member),
               "f:1:1: the key 'jobs' is missing");
  expect_error(fixture, json_file_member(file, file->root, "version", JSON_ARRAY, true, &member),
               "f:1:13: 'version' must be a list, not an integer");
  assert_true(parse(fixture, BYTES("{}")));
  expect_error(fixture, json_file_check_version(file, 1), "f:1:1: the key 'version' is missing");
}

static void unreadable_paths_name_the_cause(void **state) {
  Fixture *fixture = *state;
  const char *const cases[][2] = {
      {".", ".: this is a folder"},
      {"no-such.json", "no-such.json: cannot be read: No such file"},
      {"/dev/zero", "/dev/zero: the file is too large"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    expect_error(fixture, json_file_open(&fixture->file, cases[i][0], &fixture->error), cases[i][1]);
    json_file_close(&fixture->file);
  }
}

static size_t allocations_left;

static void *scarce_malloc(size_t size) {
  if (allocations_left) {
    allocations_left--;
    return malloc(size);
  }
  errno = ENOMEM;
  return NULL;
}

static void running_out_of_memory_is_no_syntax_error(void **state) {
  Fixture *fixture = *state;
  json_set_alloc_funcs(scarce_malloc, free);
  for (size_t budget = 0;; budget++) {
    allocations_left = budget;
    fixture->heap.exhausted = false;
    if (parse(fixture,
              BYTES("{\"a\": [1, 2.50000000000000001, \"more than sixteen bytes\", {\"c\": null}]}")))
      break;
    assert_true(fixture->heap.exhausted);
    assert_string_equal(text_string(&fixture->error), "f: out of memory");
  }
  json_set_alloc_funcs(malloc, free);
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(every_encoding_gives_the_same_value),      TEST(values_are_those_that_jansson_reads),
      TEST(syntax_errors_have_a_place_and_a_cause),   TEST(values_are_found_in_the_text),
      TEST(keys_members_and_versions_are_checked),    TEST(unreadable_paths_name_the_cause),
      TEST(running_out_of_memory_is_no_syntax_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
