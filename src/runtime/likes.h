// Nodes that no target can tell apart without looking at their surroundings, as those of a model's layers.
#pragma once

#include "ir/value_table.h"

typedef struct Likes {
  uint32_t **classes; // by graph, then by node: from 1 up to `count`, or 0 for a node that is in none
  size_t count;
} Likes;

// NULL without inference, and when memory runs out.
const Likes *find_likes(const Model *model, const ValueTable *table, Arena *arena);
