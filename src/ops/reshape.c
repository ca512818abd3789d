// Reshape: a target with zeros that copy a size, and one size that is left to work out.
#include "ops/operators.h"

// A product of sizes, with the part that is a number kept apart, since it holds whatever the rest is.
typedef struct {
  Dim numbers, others;
  bool has_others;
} Product;

typedef struct {
  Dims target;
  Dim *sizes;
  Product from, to; // both leave out the sizes that are copied, and `to` leaves out the open one
  Product copied;
  int open;          // the axis whose size is to be worked out, or -1
  bool has_wildcard; // that size is written -1, and not just unknown to us
} Reshaping;

static Product empty_product(void) {
  return (Product){dim_of(1), dim_of(1), false};
}

static void multiply_in(const Op *op, Product *product, Dim size) {
  Dim *part = dim_is_number(size) ? &product->numbers : &product->others;
  *part = op_multiply(op, *part, size);
  product->has_others |= !dim_is_number(size);
}

static Dim total(const Op *op, Product product) {
  return dim_is(product.numbers, 0) ? product.numbers : op_multiply(op, product.numbers, product.others);
}

static bool fail_target(Op *op, Breach breach, Dims target, const char *problem, const char *help) {
  op_fail(op, breach, RULE_INVALID_OPERAND, "has the target shape %s, %s", op_dims_text(op, target), problem);
  op_help(op, "%s", help);
  return false;
}

static bool check_target(Op *op, Breach breach, Dims target, bool copies_zeros) {
  int rank = op_rank(op, 0);
  size_t wildcards = 0;
  for (size_t i = 0; i < target.count; i++) {
    Dim size = target.at[i];
    wildcards += dim_is(size, -1);
    if (dim_is_number(size) && size.number < -1)
      return fail_target(op, breach, target, "which has a size below -1",
                         "write a size, 0 to copy the input's, or -1 to have it worked out");
    if (copies_zeros && dim_is(size, 0) && rank != RANK_UNKNOWN && i >= (size_t)rank)
      return fail_target(op, breach, target, "where a 0 copies a dimension that the input does not have",
                         "write the size; for a size of 0, set allowzero=1 (opset 14 and later)");
  }
  // Only an empty input gets that far with a formula that comes to 0.
  for (size_t i = (size_t)rank; copies_zeros && rank >= 0 && i < target.count; i++)
    if (!dim_is_number(dims_at(target, i)) && !op_always_at_least(op, op_count(op, 0), dim_of(1)))
      op_require_size(op, UNRUNNABLE, dims_at(target, i), 1);
  return wildcards <= 1 ||
         fail_target(op, breach, target, "which has more than one -1",
                     "only one size can be worked out; write the others, or copy them with 0");
}

// Sets every size but the open one, and the products.
static void read_target(Op *op, Reshaping *reshaping, bool copies_zeros) {
  Dims target = reshaping->target;
  for (size_t i = 0; i < target.count; i++) {
    if (dim_is(target.at[i], -1) || (!dim_is_known(target.at[i]) && !reshaping->has_wildcard))
      reshaping->open = (int)i;
    reshaping->has_wildcard |= dim_is(target.at[i], -1);
  }
  Shape input = op_shape(op, 0);
  for (int i = 0; i < (int)target.count || i < input.rank; i++) {
    if (copies_zeros && dim_is(dims_at(target, i), 0)) {
      reshaping->sizes[i] = shape_dim(input, i);
      multiply_in(op, &reshaping->copied, reshaping->sizes[i]);
      continue;
    }
    if (i < input.rank)
      multiply_in(op, &reshaping->from, input.dims[i]);
    if (i < (int)target.count && i != reshaping->open)
      multiply_in(op, &reshaping->to, target.at[i]);
  }
  if (input.rank == RANK_UNKNOWN)
    multiply_in(op, &reshaping->from, dim_unknown());
}

static Dim whole_count(const Op *op, const Reshaping *reshaping, Product product) {
  return op_multiply(op, total(op, product), total(op, reshaping->copied));
}

static const char *count_text(Op *op, const Reshaping *reshaping, Product product) {
  Dim count = whole_count(op, reshaping, product);
  if (dim_origin(op_algebra(op), count) != ORIGIN_UNNAMED)
    return op_dim_text(op, count);
  const char *text =
      arena_format(op_scratch(op), "a multiple of %s",
                   op_dim_text(op, op_multiply(op, product.numbers, reshaping->copied.numbers)));
  return text ? text : "";
}

static void fail_count(Op *op, Breach breach, RuleId rule, const Reshaping *reshaping) {
  const char *from = count_text(op, reshaping, reshaping->from),
             *to = count_text(op, reshaping, reshaping->to);
  op_fail(op, breach, rule, "cannot turn the %s element%s of %s into the shape %s, which holds %s%s", from,
          dim_plural(whole_count(op, reshaping, reshaping->from)), op_input_text(op, 0),
          op_dims_text(op, reshaping->target), reshaping->open < 0 ? "" : "a multiple of ", to);
  op_help(op,
          "the number of elements cannot change; if the target was fixed for other input sizes, compute it "
          "from Shape or write -1 for the size that varies");
}

// Whether no sizes at all would make the two equal. `is_open` allows `to` one more factor.
static bool can_never_match(const Op *op, Product from, Product to, bool is_open) {
  bool to_varies = to.has_others || is_open;
  if (!dim_is_number(from.numbers) || !dim_is_number(to.numbers) || (from.has_others && to_varies))
    return false;
  if (!from.has_others && !to_varies)
    return from.numbers.number != to.numbers.number;
  Dim fixed = to_varies ? from.numbers : to.numbers, factor = to_varies ? to.numbers : from.numbers;
  return dim_is(factor, 0) ? !dim_is(fixed, 0) : !dim_is(op_modulo(op, fixed, factor), 0);
}

