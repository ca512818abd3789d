// What an attribute or an operand was, and what it is now.
#pragma once

#include "diff/match.h"

// An attribute of one of the two models. A zeroed one is not set.
typedef struct {
  const Attribute *attribute;
  Digest digest;
} AttributeState;

bool attributes_differ(const AttributeState states[static 2]);
// strides was [2,2], and is now [1,1]
void add_attribute_change(Text *text, const Outline *const outlines[static 2],
                          const AttributeState states[static 2], Arena *scratch);
// Goes on with: was 'x', and is now 'z'
void add_operand_change(Text *text, const Outline *const outlines[static 2],
                        const Value *const values[static 2], Arena *scratch);
