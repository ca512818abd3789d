// The names of the built-in targets, such as "onnxruntime-1.26": a runtime and its release.
#pragma once

#include "base/text.h"

// Indices of built-in profiles, or builtin_count() where there is none.
typedef struct {
  size_t older, newer;
} Neighbours;

// A patch release, such as "onnxruntime-1.26.1", goes by its series.
size_t release_named(const char *name);
size_t release_after(size_t index);
// The nearest releases of the same runtime.
Neighbours release_neighbours(const char *name);
// People write a release as their package manager does: OnnxRuntime==1.20.1, onnxruntime@1.20.
void release_respell(Text *name, const char *typed);
// Adds "; the built-in ones are ...", of the runtime that was probably meant.
void release_add_known(Text *text, const char *misspelt);
