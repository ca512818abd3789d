// What `onnxcheck info` says of a model.
#pragma once

#include "ir/model.h"

// A JSON object, in the model's arena. The model has been through the structural check.
const char *model_info(const Model *model);
