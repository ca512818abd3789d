// Keeping any bytes as text in a quoted label of Mermaid, which reads HTML, Markdown, math and icons there.
#pragma once

#include "base/text.h"

// Without its middle if it has more than `longest` bytes: exporters' names differ at the end.
void mermaid_add_label(Text *out, Slice bytes, size_t longest);
