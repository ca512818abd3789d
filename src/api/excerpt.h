// A node and its operands, as a diagnostic shows them:
//
//   features = Conv(image, stem.weight)  group=1
//     image        float[batch,4,224,224]   graph input
//     stem.weight  float[64,3,7,7]          initializer
#pragma once

#include "diag/findings.h"
#include "ir/value_table.h"

// Adds printable lines, bounded in number and length, with no newline after the last. `place` has a node.
void excerpt_add(Text *text, const ValueTable *table, Place place);
