// The inputs whose elements onnx's shape inference reads, in onnx.checker and in ONNX Runtime alike.
// It fails on one that is kept in external data.
#pragma once

#include "ir/model.h"
#include "schema/schema.h"

// An initializer or a Constant.
bool value_is_external(const Value *value);
// For a node that has a schema.
bool is_external_shape_input(const Node *node, size_t input);
