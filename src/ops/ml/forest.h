// The links between the nodes of decision trees, however an operator encodes them. A node is known by its
// position in the lists.
//
// Where every child comes after its parent and nothing is amiss, one reading in constant memory settles it.
// Otherwise the lists are read again into a graph, which is walked from the roots.
#pragma once

#include "infer/op.h"

// In place of a child's position. No list is this long.
#define FOREST_LEAF UINT32_MAX
#define FOREST_NO_SUCH_LEAF (UINT32_MAX - 1)
#define FOREST_NO_SUCH_NODE (UINT32_MAX - 2)

typedef struct {
  uint32_t position;
  uint32_t children[2]; // true, then false
  int64_t child_ids[2]; // as the lists give them
  int64_t feature;
} Branch;

typedef struct Forest Forest;

typedef struct {
  // Calls forest_add_branch() for each node that is not a leaf.
  void (*read_branches)(Op *op, void *trees, Forest *forest);
  // Calls forest_add_root() for each tree.
  void (*read_roots)(Op *op, void *trees, Forest *forest);
  const char *(*node_text)(Op *op, void *trees, uint32_t position);
} ForestEncoding;

// Requires children that exist, no cycle, and features that the first input has.
void forest_check(Op *op, const ForestEncoding *encoding, void *trees, size_t node_count);
void forest_add_branch(Forest *forest, const Branch *branch);
void forest_add_root(Forest *forest, uint32_t position);
