// What the library knows, as the JSON that both it and the program give.
#pragma once

#include "onnxcheck.h"
#include "json/writer.h"

static inline Slice slice_of_bytes(onnxcheck_bytes bytes) {
  return (Slice){bytes.data, bytes.length};
}

const char *severity_name(onnxcheck_severity severity);

// These two write the members alone.
void write_info(JsonWriter *writer, const onnxcheck_info *info);
void write_diff(JsonWriter *writer, const onnxcheck_diff *diff);
void write_verdicts(JsonWriter *writer, const char *key, const onnxcheck_verdict *verdict);
void write_location(JsonWriter *writer, const char *key, const onnxcheck_location *location);
void write_sizes(JsonWriter *writer, const char *key, const onnxcheck_sizes *sizes);
void write_rule(JsonWriter *writer, const onnxcheck_rule *rule);
void write_target(JsonWriter *writer, const onnxcheck_target *target);
