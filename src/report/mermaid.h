// A picture of the nodes around a fault, as a Mermaid flowchart.
#pragma once

#include <onnxcheck.h>

#include "base/text.h"

// Replaces the content of `out` by lines of ASCII: none if the fault has no node or value, or if no picture
// fits in LIMIT_PICTURE_BYTES.
void mermaid_draw(Text *out, const onnxcheck_diagnostic *diagnostic);
