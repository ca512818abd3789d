// What a result gives out as it is.
#include "api/result.h"

#include <stdlib.h>

void onnxcheck_result_free(onnxcheck_result *result) {
  if (!result)
    return;
  text_free(&result->view.spelling);
  arena_free(&result->arena);
  free(result);
}

bool onnxcheck_size_was_used(const onnxcheck_result *result, const char *name) {
  return map_get(&result->sizes.dims, name, strlen(name)) ||
         map_get(&result->sizes.shapes, name, strlen(name)) ||
         map_get(&result->sizes.values, name, strlen(name));
}

const char *onnxcheck_data_file_at(const onnxcheck_result *result, size_t index) {
  return index < result->model.data_files.count ? result->model.data_files.at[index].path : NULL;
}

const char *onnxcheck_result_info(const onnxcheck_result *result) {
  return result->info_json;
}

const char *onnxcheck_result_verdicts(const onnxcheck_result *result) {
  return result->verdicts_json;
}

const onnxcheck_info *onnxcheck_info_of(const onnxcheck_result *result) {
  return result->info;
}

const onnxcheck_verdict *onnxcheck_verdicts_of(const onnxcheck_result *result) {
  return result->verdicts;
}

const onnxcheck_sizes *onnxcheck_sizes_of(const onnxcheck_result *result) {
  return result->accepted;
}

const char *onnxcheck_result_sizes(const onnxcheck_result *result) {
  return result->sizes_json;
}

const onnxcheck_diff *onnxcheck_diff_of(const onnxcheck_result *result) {
  return result->diff;
}
