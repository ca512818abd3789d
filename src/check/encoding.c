// Strings that must be UTF-8.
#include "base/utf8.h"
#include "check/checker.h"
#include "wire/list_reader.h"

static bool is_utf8(Checker *checker, Slice string, const char **shown) {
  if (utf8_is_valid(string))
    return true;
  *shown = text_shown(&checker->arena, string);
  return false;
}

bool strings_are_utf8(Checker *checker, List strings, size_t *position, const char **shown) {
  bool is_valid = true;
  *position = 0;
  if (strings.kind == LIST_STRINGS) {
    ListReader *reader = list_open(checker->model, strings, &checker->scratch);
    for (Slice string; is_valid && list_read_string(reader, &string); *position += is_valid)
      is_valid = is_utf8(checker, string, shown);
  } else {
    is_valid = is_utf8(checker, list_bytes(checker->model, strings, &checker->scratch), shown);
  }
  arena_reset(&checker->scratch);
  return is_valid;
}

void check_attribute_strings(Checker *checker, const Node *node, const Attribute *attribute) {
  size_t position;
  const char *shown;
  if (!attribute->list.count || strings_are_utf8(checker, attribute->list, &position, &shown))
    return;
  findings_add(checker->findings, RULE_INVALID_UTF8, place_of_attribute(node, attribute),
               "attribute '%s' holds a string that is not UTF-8: '%s'", attribute->name->text, shown);
  findings_help(checker->findings, "encode the text as UTF-8");
  tolerate(checker);
}
