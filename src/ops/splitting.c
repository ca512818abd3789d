// Split.
#include <inttypes.h>

#include "ops/operators.h"

static void set_part(Op *op, size_t output, int axis, Dim size) {
  size = dim_is_number(op_dim(op, 0, axis)) ? size : op_unless_reference(op, size);
  op_set_shape(op, output, op_with_dim(op, op_shape(op, 0), axis, size));
}

static void split_by_sizes(Op *op, Breach breach, int axis, Dims sizes) {
  Dim whole = op_dim(op, 0, axis), sum = op_sum(op, sizes);
  if (!dims_are_numbers(sizes))
    breach = UNRUNNABLE;
  // ONNX Runtime reads an empty list as none at all.
  if (dims_length(sizes) == 0) {
    bool is_seen = dim_is_number(whole) && (!op_has_input(op, 1) || op_is_constant(op, 1));
    breach = is_seen ? REJECTED_IF_SEEN : TOLERATED;
  }
  op_require_values(op, breach, sizes, "split", (int64_t)op_output_count(op), "one size for each output");
  Breach broken = op_require(op, breach, op_equal(op, sum, whole));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH,
            "has the sizes %s, which add up to %s, but dimension %d of %s is %s", op_dims_text(op, sizes),
            op_dim_text(op, sum), axis, op_input_text(op, 0), op_dim_text(op, whole));
    op_help(op, "the parts must cover the axis exactly; correct 'split' or 'axis'");
  }
  op_require_rank(op, UNRUNNABLE, 1, 1);
  op_require_not_negative(op, UNRUNNABLE, sizes, "split");
  for (size_t i = 0; i < op_output_count(op); i++)
    set_part(op, i, axis, dims_at(sizes, i));
}

static void split_evenly(Op *op, Breach breach, int axis) {
  size_t count = op_output_count(op);
  Dim size = op_require_multiple(op, breach, op_dim(op, 0, axis), "the size of the axis",
                                 dim_of((int64_t)count), "the number of outputs");
  for (size_t i = 0; i < count; i++)
    set_part(op, i, axis, size);
}

// onnx.checker goes by 'num_outputs', where ONNX Runtime counts the outputs.
static void set_stated_parts(Op *op, int axis, int64_t stated) {
  Dim whole = op_dim(op, 0, axis),
      size = stated > 0 ? op_ceil_divide(op, whole, dim_of(stated)) : dim_unknown();
  for (size_t i = 0; i < op_output_count(op); i++) {
    Dim rest = op_subtract(op, whole, op_multiply(op, size, dim_of((int64_t)i)));
    Dim part = (int64_t)i + 1 < stated ? size : (int64_t)i + 1 == stated ? rest : dim_unknown();
    set_part(op, i, axis, op_disputed(op, dim_unknown(), part));
  }
}

// From opset 18, the last part takes what the others leave.
static void split_by_count(Op *op, int axis) {
  int64_t count = (int64_t)op_output_count(op), stated = op_int(op, "num_outputs");
  op_require_at_least(op, dim_is_number(op_dim(op, 0, axis)) ? REJECTED_IF_SEEN : TOLERATED, "num_outputs",
                      1);
  Dim whole = op_dim(op, 0, axis), size = op_ceil_divide(op, whole, dim_of(count));
  Dim last = op_subtract(op, whole, op_multiply(op, size, dim_of(count - 1)));
  if (stated != count) {
    op_fail(op, TOLERATED, RULE_INVALID_ATTRIBUTE_VALUE,
            "has num_outputs=%" PRId64 ", but %" PRId64 " output%s", stated, count, PLURAL(count));
    op_help(op, "make the two equal: runtimes disagree on which one counts");
    set_stated_parts(op, axis, stated);
    return;
  }
  Breach broken = op_require_size(op, UNRUNNABLE, last, 0);
  broken = broken ? broken : op_require_size(op, limited_by(KERNEL_EMPTY_PART), last, 1);
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH,
            "cannot cut a size of %s into %" PRId64 " parts: parts of %s leave %s for the last",
            op_dim_text(op, whole), count, op_dim_text(op, size), op_dim_text(op, last));
    op_help(op, "give the sizes in the input 'split' instead of 'num_outputs'");
  }
  for (int64_t i = 0; i < count; i++)
    set_part(op, i, axis, i + 1 < count ? size : last);
}

static void split(Op *op) {
  int axis = op_axis(op, rejected_if(op_version(op) >= 2), op_int(op, "axis"), op_rank(op, 0));
  // onnx.checker looks no further unless the size of the axis is a number.
  bool is_checked = op_version(op) >= 2 && dim_is_number(op_dim(op, 0, axis));
  Dims sizes = op_has_input(op, 1) ? op_integers(op, 1) : op_operand(op, "split", 1);
  if (is_checked && op_has_input(op, 1) && !op_is_constant(op, 1))
    op_reference_skips_shapes(op);
  if (op_version(op) >= 18 && sizes.is_present == op_has_attribute(op, "num_outputs")) {
    Breach breach = sizes.is_present ? rejected_if(is_checked) : is_checked ? REJECTED_IF_SEEN : TOLERATED;
    op_fail_on(op, breach, RULE_INVALID_OPERAND, "split",
               "has %s the input 'split' %s the attribute 'num_outputs'",
               sizes.is_present ? "both" : "neither", sizes.is_present ? "and" : "nor");
    op_help(op, "from opset 18 it needs exactly one of them; for equal parts, set num_outputs=%zu",
            op_output_count(op));
  }
  if (sizes.is_present)
    split_by_sizes(op, rejected_if(is_checked), axis, sizes);
  else if (op_has_attribute(op, "num_outputs"))
    split_by_count(op, axis);
  else
    split_evenly(op, rejected_if(is_checked), axis);
}

static const Operator operators[] = {
    {"Split", 18, split},
};

const Family splitting_family = {"", operators, COUNT_OF(operators)};
