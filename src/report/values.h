// The values that `onnxcheck shapes` lists.
#pragma once

#include "report/report.h"

void values_add_text(Stream *stream, const Outcome *outcome);
// The member "values". `result` may be NULL.
void values_write(Report *report, const onnxcheck_result *result);
