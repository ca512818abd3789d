// Operators that select, join, fill and scale features.
#include <inttypes.h>

#include "ops/ml/rows.h"
#include "ops/operators.h"

static void require_feature_index(Op *op, Dim index, Dim features) {
  Breach broken = op_require(op, UNRUNNABLE, op_indexes(op, index, features));
  broken = broken ? broken : op_require(op, TOLERATED, op_at_most(op, dim_of(0), index));
  if (!broken)
    return;
  op_fail(op, broken, RULE_INVALID_OPERAND, "has the index %s, but the last dimension of %s is %s",
          op_dim_text(op, index), op_input_text(op, 0), op_dim_text(op, features));
  op_help(op, "indices count from 0 and are never negative; does the input have every feature?");
}

static void array_feature_extractor(Op *op) {
  op_require_rank_at_least(op, UNRUNNABLE, 0, 1);
  Dims indices = op_integers_or_extremes(op, 1, 1);
  for (size_t i = 0; i < indices.count && !op_has_failed(op); i++)
    require_feature_index(op, indices.at[i], op_dim(op, 0, -1));

  Dim count = op_rank(op, 1) == 0 ? op_unless_reference(op, dim_of(1)) : op_count(op, 1);
  bool is_one_row = op_rank(op, 0) == 1;
  if (is_one_row || op_rank(op, 1) == RANK_UNKNOWN)
    op_reference_skips_shapes(op);
  op_set_shape(op, 0,
               op_append(op, is_one_row ? SHAPE(dim_of(1)) : shape_slice(op_shape(op, 0), 0, -1), count));
}

// Runtimes pad or cut a row to its stated width, and take the number of rows from the first input.
// They flatten rows of several dimensions, which converters pass straight from OneHotEncoder.
static void require_block(Op *op, size_t input, Dim rows, int64_t width) {
  op_require_rank_at_least(op, UNRUNNABLE, input, 1);
  op_unify(op, op_always_less(op, rows, rows_count(op, input)) ? UNRUNNABLE : TOLERATED, rows,
           rows_count(op, input), "the inputs' numbers of rows");
  Dim features = op_product(op, shape_from(op_shape(op, input), op_rank(op, input) > 1));
  Breach broken = op_require(op, TOLERATED, op_equal(op, features, dim_of(width)));
  if (broken)
    op_fail_on(
        op, broken, RULE_SHAPE_MISMATCH, "inputdimensions",
        "needs an input's width and its member of 'inputdimensions' to be equal, but they are %s and %s",
        op_dim_text(op, features), op_dim_text(op, dim_of(width)));
}

static void feature_vectorizer(Op *op) {
  if (!column_require_length(op, UNRUNNABLE, "inputdimensions", (int64_t)op_input_count(op),
                             "a width for each input") ||
      !op_require_at_least(op, UNRUNNABLE, "inputdimensions", 0))
    return;
  Ints widths = op_ints(op, "inputdimensions");
  Dim rows = rows_count(op, 0), total = dim_of(0);
  for (size_t i = 0; i < widths.count; i++) {
    require_block(op, i, rows, widths.at[i]);
    total = op_add(op, total, dim_of(widths.at[i]));
  }
  op_set_shape(op, 0, SHAPE(rows, total));
}

// With more than two dimensions, runtimes differ on whether the features are the second or the last.
static void require_one_for_each_feature(Op *op, Breach breach, const char *name) {
  int64_t count = column_length(op, name);
  Dim features = op_dim(op, 0, -1);
  Condition as_second = op_rank(op, 0) > 2 ? op_equal(op, op_dim(op, 0, 1), dim_of(count)) : known_to(false);
  Breach broken =
      count == 1 ? 0
                 : op_require(op, breach, op_either(op, as_second, op_equal(op, features, dim_of(count))));
  if (!broken)
    return;
  op_fail_on(op, broken, RULE_SHAPE_MISMATCH, name,
             "has %" PRId64 " members in '%s', but %s has %s feature%s", count, name, op_input_text(op, 0),
             op_dim_text(op, features), dim_plural(features));
  op_help(op, "give one member for each feature, or one for all; was the model fitted on other columns?");
}

static void imputer(Op *op) {
  const char *values =
      column_choose(op, "imputed_value_floats", "imputed_value_int64s", UNRUNNABLE, TOLERATED);
  op_require_rank_at_least(op, UNRUNNABLE, 0, 1);
  Element element = op_element(op, 0);
  if (element && element_is_float(element) != (op_list(op, values).kind == LIST_FLOATS)) {
    op_fail(op, TOLERATED, RULE_TYPE_MISMATCH, "fills %s from '%s'", op_input_text(op, 0), values);
    op_help(op, "use 'imputed_value_floats' for floats and 'imputed_value_int64s' for integers");
  }
  require_one_for_each_feature(op, TOLERATED, values);
  op_keep_shape(op);
}

static void normalizer(Op *op) {
  op_require_rank_between(op, UNRUNNABLE, 0, 1, 2);
  op_keep_shape(op);
}

static void scaler(Op *op) {
  column_require_filled(op, UNRUNNABLE, "offset");
  column_require_filled(op, UNRUNNABLE, "scale");
  require_one_for_each_feature(op, UNRUNNABLE, "offset");
  require_one_for_each_feature(op, UNRUNNABLE, "scale");
  int64_t offsets = column_length(op, "offset");
  column_require_length(op, offsets == 1 || column_length(op, "scale") == 1 ? TOLERATED : UNRUNNABLE, "scale",
                        offsets, "as many members as 'offset'");
  op_keep_shape(op);
}

static const Operator operators[] = {
    {"ArrayFeatureExtractor", 1, array_feature_extractor},
    {"Binarizer", 1, op_keep_shape},
    {"FeatureVectorizer", 1, feature_vectorizer},
    {"Imputer", 1, imputer},
    {"Normalizer", 1, normalizer},
    {"Scaler", 1, scaler},
};

const Family ml_features_family = {ML_DOMAIN, operators, COUNT_OF(operators)};
