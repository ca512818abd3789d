// TreeEnsembleClassifier and TreeEnsembleRegressor, whose nodes and votes refer to nodes by id.
//
// Converters write ids in any order, anything at all in a leaf's feature and children, votes for nodes that
// are not leaves, and one base value for several scores. All of that runs, so none of it is reported.
#include <inttypes.h>

#include "ops/ml/node_index.h"
#include "ops/ml/rows.h"
#include "ops/operators.h"

// A list of floats, and the tensor that may replace it from version 3.
typedef struct {
  const char *list, *tensor;
} RealColumn;

typedef struct {
  const char *trees, *nodes, *scores;
  RealColumn weights;
  const char *score_name;
} Votes;

static const RealColumn thresholds = {"nodes_values", "nodes_values_as_tensor"};
static const RealColumn hit_rates = {"nodes_hitrates", "nodes_hitrates_as_tensor"};
static const RealColumn base_values = {"base_values", "base_values_as_tensor"};
static const Votes class_votes = {
    "class_treeids", "class_nodeids", "class_ids", {"class_weights", "class_weights_as_tensor"}, "class"};
static const Votes target_votes = {"target_treeids",
                                   "target_nodeids",
                                   "target_ids",
                                   {"target_weights", "target_weights_as_tensor"},
                                   "target"};

static const char *name_given(const Op *op, RealColumn column) {
  return op_has_attribute(op, column.tensor) ? column.tensor : column.list;
}

static void read_branches(Op *op, void *trees, Forest *forest) {
  NodeIndex *index = trees;
  Column features, yeses, noes;
  column_open(&features, op, "nodes_featureids");
  column_open(&yeses, op, "nodes_truenodeids");
  column_open(&noes, op, "nodes_falsenodeids");
  ListReader *modes = list_open(op_model(op), op_list(op, "nodes_modes"), op_scratch(op));
  for (const NodeRun *run = index->runs.at; run < index->runs.at + index->runs.count; run++) {
    Slice mode;
    for (uint32_t i = 0; i < run->count && list_read_string(modes, &mode); i++) {
      int64_t feature = column_next(&features), yes = column_next(&yeses), no = column_next(&noes);
      if (slice_is(mode, "LEAF"))
        continue;
      uint32_t if_true = node_index_find(index, run->tree, yes),
               if_false = node_index_find(index, run->tree, no);
      forest_add_branch(forest, &(Branch){run->position + i, {if_true, if_false}, {yes, no}, feature});
    }
  }
}

// A tree's root is the first of its nodes in the lists.
static void read_roots(Op *op, void *trees, Forest *forest) {
  (void)op;
  const NodeIndex *index = trees;
  uint32_t root = UINT32_MAX;
  for (const NodeRun *run = index->sorted, *end = run + index->runs.count; run < end; run++) {
    root = run->position < root ? run->position : root;
    if (run + 1 == end || run[1].tree != run->tree) {
      forest_add_root(forest, root);
      root = UINT32_MAX;
    }
  }
}

static const char *node_text(Op *op, void *trees, uint32_t position) {
  const NodeIndex *index = trees;
  const NodeRun *run = index->runs.at;
  while (position - run->position >= run->count)
    run++;
  return arena_format(op_scratch(op), "node %" PRId64 " of tree %" PRId64,
                      run->first_id + (position - run->position), run->tree);
}

static const ForestEncoding encoding = {read_branches, read_roots, node_text};

static void require_voters(Op *op, NodeIndex *index, const Votes *votes) {
  Column trees, nodes;
  column_open(&trees, op, votes->trees);
  column_open(&nodes, op, votes->nodes);
  for (uint32_t i = 0, count = op_list(op, votes->nodes).count; i < count; i++) {
    int64_t tree = column_next(&trees), id = column_next(&nodes);
    if (node_index_find(index, tree, id) == FOREST_NO_SUCH_NODE) {
      op_fail(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE,
              "has a weight for node %" PRId64 " of tree %" PRId64 ", which does not exist", id, tree);
      op_help(op, "correct member %u of '%s' and '%s', or convert the model again", i, votes->trees,
              votes->nodes);
      return;
    }
  }
}

