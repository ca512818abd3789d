// What is behind an onnxcheck_node.
#pragma once

#include "infer/inference.h"
#include "onnxcheck.h"

struct onnxcheck_node {
  Op *op;
  VECTOR(Dim) symbolic; // what the handles that were given out stand for
};