// Whether the counts are equal only where a symbol is 0, as those of [n,3] and [n,4] are.
static bool match_only_if_empty(Product from, Product to) {
  return dim_same(from.others, to.others) && dim_is_number(from.numbers) && dim_is_number(to.numbers) &&
         !dim_same(from.numbers, to.numbers);
}

static Condition has_same_count(Op *op, const Reshaping *reshaping) {
  Condition is_same = op_equal(op, total(op, reshaping->from), total(op, reshaping->to));
  Dim copied = reshaping->copied.others;
  return condition_is_met(is_same) || op_always_at_least(op, copied, dim_of(1))
             ? is_same
             : op_either(op, is_same, op_equal(op, copied, dim_of(0)));
}

// The other sizes hold something, and divide the count.
static Condition fills_wildcard(Op *op, const Reshaping *reshaping) {
  Condition fills = known_to(true);
  for (size_t i = 0; i < reshaping->target.count; i++)
    if ((int)i != reshaping->open)
      fills = op_both(op, fills, op_at_most(op, dim_of(1), reshaping->sizes[i]));
  return op_both(op, fills, op_divides(op, total(op, reshaping->to), total(op, reshaping->from)));
}

static void require_same_count(Op *op, const Reshaping *reshaping) {
  Product from = reshaping->from, to = reshaping->to, copied = reshaping->copied;
  if (dim_is(copied.numbers, 0))
    return;
  bool is_open = reshaping->open >= 0;
  bool is_seen = reshaping->has_wildcard && !to.has_others && op_version(op) >= 5;
  Condition is_same = known_to(!((is_seen || !copied.has_others) && can_never_match(op, from, to, is_open)));
  if (is_open && !reshaping->has_wildcard)
    op_leave_gap(op, GAP_SHAPE);
  else if (is_open)
    is_same = op_both(op, is_same, fills_wildcard(op, reshaping));
  else if (!match_only_if_empty(from, to))
    is_same = op_both(op, is_same, has_same_count(op, reshaping));
  Breach broken = op_require(op, rejected_if(is_seen), is_same);
  if (broken) {
    fail_count(op, broken, RULE_SHAPE_MISMATCH, reshaping);
  } else if (!is_open && match_only_if_empty(from, to)) {
    op_require(op, UNRUNNABLE, has_same_count(op, reshaping));
    fail_count(op, TOLERATED, RULE_SYMBOL_MISMATCH, reshaping);
  }
}

static Shape reshaped(Op *op, Breach breach, Dims target, bool copies_zeros) {
  Shape shape = op_shape_of(op, target);
  Dim *sizes = op_copy_dims(op, shape);
  if (!sizes)
    return shape_unknown();
  Reshaping reshaping = {target, sizes, empty_product(), empty_product(), empty_product(), -1, false};
  read_target(op, &reshaping, copies_zeros);
  bool is_empty = dim_is(reshaping.to.numbers, 0) || dim_is(reshaping.copied.numbers, 0);
  if (reshaping.has_wildcard && is_empty) {
    fail_target(op, breach, target, "whose -1 could be any size, because another size is 0",
                "write the size for the -1");
    return shape_unknown();
  }
  require_same_count(op, &reshaping);
  if (reshaping.open >= 0 && !is_empty) {
    Dim size = op_floor_divide(op, total(op, reshaping.from), total(op, reshaping.to));
    sizes[reshaping.open] =
        reshaping.has_wildcard && !reshaping.from.has_others ? size : op_unless_reference(op, size);
  }
  return (Shape){sizes, shape.rank};
}

// With allowzero other than 0 or 1, ONNX Runtime copies a size for a 0, and onnx.checker does not.
static bool has_ambiguous_zero(Op *op, Dims target, int64_t allowzero) {
  if (allowzero == 0 || allowzero == 1 || !dims_have(target, 0))
    return false;
  // Beside a -1, onnx.checker rejects it.
  if (dims_have(target, -1) && op_is_constant(op, 1))
    return false;
  return !op_require_flag(op, "allowzero");
}

// A formula is taken for a size, unless it stands for a 0 or a -1 at more than the smallest inputs.
static Dims target_of(Op *op) {
  Dims target = op_operand(op, "shape", 1);
  Dim *sizes = NULL;
  for (size_t i = 0; i < target.count; i++) {
    if (dim_is_number(target.at[i]) || op_is_mostly_positive(op, target.at[i]))
      continue;
    sizes = sizes ? sizes : arena_copy(op_scratch(op), target.at, target.count, sizeof(Dim));
    if (!sizes)
      return (Dims){0};
    sizes[i] = dim_unknown();
    target.at = sizes;
  }
  return target;
}

static void reshape(Op *op) {
  Dims target = target_of(op);
  int64_t allowzero = op_int(op, "allowzero");
  Breach breach = rejected_if(op_version(op) >= 5);
  if (check_target(op, breach, target, !allowzero))
    op_set_shape(op, 0,
                 has_ambiguous_zero(op, target, allowzero)
                     ? op_disputed_shape(op, op_any_shape(op, dims_length(target)), op_shape_of(op, target))
                     : reshaped(op, breach, target, !allowzero));
  if (op_version(op) < 14 && !op_is_constant(op, 1))
    op_reference_skips_shapes(op);
  op_require_rank(op, rejected_if(op_version(op) >= 14 && !op_is_constant(op, 1)), 1, 1);
}

static const Operator operators[] = {{"Reshape", 25, reshape}};

const Family reshape_family = {"", operators, COUNT_OF(operators)};
