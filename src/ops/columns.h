// Attributes that hold a model's tables: lists or tensors, often parallel, and perhaps a million long.
#pragma once

#include "infer/op.h"

// The members of a list or the elements of a tensor; 0 if the node has no such attribute.
int64_t column_length(const Op *op, const char *name);
// The type of the labels or categories in a list, which holds strings or integers.
Element column_label_element(const Op *op, const char *name);
bool column_require_present(Op *op, Breach breach, const char *name);
bool column_require_filled(Op *op, Breach breach, const char *name);
// An absent column counts as empty. `meaning` completes "it must have ...".
bool column_require_length(Op *op, Breach breach, const char *name, int64_t length, const char *meaning);
// Too few members cannot run, while runtimes pass over spare ones.
void column_require_enough(Op *op, const char *name, int64_t length, const char *meaning);
// The node has at most one of the two attributes.
bool column_require_not_both(Op *op, const char *first, const char *second);
// Of two lists that stand for each other, the first that has members.
const char *column_choose(Op *op, const char *first, const char *second, Breach if_none, Breach if_both);
// The first input holds strings if the list does, and only then. `entry` is what the list has, such as
// "category", and the last two name the lists for each type.
void column_require_searchable(Op *op, const char *name, const char *entry, const char *for_strings,
                               const char *for_numbers);
// If the attribute is a tensor, it has one dimension.
bool column_require_flat(Op *op, Breach breach, const char *name);
// If the attribute is a tensor and both types are known, they are the same. `meaning` says where `element`
// comes from.
bool column_require_element(Op *op, Breach breach, const char *name, Element element, const char *meaning);

enum { COLUMN_BLOCK = 256 };

// Reads a list of integers in constant memory.
typedef struct {
  ListReader *reader;
  size_t next, count;
  int64_t block[COLUMN_BLOCK];
} Column;

void column_open(Column *column, const Op *op, const char *name);
void column_refill(Column *column);

// 0 past the end.
static inline int64_t column_next(Column *column) {
  if (column->next == column->count)
    column_refill(column);
  return column->block[column->next++];
}

// Finds the first member of a list of integers that is not from `lowest` to `highest`.
bool column_find_outside(const Op *op, const char *name, int64_t lowest, int64_t highest, int64_t *member);
