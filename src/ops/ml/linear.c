// Linear models and support vector machines.
#include <inttypes.h>

#include "base/checked.h"
#include "ops/ml/rows.h"
#include "ops/operators.h"

enum { KERNEL_PARAMETERS = 3 };

// The attribute holds `rows` rows, each with a number for every feature of the input.
static void require_matrix(Op *op, const char *name, int64_t rows, const char *row_name, Breach if_spare) {
  Dim features = op_dim(op, 0, -1), needed = op_multiply(op, dim_of(rows), features);
  int64_t count = column_length(op, name);
  if (dim_is_number(needed) && needed.number != count) {
    op_fail_on(op, needed.number < count ? if_spare : UNRUNNABLE, RULE_SHAPE_MISMATCH, name,
               "has %" PRId64 " member%s in '%s', but needs %" PRId64 ": %" PRId64
               " (the %s) times the %" PRId64 " feature%s of %s",
               count, PLURAL(count), name, needed.number, rows, row_name, features.number,
               PLURAL(features.number), op_input_text(op, 0));
    op_help(op, "the input needs the features that the model was fitted on");
  }
  if (!dim_is_number(needed) && rows > 0 && count % rows) {
    op_fail_on(op, count < rows ? UNRUNNABLE : if_spare, RULE_INVALID_ATTRIBUTE_VALUE, name,
               "attribute '%s' has %" PRId64 " member%s, which is no multiple of %" PRId64 " (the %s)", name,
               count, PLURAL(count), rows, row_name);
    op_help(op, "each of the %s needs a member for every feature", row_name);
  }
}

static void linear_regressor(Op *op) {
  int64_t targets = op_int(op, "targets");
  op_require_rank_at_least(op, UNRUNNABLE, 0, 1);
  op_require_at_least(op, UNRUNNABLE, "targets", 1);
  column_require_filled(op, UNRUNNABLE, "coefficients");
  require_matrix(op, "coefficients", targets, "targets", TOLERATED);
  if (column_length(op, "intercepts"))
    column_require_length(op, TOLERATED, "intercepts", targets, "a member for each target");
  if (op_require_rank_between(op, TOLERATED, 0, 1, 2))
    op_set_shape(op, 0, SHAPE(rows_count(op, 0), dim_of(targets)));
}

static void linear_classifier(Op *op) {
  op_require_rank_between(op, REJECTED, 0, 1, 2);
  const char *labels = column_choose(op, "classlabels_strings", "classlabels_ints", TOLERATED, TOLERATED);
  int64_t classes = column_length(op, labels), models = column_length(op, "intercepts");
  // One model serves two classes.
  int64_t scores = models == 1 && classes == 2 ? 2 : models;
  column_require_filled(op, UNRUNNABLE, "coefficients");
  if (models) {
    require_matrix(op, "coefficients", models, "intercepts", TOLERATED);
    column_require_length(op, TOLERATED, labels, scores,
                          "a label for each of the 'intercepts', or two for just one");
  }
  // Without intercepts, onnx.checker infers that there are no scores.
  rows_set_classes(op, labels, models ? dim_of(scores) : op_disputed(op, dim_unknown(), dim_of(0)));
}

static void require_machine(Op *op) {
  op_require_rank_between(op, UNRUNNABLE, 0, 1, 2);
  column_require_filled(op, UNRUNNABLE, "coefficients");
  column_require_filled(op, UNRUNNABLE, "rho");
  if (column_length(op, "kernel_params"))
    column_require_enough(op, "kernel_params", KERNEL_PARAMETERS, "gamma, coef0 and degree");
}

static void require_support_vectors(Op *op, int64_t count) {
  column_require_filled(op, UNRUNNABLE, "support_vectors");
  require_matrix(op, "support_vectors", count, "support vectors", UNRUNNABLE);
}

static void svm_regressor(Op *op) {
  require_machine(op);
  int64_t supports = op_int(op, "n_supports");
  if (supports > 0) {
    require_support_vectors(op, supports);
    column_require_enough(op, "coefficients", supports, "a member for each of the 'n_supports' vectors");
  } else {
    require_matrix(op, "coefficients", 1, "targets", UNRUNNABLE);
  }
  column_require_enough(op, "rho", 1, "exactly one member");
  op_require_at_least(op, TOLERATED, "n_supports", 0);
  op_set_shape(op, 0, SHAPE(rows_count(op, 0), dim_of(1)));
}

// The bound keeps the sum from overflowing; no file holds more.
static int64_t count_support_vectors(Op *op) {
  if (!op_require_between(op, UNRUNNABLE, "vectors_per_class", 0, LIMIT_MODEL_BYTES))
    return 0;
  Ints counts = op_ints(op, "vectors_per_class");
  int64_t sum = 0;
  for (size_t i = 0; i < counts.count; i++)
    sum += counts.at[i];
  return sum;
}

// There is a machine for each pair of classes. Returns the number of scores.
static int64_t require_pairwise_machines(Op *op, int64_t classes, int64_t supports) {
  int64_t pairs = classes * (classes - 1) / 2, coefficients;
  column_require_length(op, UNRUNNABLE, "vectors_per_class", classes, "a member for each class label");
  require_support_vectors(op, supports);
  if (checked_multiply(classes - 1, supports, &coefficients))
    column_require_enough(op, "coefficients", coefficients,
                          "a member for each support vector and each class but one");
  column_require_enough(op, "rho", pairs, "a member for each pair of classes");
  if (!column_length(op, "prob_a"))
    return classes > 2 ? pairs : 2;
  column_require_enough(op, "prob_a", pairs, "a member for each pair of classes");
  return classes;
}

// Without support vectors there is a row of coefficients for each class. Runtimes round its length down.
static void require_linear_machines(Op *op, int64_t classes) {
  bool is_too_narrow =
      op_always_less(op, op_dim(op, 0, -1), dim_of(column_length(op, "coefficients") / classes));
  require_matrix(op, "coefficients", classes, "classes", is_too_narrow ? UNRUNNABLE : TOLERATED);
}

static void svm_classifier(Op *op) {
  require_machine(op);
  const char *labels = column_choose(op, "classlabels_strings", "classlabels_ints", UNRUNNABLE, TOLERATED);
  column_require_length(op, UNRUNNABLE, "prob_b", column_length(op, "prob_a"), "as many members as 'prob_a'");
  int64_t classes = column_length(op, labels), scores = classes, supports = count_support_vectors(op);
  if (supports)
    scores = require_pairwise_machines(op, classes, supports);
  else if (classes)
    require_linear_machines(op, classes);
  op_reference_skips_shapes(op);
  rows_set_classes(op, labels, dim_of(scores));
}

static const Operator operators[] = {
    {"LinearClassifier", 1, linear_classifier},
    {"LinearRegressor", 1, linear_regressor},
    {"SVMClassifier", 1, svm_classifier},
    {"SVMRegressor", 1, svm_regressor},
};

const Family ml_linear_family = {ML_DOMAIN, operators, COUNT_OF(operators)};
