// The outputs of recent nodes, by all that their rules could see.
#pragma once

#include "infer/inference.h"

enum { MEMO_OPERANDS = 6 }; // inputs and attributes

typedef struct {
  size_t count;
  uint64_t words[2 + 4 * MEMO_OPERANDS];
} MemoKey;

typedef struct MemoEntry {
  Fact output;
  const Contents *loaded[MEMO_OPERANDS]; // of the inputs, which the rule may have read in
  MemoKey key;
} MemoEntry;

typedef struct {
  MemoEntry **slot; // NULL for a node that is not memoised
  size_t side_effects;
  MemoKey key;
} MemoQuery;

// Sets the op's output and returns true, or else leaves the query for memo_store() to take after the rule.
bool memo_recall(Op *op, MemoQuery *query);
void memo_store(const Op *op, const MemoQuery *query);
