// Heads, for the other operators that attend.
#pragma once

#include "infer/op.h"

// The size of a head, where `attribute` says how many make up `hidden`.
Dim attention_head_size(Op *op, Breach breach, Dim hidden, const char *attribute);
