#include "ops/ml/node_index.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ops/columns.h"

static bool read_runs(NodeIndex *index, Op *op) {
  Column trees, ids;
  column_open(&trees, op, "nodes_treeids");
  column_open(&ids, op, "nodes_nodeids");
  uint32_t count = op_list(op, "nodes_nodeids").count;
  NodeRun run = {0};
  for (uint32_t position = 0; position < count; position++, run.count++) {
    int64_t tree = column_next(&trees), id = column_next(&ids);
    if (tree == run.tree && id >= run.first_id && node_run_offset(&run, id) == run.count)
      continue;
    if (run.count && !VECTOR_PUSH(op_scratch(op), index->runs, run))
      return false;
    run = (NodeRun){tree, id, position, 0};
  }
  return run.count && VECTOR_PUSH(op_scratch(op), index->runs, run);
}

static int compare_to_node(const NodeRun *run, int64_t tree, int64_t id) {
  if (run->tree != tree)
    return run->tree < tree ? -1 : 1;
  return (run->first_id > id) - (run->first_id < id);
}

static int compare_runs(const void *a, const void *b) {
  const NodeRun *other = b;
  return compare_to_node(a, other->tree, other->first_id);
}

static bool require_distinct(const NodeIndex *index, Op *op) {
  for (size_t i = 1; i < index->runs.count; i++) {
    const NodeRun *before = &index->sorted[i - 1], *run = &index->sorted[i];
    if (before->tree == run->tree && node_run_offset(before, run->first_id) < before->count) {
      op_fail(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE,
              "lists node %" PRId64 " of tree %" PRId64 " twice", run->first_id, run->tree);
      op_help(op, "each id in 'nodes_nodeids' may occur once for each id in 'nodes_treeids'");
      return false;
    }
  }
  return true;
}

bool node_index_build(NodeIndex *index, Op *op) {
  *index = (NodeIndex){0};
  if (!read_runs(index, op))
    return false;
  index->sorted = arena_copy(op_scratch(op), index->runs.at, index->runs.count, sizeof(NodeRun));
  if (!index->sorted)
    return false;
  qsort(index->sorted, index->runs.count, sizeof(NodeRun), compare_runs);
  index->recent = index->sorted;
  return require_distinct(index, op);
}

uint32_t node_index_search(NodeIndex *index, int64_t tree, int64_t id) {
  size_t low = 0, high = index->runs.count;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (compare_to_node(&index->sorted[middle], tree, id) <= 0)
      low = middle;
    else
      high = middle;
  }
  const NodeRun *run = index->recent = &index->sorted[low];
  uint64_t offset = node_run_offset(run, id);
  return run->tree == tree && offset < run->count ? run->position + (uint32_t)offset : FOREST_NO_SUCH_NODE;
}
