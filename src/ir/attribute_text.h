// Short, printable text for the parts of a node. It reads nothing from the file.
#pragma once

#include "base/text.h"
#include "ir/node.h"

// Without its middle if it is long: exporters' names differ at the end.
void add_short_word(Text *text, Slice word);
void add_short_name(Text *text, const Name *name);
// float[8,3]
void add_tensor_type(Text *text, const Tensor *tensor);
void add_attribute_value(Text *text, const Attribute *attribute);
