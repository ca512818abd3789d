// Slices, UTF-8, the string builder and suggestions.
#include "base/limits.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/utf8.h"
#include "unit.h"

TEST(slices_compare_by_all_their_bytes) {
  assert_true(slice_equals((Slice){0}, slice_of("")));
  assert_false(slice_is((Slice){"a\0", 2}, "a"));
  assert_true(slice_starts_with(slice_of("ai.onnx.ml"), "ai.onnx"));
  assert_false(slice_starts_with((Slice){"ai.onnx", 2}, "ai.onnx"));
  assert_true(slice_compare(slice_of("Conv"), slice_of("ConvInteger")) < 0);
  assert_true(slice_compare(slice_of("\xff"), slice_of("ab")) > 0);
}

TEST(utf8_decodes_the_ends_of_each_range) {
  static const struct {
    const char *text;
    uint32_t code;
  } cases[] = {{"\x7f", 0x7f},
               {"\xc2\x80", 0x80},
               {"\xdf\xbf", 0x7ff},
               {"\xe0\xa0\x80", 0x800},
               {"\xed\x9f\xbf", 0xd7ff},
               {"\xee\x80\x80", 0xe000},
               {"\xf0\x90\x80\x80", 0x10000},
               {"\xf4\x8f\xbf\xbf", 0x10ffff}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    uint32_t code = 0;
    Slice text = slice_of(cases[i].text);
    assert_int_equal(utf8_decode(text, &code), text.length);
    assert_int_equal(code, cases[i].code);
    assert_int_equal(utf8_decode((Slice){text.data, text.length - 1}, &code), 0);
  }
}

TEST(utf8_refuses_overlong_forms_surrogates_and_stray_bytes) {
  static const char *const cases[] = {"\x80",
                                      "a\xc3",
                                      "\xc3(",
                                      "\xc0\x80",
                                      "\xe0\x9f\xbf",
                                      "\xed\xa0\x80",
                                      "\xf0\x8f\xbf\xbf",
                                      "\xf4\x90\x80\x80",
                                      "\xf8\x88\x80\x80\x80"};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_false(utf8_is_valid(slice_of(cases[i])));
  assert_true(utf8_is_valid((Slice){"a\0\xc3\xa9", 4}));
}

TEST(text_grows_clears_and_finishes) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  Text text = {.heap = &heap};
  assert_string_equal(text_string(&text), "");
  for (int i = 0; i < 1000; i++)
    text_format(&text, "%03d,", i);
  assert_int_equal(text_slice(&text).length, 4000);
  assert_string_equal(text_string(&text) + 3992, "998,999,");
  text_clear(&text);
  assert_string_equal(text_string(&text), "");
  text_add(&text, "ab");
  text_add_slice(&text, (Slice){"cde", 1});
  assert_string_equal(text_finish(&text, &arena), "abc");
  arena_free(&arena);
}

TEST(shown_text_has_nothing_that_a_terminal_acts_on) {
  static const char reversal[] = {'\xe2', '\x80', '\xae', 0};
  static const char *const cases[][2] = {
      {"caf\xc3\xa9", "caf\xc3\xa9"}, {"a\n\r\tb", "a\\n\\r\\tb"}, {"\x1b[2J\x7f", "\\x1b[2J\\x7f"},
      {"\xc2\x9b", "\\u009b"},        {reversal, "\\u202e"},       {"\xff-\xc3", "\\xff-\\xc3"},
      {"\xef\xbf\xbf", "\\uffff"}};
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(text_shown(&arena, slice_of(cases[i][0])), cases[i][1]);
  arena_free(&arena);
}

TEST(shown_text_is_valid_when_the_cut_splits_a_character) {
  char bytes[LIMIT_NAME_SHOWN + 1];
  memset(bytes, 'x', sizeof bytes);
  bytes[LIMIT_NAME_SHOWN - 1] = '\xc3';
  bytes[LIMIT_NAME_SHOWN] = '\xa9';
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  assert_true(utf8_is_valid(slice_of(text_shown(&arena, (Slice){bytes, sizeof bytes}))));
  arena_free(&arena);
}

static const char *nearest(const char *misspelt) {
  static const char *const names[] = {
      "", "x", "Relu", "hidden_1", "hidden_2", "hidden", "LayerNormalization"};
  Suggestion suggestion = suggestion_for(slice_of(misspelt));
  for (size_t i = 0; i < COUNT_OF(names); i++)
    suggestion_offer(&suggestion, slice_of(names[i]));
  return suggestion.best.data ? suggestion.best.data : "nothing";
}

TEST(suggestion_is_the_first_of_the_nearest_names) {
  assert_string_equal(nearest("hiden"), "hidden");
  assert_string_equal(nearest("hidden_3"), "hidden_1");
  assert_string_equal(nearest("RELU"), "Relu");
  assert_string_equal(nearest("Rleu"), "Relu");
  assert_string_equal(nearest("LayrNormalisaton"), "LayerNormalization");
}

TEST(suggestion_is_never_far_fetched) {
  assert_string_equal(nearest(""), "nothing");
  assert_string_equal(nearest("y"), "nothing");
  assert_string_equal(nearest("Relu"), "nothing");
  assert_string_equal(nearest("BatchNormalization"), "nothing");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(slices_compare_by_all_their_bytes),
      cmocka_unit_test(utf8_decodes_the_ends_of_each_range),
      cmocka_unit_test(utf8_refuses_overlong_forms_surrogates_and_stray_bytes),
      cmocka_unit_test(text_grows_clears_and_finishes),
      cmocka_unit_test(shown_text_has_nothing_that_a_terminal_acts_on),
      cmocka_unit_test(shown_text_is_valid_when_the_cut_splits_a_character),
      cmocka_unit_test(suggestion_is_the_first_of_the_nearest_names),
      cmocka_unit_test(suggestion_is_never_far_fetched),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
