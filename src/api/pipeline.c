// One check, from the bytes to the result.
#include <stdlib.h>

#include "api/checker.h"
#include "api/info.h"
#include "api/result.h"
#include "api/targets.h"
#include "check/check.h"
#include "lint/deep.h"
#include "lint/interface.h"
#include "lint/lint.h"
#include "wire/load.h"

// Where a model is: at `path`, else behind `descriptor`, else in `buffer`.
typedef struct {
  const char *path;
  const int *descriptor;
  Slice buffer;
} ModelLocation;

// What to do with an open source. A failure leaves its cause with the checker.
typedef onnxcheck_status (*Passes)(onnxcheck_checker *checker, onnxcheck_result *result);

// After either failure the model may be incomplete, so no further pass may look at it.
static bool is_sound(const onnxcheck_result *result) {
  return !result->heap.exhausted && !result->source.read_error;
}

// False if there is no model to go on with.
static bool load(const onnxcheck_checker *checker, onnxcheck_result *result) {
  if (!model_load(&result->model, checker->layout, &result->source, &result->arena, &result->findings) ||
      !is_sound(result))
    return false;
  check_structure(&result->model, &checker->schemas, &result->findings);
  return is_sound(result);
}

static onnxcheck_status analyse(onnxcheck_checker *checker, onnxcheck_result *result) {
  const Model *model = &result->model;
  Findings *findings = &result->findings;
  result->sizes.dims = result->sizes.shapes = map_new(&result->arena);
  if (checker->features[ONNXCHECK_INFER]) {
    if (model->graph && !given_sizes_select(&checker->sizes, model->graph, &result->sizes, &checker->cause))
      return ONNXCHECK_BAD_SETTING;
    // Schemas may have been added since the last model.
    while (checker->rules.count < schemas_count(&checker->schemas) && !result->heap.exhausted)
      (void)VECTOR_PUSH(&result->heap, checker->rules, (OperatorRules){0});
    if (is_sound(result))
      infer_model(model, &(InferSettings){result->sizes, find_rules, checker->rules.at}, &result->table,
                  findings);
  }
  if (is_sound(result))
    lint_model(model, &result->table, findings);
  if (is_sound(result) && checker->features[ONNXCHECK_DEEP] && !deep_check(model, findings, &checker->cause))
    return ONNXCHECK_UNREADABLE;
  Candidate candidate = {model, &checker->schemas, &result->table};
  if (is_sound(result) && checker->features[ONNXCHECK_VERDICTS])
    result->verdicts = targets_judge(&checker->targets, candidate, findings);
  if (is_sound(result))
    targets_check(&checker->targets, candidate, findings);
  if (is_sound(result) && checker->interface)
    interface_check(&checker->interface->model, model, findings);
  if (is_sound(result) && checker->features[ONNXCHECK_INFO])
    result->info = model_info(model);
  result->values = values_reserve(model, &result->table);
  return ONNXCHECK_OK;
}

static onnxcheck_status check_model(onnxcheck_checker *checker, onnxcheck_result *result) {
  onnxcheck_status status = load(checker, result) ? analyse(checker, result) : ONNXCHECK_OK;
  if (status == ONNXCHECK_OK && is_sound(result)) {
    findings_finish(&result->findings);
    result_add_diagnostics(result, checker->features[ONNXCHECK_EXCERPTS]);
  }
  return status;
}

static onnxcheck_status load_older_model(onnxcheck_checker *checker, onnxcheck_result *result) {
  static const SeveritySettings defaults;
  result->findings.settings = &defaults;
  if (load(checker, result) && result->model.graph)
    return ONNXCHECK_OK;
  const Findings *findings = &result->findings;
  if (is_sound(result))
    text_format(&checker->cause, "no interface to compare with: %s",
                findings->all.count ? findings->all.at[0].message : "it has no graph");
  return ONNXCHECK_BAD_SETTING;
}

static bool open_source(Source *source, ModelLocation input, Text *cause) {
  if (input.path)
    return source_open_path(source, input.path, cause);
  if (input.descriptor)
    return source_open_descriptor(source, *input.descriptor, cause);
  source_open_buffer(source, input.buffer.data, input.buffer.length);
  return true;
}

