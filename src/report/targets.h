// `onnxcheck targets`: the list of targets, and the table of those that load a model.
#pragma once

#include <jansson.h>

#include "report/report.h"

void targets_list(Stream *stream, const json_t *description);

// Whether one of the result's targets refuses the model, or with `needs_all` whether each does.
bool targets_refuse(Heap *heap, const onnxcheck_result *result, bool needs_all);
