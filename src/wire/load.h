// Loads a model as C++ protobuf would parse it, without reading its weights.
#pragma once

#include "diag/findings.h"
#include "ir/model.h"
#include "wire/source.h"

// How the messages are framed. One serves any number of loads; NULL when memory runs out.
const struct Layout *model_layout(Arena *arena);

// Returns false if there is no model to check: a finding then says what the file is instead, unless memory
// ran out or the source could not be read.
bool model_load(Model *model, const struct Layout *layout, Source *source, Arena *arena, Findings *findings);
