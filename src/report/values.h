// The values that `onnxcheck shapes` lists.
#pragma once

#include "report/report.h"

void values_add_text(Stream *stream, const Outcome *outcome);
// A JSON array.
void values_add_json(Stream *stream, const onnxcheck_result *result);
