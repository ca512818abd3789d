// The words in which messages name sizes, nodes and gaps.
#pragma once

#include "ir/value_table.h"
#include "solve/solver.h"

// Goes on with a list such as "batch=2, seq=7".
void add_size_text(Text *text, const Solver *solver, size_t variable, int64_t size);
// As "batch=2, seq=7", for those that are not negative. Never NULL.
const char *point_text(const Solver *solver, const int64_t *point);
// Why the requirements may not be all; "" if they are.
const char *gap_text(Arena *arena, Gap gap);
// As users know it: "Add 'fpn/add_2'". Never NULL.
const char *node_text(Arena *arena, const Node *node);
// Why a cost leaves something out; NULL if it does not.
const char *cost_gap_text(Arena *arena, CostGap gap);
// For words that reach the user outside a finding. NULL stays NULL.
const char *printable_text(Arena *arena, const char *words);
