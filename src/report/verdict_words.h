// The rows of `onnxcheck targets MODEL` in words, for any format.
#pragma once

#include <onnxcheck.h>

#include "base/text.h"

#define UNVERIFIED_FOOTNOTE "* not verified by loading"

typedef void (*RemarkHandler)(void *context, Slice remark);

// The last of the releases that share a row with this one.
const onnxcheck_verdict *verdict_row_end(const onnxcheck_verdict *verdict);
// Replaces the content of `name`, and returns it.
Slice verdict_row_name(Text *name, const onnxcheck_verdict *first);
// yes, maybe or no
const char *verdict_answer(onnxcheck_effect effect);
// The text of a row after its answers, a line at a time.
void verdict_word_remarks(Heap *heap, const onnxcheck_verdict *verdict, RemarkHandler handle, void *context);
