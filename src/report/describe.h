// What the library knows, for people.
#pragma once

#include "onnxcheck.h"
#include "report/stream.h"

// These two take what onnxcheck_rule_at() does. A line for each rule, by group; all about each.
void rules_list(Stream *stream, const char *name);
void rules_explain(Stream *stream, const char *name);
void schemas_show(Stream *stream, const onnxcheck_schema *schema);
void targets_list(Stream *stream, const onnxcheck_target *targets);
