// Finds a node of TreeEnsembleClassifier or TreeEnsembleRegressor by its tree's id and its own.
//
// It keeps runs of nodes whose ids count up. Most converters write one run for each tree, which makes the
// index tiny; any other order costs a sort and a binary search.
#pragma once

#include "ops/ml/forest.h"

typedef struct {
  int64_t tree, first_id;
  uint32_t position, count;
} NodeRun;

typedef struct {
  VECTOR(NodeRun) runs;  // in the order of the lists
  NodeRun *sorted;       // by tree and first id
  const NodeRun *recent; // where the last search ended
} NodeIndex;

// Reads 'nodes_treeids' and 'nodes_nodeids'. False if there is no node, if one is listed twice, which is
// reported, or if memory runs out.
bool node_index_build(NodeIndex *index, Op *op);
uint32_t node_index_search(NodeIndex *index, int64_t tree, int64_t id);

// How far into the run the id is; not less than its count if it is outside.
static inline uint64_t node_run_offset(const NodeRun *run, int64_t id) {
  return (uint64_t)id - (uint64_t)run->first_id;
}

// The node's position, or FOREST_NO_SUCH_NODE.
static inline uint32_t node_index_find(NodeIndex *index, int64_t tree, int64_t id) {
  const NodeRun *run = index->recent;
  uint64_t offset = node_run_offset(run, id);
  return run->tree == tree && offset < run->count ? run->position + (uint32_t)offset
                                                  : node_index_search(index, tree, id);
}