static onnxcheck_status run_passes(onnxcheck_checker *checker, onnxcheck_result *result, Passes passes) {
  size_t prefix = checker->cause.bytes.count;
  onnxcheck_status status = passes(checker, result);
  if (result->heap.exhausted)
    return ONNXCHECK_NO_MEMORY;
  if (result->source.read_error) {
    checker->cause.bytes.count = prefix; // whatever else went wrong followed from this
    source_add_error(&checker->cause, &result->source);
    return ONNXCHECK_UNREADABLE;
  }
  return status;
}

// Leaves the checker to be concluded.
static onnxcheck_status fill(onnxcheck_checker *checker, onnxcheck_result *result, ModelLocation input,
                             Passes passes) {
  result->arena = (Arena){.heap = &result->heap, .is_bulky = true};
  result->findings = (Findings){.arena = &result->arena, .settings = &checker->severities};
  bool is_open = open_source(&result->source, input, &checker->cause);
  onnxcheck_status status = is_open ? run_passes(checker, result, passes) : ONNXCHECK_UNREADABLE;
  source_close(&result->source);
  result->source = (Source){.descriptor = -1};
  result->findings.settings = NULL;
  return status;
}

static onnxcheck_status run(onnxcheck_checker *checker, ModelLocation input, Passes passes,
                            onnxcheck_result **made) {
  if (!checker->layout)
    checker->layout = model_layout(&checker->arena);
  onnxcheck_result *result = checker->layout ? heap_array(&checker->heap, 1, sizeof *result) : NULL;
  onnxcheck_status status =
      checker_conclude(checker, result ? fill(checker, result, input, passes) : ONNXCHECK_NO_MEMORY);
  if (status != ONNXCHECK_OK) {
    onnxcheck_result_free(result);
    result = NULL;
  }
  *made = result;
  return status;
}

onnxcheck_status onnxcheck_check_file(onnxcheck_checker *checker, const char *path,
                                      onnxcheck_result **result) {
  return run(checker, (ModelLocation){.path = path}, check_model, result);
}

onnxcheck_status onnxcheck_check_descriptor(onnxcheck_checker *checker, int descriptor,
                                            onnxcheck_result **result) {
  return run(checker, (ModelLocation){.descriptor = &descriptor}, check_model, result);
}

onnxcheck_status onnxcheck_check_buffer(onnxcheck_checker *checker, const void *data, size_t size,
                                        onnxcheck_result **result) {
  return run(checker, (ModelLocation){.buffer = {size ? data : "", size}}, check_model, result);
}

onnxcheck_status onnxcheck_set_interface(onnxcheck_checker *checker, const char *path) {
  onnxcheck_result *older;
  text_format(&checker->cause, "%s: ", path);
  onnxcheck_status status = run(checker, (ModelLocation){.path = path}, load_older_model, &older);
  if (older) {
    onnxcheck_result_free(checker->interface);
    checker->interface = older;
  }
  return status;
}

void onnxcheck_result_free(onnxcheck_result *result) {
  if (!result)
    return;
  values_free(result->values);
  free(result->sizes.dims.values.at);
  free(result->sizes.shapes.values.at);
  value_table_free(&result->table);
  findings_free(&result->findings);
  if (result->model.arena)
    model_free(&result->model);
  arena_free(&result->arena);
  free(result);
}

bool onnxcheck_size_was_used(const onnxcheck_result *result, const char *name) {
  return map_get(&result->sizes.dims, name, strlen(name)) ||
         map_get(&result->sizes.shapes, name, strlen(name));
}

const char *onnxcheck_data_file_at(const onnxcheck_result *result, size_t index) {
  return index < result->model.data_files.count ? result->model.data_files.at[index] : NULL;
}

const char *onnxcheck_result_info(const onnxcheck_result *result) {
  return result->info;
}

const char *onnxcheck_result_verdicts(const onnxcheck_result *result) {
  return result->verdicts;
}
