#include "ops/columns.h"

int64_t column_length(const Op *op, const char *name) {
  const Tensor *tensor = op_tensor(op, name);
  int64_t count;
  if (!tensor)
    return op_list(op, name).count;
  return tensor_count(tensor, &count) ? count : 0;
}

Element column_label_element(const Op *op, const char *name) {
  return op_list(op, name).kind == LIST_STRINGS ? ELEMENT_STRING : ELEMENT_INT64;
}

bool column_require_present(Op *op, Breach breach, const char *name) {
  if (op_has_attribute(op, name))
    return true;
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, name, "needs the attribute '%s'", name);
  op_help(op, "the schema lets it be left out, but the node has no meaning without it");
  return false;
}

bool column_require_filled(Op *op, Breach breach, const char *name) {
  if (!column_require_present(op, breach, name))
    return false;
  if (column_length(op, name))
    return true;
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, name, "attribute '%s' is empty", name);
  op_help(op, "give it at least one member; was the model converted before it was fitted?");
  return false;
}

bool column_require_length(Op *op, Breach breach, const char *name, int64_t length, const char *meaning) {
  int64_t count = column_length(op, name);
  return count == length || op_fail_length(op, breach, name, count, length, meaning);
}

void column_require_enough(Op *op, const char *name, int64_t length, const char *meaning) {
  column_require_length(op, column_length(op, name) < length ? UNRUNNABLE : TOLERATED, name, length, meaning);
}

static bool fail_both(Op *op, Breach breach, const char *first, const char *second) {
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, first, "has both '%s' and '%s'", first, second);
  op_help(op, "they stand for each other; remove one");
  return false;
}

bool column_require_not_both(Op *op, const char *first, const char *second) {
  return !op_has_attribute(op, first) || !op_has_attribute(op, second) ||
         fail_both(op, REJECTED, first, second);
}

const char *column_choose(Op *op, const char *first, const char *second, Breach if_none, Breach if_both) {
  bool has_first = column_length(op, first), has_second = column_length(op, second);
  if (has_first && has_second) {
    fail_both(op, if_both, first, second);
  } else if (!has_first && !has_second) {
    op_fail_on(op, if_none, RULE_INVALID_ATTRIBUTE_VALUE, first, "needs members in '%s' or '%s'", first,
               second);
    op_help(op, "set exactly one of the two");
  }
  return has_first ? first : second;
}

void column_require_searchable(Op *op, const char *name, const char *entry, const char *for_strings,
                               const char *for_numbers) {
  Element element = op_element(op, 0);
  if (element && (element == ELEMENT_STRING) != (column_label_element(op, name) == ELEMENT_STRING)) {
    op_fail(op, TOLERATED, RULE_TYPE_MISMATCH, "looks %s up in '%s', so it finds no %s", op_input_text(op, 0),
            name, entry);
    op_help(op, "use '%s' for strings and '%s' for numbers", for_strings, for_numbers);
  }
}

bool column_require_flat(Op *op, Breach breach, const char *name) {
  const Tensor *tensor = op_tensor(op, name);
  if (!tensor || tensor->rank == 1)
    return true;
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, name, "attribute '%s' has %u dimensions, but needs 1",
             name, tensor->rank);
  op_help(op, "store it as a vector");
  return false;
}

bool column_require_element(Op *op, Breach breach, const char *name, Element element, const char *meaning) {
  const Tensor *tensor = op_tensor(op, name);
  Element actual = tensor ? tensor_element(tensor) : ELEMENT_UNDEFINED;
  if (!actual || !element || actual == element)
    return true;
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, name, "attribute '%s' holds %s, but needs %s", name,
             element_name(actual), element_name(element));
  op_help(op, "'%s' must have %s", name, meaning);
  return false;
}

void column_open(Column *column, const Op *op, const char *name) {
  List list = op_list(op, name);
  column->reader = list.kind == LIST_INTEGERS ? list_open(op_model(op), list, op_scratch(op)) : NULL;
  column->next = column->count = 0;
}

void column_refill(Column *column) {
  column->next = 0;
  column->count = list_read(column->reader, column->block, COLUMN_BLOCK);
  if (!column->count)
    column->block[column->count++] = 0;
}

bool column_find_outside(const Op *op, const char *name, int64_t lowest, int64_t highest, int64_t *member) {
  Column column;
  column_open(&column, op, name);
  for (size_t left = op_list(op, name).count; left; left--) {
    int64_t next = column_next(&column);
    if (next < lowest || next > highest) {
      *member = next;
      return true;
    }
  }
  return false;
}
