// What is behind an onnxcheck_result. Once the check is over, nothing here leads to the checker or the file.
#pragma once

#include "api/identity.h"
#include "infer/infer.h"
#include "onnxcheck.h"
#include "wire/source.h"

struct onnxcheck_diagnostic {
  const Finding *finding;
  const char *path;
  const char *excerpt; // or NULL
  Identity identity;
};

struct onnxcheck_value {
  struct ValueList *values;
  const Value *value;
};

// The values as the API shows them. Their memory is set aside by the check, and is first touched when a
// value is asked for, so that asking cannot fail and not asking costs nothing.
typedef struct ValueList {
  const Model *model;
  const ValueTable *table;
  onnxcheck_value *at;
  size_t count;
  uint32_t *by_name; // for each name's id: 1 + the position in `at` of the main graph's value, or 0
  bool is_listed;
  Text spelling;
  Names texts; // each text that was handed out, once
} ValueList;

struct onnxcheck_result {
  Heap heap;
  Arena arena;
  Source source;
  Model model;
  GivenSizes sizes; // that were used; only the names outlast the check
  ValueTable table;
  Findings findings;
  onnxcheck_diagnostic *diagnostics; // one for each finding
  size_t counts[ONNXCHECK_ERROR + 1];
  ValueList *values; // NULL if the file is no model
  const char *info, *verdicts;
};

// Turns the finished findings into diagnostics.
void result_add_diagnostics(onnxcheck_result *result, bool wants_excerpts);

// NULL when memory runs out.
ValueList *values_reserve(const Model *model, const ValueTable *table);
void values_free(ValueList *values);

// The API's way to return a string. `length` may be NULL.
static inline const char *hand_out(Slice text, size_t *length) {
  if (length)
    *length = text.length;
  return text.data;
}
