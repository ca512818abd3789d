// What the next release of ONNX is known to add, where a model's opset does not show that it is newer.
#pragma once

#include "schema/schema.h"

#define ANNOUNCED_RELEASE "1.23"
enum { ANNOUNCED_IR = 14 };

// The opset from which the operator has the attribute; 0 if none is known.
static inline int announced_attribute_opset(const Schema *schema, Slice attribute) {
  bool is_window = slice_is(attribute, "left_window_size") || slice_is(attribute, "right_window_size");
  return is_window && !*schema->domain && strcmp(schema->name, "Attention") == 0 ? 25 : 0;
}
