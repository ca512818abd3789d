// The simple rule of `onnxcheck sizes` in words, for any format.
#pragma once

#include <onnxcheck.h>

#include "base/text.h"

// `name` is NULL for a row that relates variables. `reason` may be empty.
typedef void (*SizeRowHandler)(void *context, const char *name, Slice rule, Slice reason);

void sizes_word_rows(Heap *heap, const onnxcheck_sizes *sizes, SizeRowHandler handle, void *context);
// The example, and whether the rule is complete.
void sizes_word_closing(Text *line, const onnxcheck_sizes *sizes);
