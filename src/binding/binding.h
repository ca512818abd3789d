// What the Python package calls. The two ship together, so this is no public interface.
#pragma once

#include "cli/program.h"

typedef struct {
  const char *name, *value; // `value` is NULL for a switch
} BindingOption;

typedef struct {
  const char *name; // a path, or what to call the model
  Slice memory;     // `data` is NULL for a path
} BindingModel;

typedef struct {
  const char *command;
  const BindingOption *options;
  size_t option_count;
  const BindingModel *models;
  size_t model_count;
} BindingRequest;

typedef struct {
  Slice report, json, complaints, fixed_model; // see Host
  int status;                                  // as the program would exit with
} BindingReply;

// NULL when memory runs out. Any number of threads may call it at once.
ONNXCHECK_API BindingReply *onnxcheck_binding_run(const BindingRequest *request);
ONNXCHECK_API void onnxcheck_binding_free(BindingReply *reply);
// The program itself.
ONNXCHECK_API int onnxcheck_binding_main(int count, char **words);
ONNXCHECK_API int onnxcheck_binding_newest_ir(void);
ONNXCHECK_API int onnxcheck_binding_newest_opset(void);
