// Normalisations, for the operators that fuse one.
#pragma once

#include "infer/op.h"

// Normalises `shape` over the attribute `axis` (by default -1) and all later axes. Returns the shape of the
// statistics, in which those axes are 1.
Shape normalization_statistics(Op *op, Shape shape);
// A scale or bias, which is broadcast to the normalised shape.
void normalization_require_factor(Op *op, size_t input, Shape shape);
// Sets an output of statistics, whose element type is the attribute stash_type.
void normalization_set_stash(Op *op, size_t output, Shape statistics);
// Requires the channels to fall into equal groups, whose number is that attribute.
void normalization_require_groups(Op *op, Dim channels, const char *attribute);
