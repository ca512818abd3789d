// TreeEnsemble, which lists branches and leaves apart and refers to both by position.
#include <inttypes.h>

#include "base/reals.h"
#include "ops/ml/forest.h"
#include "ops/ml/rows.h"
#include "ops/operators.h"
#include "wire/tensor_reader.h"

// The last of the modes.
enum { MODE_MEMBER = 6 };

typedef struct {
  int64_t nodes, leaves;
} Sizes;

static uint32_t child_of(const Sizes *sizes, bool is_leaf, int64_t id) {
  if (is_leaf)
    return id >= 0 && id < sizes->leaves ? FOREST_LEAF : FOREST_NO_SUCH_LEAF;
  return id >= 0 && id < sizes->nodes ? (uint32_t)id : FOREST_NO_SUCH_NODE;
}

static void read_branches(Op *op, void *trees, Forest *forest) {
  const Sizes *sizes = trees;
  Column features, ids[2], are_leaves[2];
  column_open(&features, op, "nodes_featureids");
  column_open(&ids[0], op, "nodes_truenodeids");
  column_open(&ids[1], op, "nodes_falsenodeids");
  column_open(&are_leaves[0], op, "nodes_trueleafs");
  column_open(&are_leaves[1], op, "nodes_falseleafs");
  for (uint32_t position = 0; position < sizes->nodes; position++) {
    Branch branch = {.position = position, .feature = column_next(&features)};
    for (size_t side = 0; side < COUNT_OF(ids); side++) {
      branch.child_ids[side] = column_next(&ids[side]);
      branch.children[side] = child_of(sizes, column_next(&are_leaves[side]), branch.child_ids[side]);
    }
    // This is how a tree of one leaf is written, and it tests nothing.
    if (branch.children[0] == FOREST_LEAF && branch.children[1] == FOREST_LEAF &&
        branch.child_ids[0] == branch.child_ids[1])
      continue;
    forest_add_branch(forest, &branch);
  }
}

static void read_roots(Op *op, void *trees, Forest *forest) {
  Column roots;
  column_open(&roots, op, "tree_roots");
  for (int64_t left = column_length(op, "tree_roots"); left; left--)
    forest_add_root(forest, child_of(trees, false, column_next(&roots)));
}

static const char *node_text(Op *op, void *trees, uint32_t position) {
  (void)trees;
  return arena_format(op_scratch(op), "node %u", position);
}

static const ForestEncoding encoding = {read_branches, read_roots, node_text};

static TensorReader *open_attribute(Op *op, const char *name) {
  const Tensor *tensor = op_tensor(op, name);
  return tensor ? tensor_open(op_model(op), tensor, op_scratch(op)) : NULL;
}

// Negative if the modes cannot be read. `highest` gets the highest mode.
static int64_t count_member_nodes(Op *op, int64_t *highest) {
  TensorReader *reader = open_attribute(op, "nodes_modes");
  if (!reader)
    return -1;
  int64_t modes[COLUMN_BLOCK], members = 0;
  for (size_t count; (count = tensor_read_integers(reader, modes, COLUMN_BLOCK));) {
    for (size_t i = 0; i < count; i++) {
      members += modes[i] == MODE_MEMBER;
      *highest = modes[i] > *highest ? modes[i] : *highest;
    }
  }
  tensor_close(reader);
  return members;
}

// A NaN ends each set, though the last may do without. Negative if the values cannot be read.
static int64_t count_sets(Op *op) {
  TensorReader *reader = open_attribute(op, "membership_values");
  if (!reader)
    return op_has_attribute(op, "membership_values") ? -1 : 0;
  double values[COLUMN_BLOCK];
  int64_t sets = 0;
  bool is_open = false;
  for (size_t count; (count = tensor_read_reals(reader, values, COLUMN_BLOCK));) {
    for (size_t i = 0; i < count; i++)
      sets += isnan(values[i]) != 0;
    is_open = !isnan(values[count - 1]);
  }
  tensor_close(reader);
  return sets + is_open;
}