static void require_scores(Op *op, const Votes *votes, int64_t scores) {
  int64_t score;
  if (column_find_outside(op, votes->scores, 0, scores - 1, &score)) {
    op_fail(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE,
            "has a weight for %s %" PRId64 ", but they go from 0 to %" PRId64, votes->score_name, score,
            scores - 1);
    op_help(op, "'%s' holds positions among the scores, not labels", votes->scores);
  }
}

static void require_floats(Op *op, RealColumn column) {
  const Tensor *tensor = op_tensor(op, column.tensor);
  if (tensor && tensor_element(tensor) != ELEMENT_FLOAT)
    column_require_element(op, UNRUNNABLE, column.tensor, ELEMENT_DOUBLE, "the type double or float");
}

static void require_parallel_lists(Op *op, const Votes *votes) {
  const char *node_lists[] = {"nodes_treeids",     "nodes_modes",        "nodes_featureids",
                              "nodes_truenodeids", "nodes_falsenodeids", name_given(op, thresholds)};
  const char *vote_lists[] = {votes->trees, votes->scores, name_given(op, votes->weights)};
  column_require_filled(op, UNRUNNABLE, "nodes_nodeids");
  for (size_t i = 0; i < COUNT_OF(node_lists); i++)
    column_require_length(op, UNRUNNABLE, node_lists[i], column_length(op, "nodes_nodeids"),
                          "a member for each of 'nodes_nodeids'");
  for (size_t i = 0; i < COUNT_OF(vote_lists); i++)
    column_require_length(op, UNRUNNABLE, vote_lists[i], column_length(op, votes->nodes),
                          "a member for each weight's node id");
  require_floats(op, thresholds);
  require_floats(op, votes->weights);
  require_floats(op, base_values);
}

static void require_optional_lists(Op *op, int64_t scores) {
  const char *node_lists[] = {"nodes_missing_value_tracks_true", name_given(op, hit_rates)};
  for (size_t i = 0; i < COUNT_OF(node_lists); i++)
    if (column_length(op, node_lists[i]))
      column_require_length(op, TOLERATED, node_lists[i], column_length(op, "nodes_nodeids"),
                            "a member for each of 'nodes_nodeids', or none");
  if (column_length(op, name_given(op, base_values)) > 1)
    column_require_length(op, TOLERATED, name_given(op, base_values), scores, "a member for each score");
}

// All that onnx.checker looks at.
static void require_input_and_spellings(Op *op, const Votes *votes) {
  const RealColumn columns[] = {thresholds, hit_rates, base_values, votes->weights};
  for (size_t i = 0; i < COUNT_OF(columns); i++)
    column_require_not_both(op, columns[i].list, columns[i].tensor);
  op_require_rank_between(op, rejected_if(op_version(op) >= 3), 0, op_version(op) >= 3 ? 2 : 1, 2);
}

static void require_trees(Op *op, const Votes *votes, int64_t scores) {
  require_parallel_lists(op, votes);
  if (op_has_failed(op) || op_is_reference(op))
    return;
  NodeIndex index;
  if (node_index_build(&index, op)) {
    require_voters(op, &index, votes);
    require_scores(op, votes, scores);
    forest_check(op, &encoding, &index, op_list(op, "nodes_nodeids").count);
  }
  require_optional_lists(op, scores);
}

static void classifier(Op *op) {
  require_input_and_spellings(op, &class_votes);
  const char *labels = column_choose(op, "classlabels_strings", "classlabels_int64s",
                                     op_version(op) >= 3 ? REJECTED : UNRUNNABLE, TOLERATED);
  require_trees(op, &class_votes, column_length(op, labels));
  if (op_version(op) < 3)
    op_reference_skips_shapes(op);
  rows_set_classes(op, labels, dim_of(column_length(op, labels)));
}

static void regressor(Op *op) {
  require_input_and_spellings(op, &target_votes);
  Dim targets = rows_targets(op);
  require_trees(op, &target_votes, op_int(op, "n_targets"));
  op_set_shape(op, 0, SHAPE(rows_count(op, 0), targets));
}

static const Operator operators[] = {
    {"TreeEnsembleClassifier", 5, classifier},
    {"TreeEnsembleRegressor", 5, regressor},
};

const Family ml_trees_by_id_family = {ML_DOMAIN, operators, COUNT_OF(operators)};
