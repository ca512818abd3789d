// What is behind an onnxcheck_checker.
#pragma once

#include "api/budgets.h"
#include "api/conclude.h"
#include "infer/infer.h"
#include "onnxcheck.h"
#include "runtime/catalog.h"

enum { FEATURE_COUNT = ONNXCHECK_COMPARABLE + 1 };

struct onnxcheck_cache {
  Cache cache;
  VECTOR(onnxcheck_result *) models;
};

struct onnxcheck_checker {
  Heap heap;
  Arena arena; // copies of the settings
  Text cause;  // why the call in progress fails, in any bytes
  Text error;  // the last failure's cause, made printable
  bool has_run_out;
  Arena descriptions;     // holds the last one
  onnxcheck_cache *cache; // the user's, or `own_cache`
  onnxcheck_cache own_cache;

  bool features[FEATURE_COUNT];
  SeveritySettings severities;
  GivenSizes sizes;
  Schemas schemas;
  Catalog targets;
  const onnxcheck_result *interface; // the older model, or NULL
  const onnxcheck_result *compared;  // the same, for a diff
  Budgets budgets;
  const char *data_folder; // with its final slash; or NULL

  // Worked out by the first check that needs them, for all.
  const struct Layout *layout;
  VECTOR(OperatorRules) rules; // by schema id
};

// Every call that returns a status returns it through one of these, which ready the checker for the next.
// Running out of memory overrides `status`.
onnxcheck_status checker_conclude(onnxcheck_checker *checker, onnxcheck_status status);
onnxcheck_status checker_refuse(onnxcheck_checker *checker, const char *format, ...) PRINTF_LIKE(2);

// The built-in ones, or the callbacks that the operator was registered with.
OperatorRules find_rules(const Schema *schema);

// Refuses a name that covers no rule.
onnxcheck_status checker_refuse_rules(onnxcheck_checker *checker, const char *name);