static void require_modes(Op *op, bool is_any_tree) {
  int64_t highest = 0, members = count_member_nodes(op, &highest), sets = count_sets(op);
  if (members >= 0 && sets >= 0 && sets != members) {
    op_fail_on(op, sets < members && is_any_tree ? UNRUNNABLE : TOLERATED, RULE_INVALID_ATTRIBUTE_VALUE,
               "membership_values",
               "has %" PRId64 " set%s in 'membership_values', but %" PRId64 " BRANCH_MEMBER node%s", sets,
               PLURAL(sets), members, PLURAL(members));
    op_help(op, "list a set for each such node, in their order, and end each set with a NaN");
  }
  if (highest > MODE_MEMBER) {
    op_fail_on(op, TOLERATED, RULE_INVALID_ATTRIBUTE_VALUE, "nodes_modes",
               "has the mode %" PRId64 " in 'nodes_modes'", highest);
    op_help(op, "modes go from 0 (BRANCH_LEQ) to %d (BRANCH_MEMBER)", MODE_MEMBER);
  }
}

static void require_roots(Op *op, int64_t nodes) {
  int64_t root;
  if (column_find_outside(op, "tree_roots", 0, nodes - 1, &root)) {
    op_fail(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "has the root %" PRId64 ", but %" PRId64 " node%s",
            root, nodes, PLURAL(nodes));
    op_help(op, "'tree_roots' holds positions in the 'nodes_*' lists, from 0");
  }
}

// Runtimes load such a model, and fail only on the rows that end in that leaf.
static void require_targets(Op *op, int64_t targets) {
  int64_t target;
  if (column_find_outside(op, "leaf_targetids", 0, targets - 1, &target)) {
    op_fail(op, TOLERATED, RULE_CONDITIONAL_FAULT,
            "fails if a row reaches the leaf for target %" PRId64 ", since targets go from 0 to %" PRId64,
            target, targets - 1);
    op_help(op, "correct 'leaf_targetids' or 'n_targets'");
  }
}

// onnx.checker goes by the first dimension alone, and runtimes by the elements.
static void require_leaf_weights(Op *op, int64_t leaves) {
  const Tensor *weights = op_tensor(op, "leaf_weights");
  if (weights && weights->rank != 1) {
    column_require_flat(op, weights->rank && weights->dims[0] == leaves ? TOLERATED : REJECTED,
                        "leaf_weights");
    column_require_enough(op, "leaf_weights", leaves, "a member for each of 'leaf_targetids'");
  } else {
    column_require_length(op, REJECTED, "leaf_weights", leaves, "a member for each of 'leaf_targetids'");
  }
}

// All that onnx.checker looks at.
static Sizes require_lists(Op *op) {
  static const char *const of_input_type[] = {"nodes_splits", "leaf_weights", "membership_values"};
  static const char *const node_lists[] = {
      "nodes_featureids", "nodes_modes",        "nodes_hitrates",   "nodes_truenodeids",
      "nodes_trueleafs",  "nodes_falsenodeids", "nodes_falseleafs", "nodes_missing_value_tracks_true"};
  Sizes sizes = {column_length(op, "nodes_splits"), column_length(op, "leaf_targetids")};
  column_require_flat(op, REJECTED, "nodes_splits");
  for (size_t i = 0; i < COUNT_OF(of_input_type); i++)
    column_require_element(op, REJECTED, of_input_type[i], op_element(op, 0), "the type of the input");
  column_require_element(op, REJECTED, "nodes_modes", ELEMENT_UINT8, "the type uint8");
  column_require_element(op, REJECTED, "nodes_hitrates", ELEMENT_FLOAT, "the type float");
  for (size_t i = 0; i < COUNT_OF(node_lists); i++)
    if (op_has_attribute(op, node_lists[i]) && column_require_flat(op, REJECTED, node_lists[i]))
      column_require_length(op, REJECTED, node_lists[i], sizes.nodes, "a member for each of 'nodes_splits'");
  require_leaf_weights(op, sizes.leaves);
  return sizes;
}

static void tree_ensemble(Op *op) {
  op_require_rank(op, REJECTED, 0, 2);
  Sizes sizes = require_lists(op);
  Dim targets = rows_targets(op);
  op_set_shape(op, 0, SHAPE(op_dim(op, 0, 0), targets));
  if (op_has_failed(op) || op_is_reference(op))
    return;
  require_roots(op, sizes.nodes);
  forest_check(op, &encoding, &sizes, (size_t)sizes.nodes);
  require_modes(op, column_length(op, "tree_roots"));
  require_targets(op, op_int(op, "n_targets"));
}

static const Operator operators[] = {
    {"TreeEnsemble", 5, tree_ensemble},
};

const Family ml_trees_by_position_family = {ML_DOMAIN, operators, COUNT_OF(operators)};
