// Heads, for the other operators that attend.
#pragma once

#include "infer/op.h"

// The size of a head, where `attribute` says how many make up `hidden`.
Dim attention_head_size(Op *op, Breach breach, Dim hidden, const char *attribute);
// The positions in `input` are rows of rotary caches that have `count` of them.
void attention_require_positions(Op *op, size_t input, Dim count);
// What some runtimes ask of a rotation. `input` has the positions, or else the caches.
void attention_require_whole_positions(Op *op, size_t input, Dim batch, Dim length, Dim rows);
void attention_require_rotary_rows(Op *op, Breach breach, Dim length, Dim rows);
