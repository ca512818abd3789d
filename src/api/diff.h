// What `onnxcheck diff` says of two results.
#pragma once

#include "api/result.h"
#include "diff/diff.h"

// The newer one's findings are worded. NULL when memory runs out.
const onnxcheck_diff *results_diff(const onnxcheck_result *old, onnxcheck_result *new);
// Faults that are held against neither model: a copy that Git has made has no data beside it, and the order
// of the nodes is no change.
bool diff_overlooks(const onnxcheck_rule *rule);

// diff_summary.c

void compare_targets(Differences *differences, const onnxcheck_verdict *old, const onnxcheck_verdict *new);
// Versions, weights by type, and operator counts.
void compare_contents(Differences *differences, const onnxcheck_info *old, const onnxcheck_info *new);
void compare_costs(Differences *differences, const onnxcheck_cost *old, const onnxcheck_cost *new,
                   bool tells_memory);
