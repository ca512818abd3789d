#include "ops/ml/forest.h"

#include <inttypes.h>

typedef struct {
  uint32_t children[2];
  uint8_t followed; // how many of the children the walk has gone down to
  bool is_branch, is_reached, is_on_path;
} TreeNode;

struct Forest {
  Op *op;
  const ForestEncoding *encoding;
  void *trees;
  size_t count;
  uint64_t features; // how many the input has, at most
  bool is_irregular;
  TreeNode *nodes; // NULL during the first reading
  VECTOR(Branch) flawed;
  VECTOR(uint32_t) path;
  bool has_cycle;
  uint32_t on_cycle;
};

static bool is_missing(uint32_t child) {
  return child == FOREST_NO_SUCH_LEAF || child == FOREST_NO_SUCH_NODE;
}

void forest_add_branch(Forest *forest, const Branch *branch) {
  uint32_t yes = branch->children[0], no = branch->children[1];
  bool is_flawed = (uint64_t)branch->feature >= forest->features || is_missing(yes) || is_missing(no);
  forest->is_irregular |= is_flawed || yes <= branch->position || no <= branch->position;
  if (!forest->nodes)
    return;
  forest->nodes[branch->position] = (TreeNode){.children = {yes, no}, .is_branch = true};
  if (is_flawed)
    VECTOR_PUSH(op_scratch(forest->op), forest->flawed, *branch);
}

static void enter(Forest *forest, uint32_t position) {
  if (position >= forest->count)
    return;
  TreeNode *node = &forest->nodes[position];
  if (node->is_on_path && !forest->has_cycle) {
    forest->has_cycle = true;
    forest->on_cycle = position;
  }
  if (node->is_branch && !node->is_reached)
    node->is_on_path = VECTOR_PUSH(op_scratch(forest->op), forest->path, position);
  node->is_reached = true;
}

// Trees may share nodes, so each node is entered once.
void forest_add_root(Forest *forest, uint32_t position) {
  enter(forest, position);
  while (forest->path.count) {
    TreeNode *node = &forest->nodes[forest->path.at[forest->path.count - 1]];
    if (node->followed < COUNT_OF(node->children)) {
      enter(forest, node->children[node->followed++]);
    } else {
      node->is_on_path = false;
      forest->path.count--;
    }
  }
}

static const char *node_text(const Forest *forest, uint32_t position) {
  const char *text = forest->encoding->node_text(forest->op, forest->trees, position);
  return text ? text : "";
}

static void report_branch(const Forest *forest, Breach breach, const Branch *branch) {
  Op *op = forest->op;
  const char *node = node_text(forest, branch->position);
  for (size_t side = 0; side < COUNT_OF(branch->children); side++) {
    if (!is_missing(branch->children[side]))
      continue;
    op_fail(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, "leads from %s to %s %" PRId64 ", which does not exist",
            node, branch->children[side] == FOREST_NO_SUCH_LEAF ? "leaf" : "node", branch->child_ids[side]);
    op_help(op, "correct member %u of 'nodes_%snodeids', or convert the model again", branch->position,
            side ? "false" : "true");
    return;
  }
  if (branch->feature < 0) {
    op_fail(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, "tests the negative feature %" PRId64 " at %s",
            branch->feature, node);
    op_help(op, "features count from 0; correct member %u of 'nodes_featureids'", branch->position);
  } else {
    op_fail(op, breach, RULE_SHAPE_MISMATCH, "tests feature %" PRId64 " at %s, but %s has only %" PRIu64,
            branch->feature, node, op_input_text(op, 0), forest->features);
    op_help(op, "features count from 0; the input needs those that the model was fitted on");
  }
}

static void report_cycle(const Forest *forest, Breach breach) {
  if (!forest->has_cycle)
    return;
  op_fail(forest->op, breach, RULE_INVALID_ATTRIBUTE_VALUE, "has a cycle: %s is its own descendant",
          node_text(forest, forest->on_cycle));
  op_help(forest->op, "every path must end in a leaf; correct 'nodes_truenodeids' and 'nodes_falsenodeids'");
}

// Runtimes do not notice a negative feature, nor always what no root leads to.
static bool is_fatal(const Forest *forest, const Branch *branch) {
  return forest->nodes[branch->position].is_reached &&
         (branch->feature >= 0 || is_missing(branch->children[0]) || is_missing(branch->children[1]));
}

static void report(Forest *forest) {
  report_cycle(forest, UNRUNNABLE);
  for (size_t i = 0; i < forest->flawed.count; i++) {
    if (is_fatal(forest, &forest->flawed.at[i])) {
      report_branch(forest, UNRUNNABLE, &forest->flawed.at[i]);
      return;
    }
  }
  if (forest->flawed.count)
    report_branch(forest, TOLERATED, forest->flawed.at);
  for (uint32_t position = 0; position < forest->count; position++)
    forest_add_root(forest, position);
  report_cycle(forest, TOLERATED);
}

void forest_check(Op *op, const ForestEncoding *encoding, void *trees, size_t node_count) {
  Dim features = op_dim(op, 0, -1);
  Forest forest = {.op = op, .encoding = encoding, .trees = trees, .count = node_count};
  forest.features = dim_is_number(features) ? (uint64_t)features.number : (uint64_t)INT64_MAX + 1;
  encoding->read_branches(op, trees, &forest);
  forest.nodes = forest.is_irregular ? ARENA_NEW(op_scratch(op), TreeNode, node_count) : NULL;
  if (!forest.nodes)
    return;
  encoding->read_branches(op, trees, &forest);
  encoding->read_roots(op, trees, &forest);
  report(&forest);
}
