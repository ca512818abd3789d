// The ranges of the values that operators give, for indices that are too many or too vague to hold.
#include "infer/extents.h"

#include "infer/scalars.h"
#include "ops/operators.h"
#include "ops/slicing.h"

static Extents whole_of(Op *op, size_t input) {
  return op_merge_extents(op, op_extents(op, input));
}

static Extents as_bounds(Extents extents) {
  extents.is_reached = extents.is_consecutive = false;
  return extents;
}

static bool is_single(Extents extents) {
  return dim_same(extents.at[0].least, extents.at[0].greatest);
}

static bool any_follows_sizes(Op *op, size_t first) {
  for (size_t i = first; i < op_input_count(op); i++)
    if (op_follows_sizes(op, i))
      return true;
  return false;
}

static void lose_if_sized(Op *op) {
  if (any_follows_sizes(op, 0))
    op_set_extents(op, 0, extents_lost());
}

// Whether the output's integers may be too narrow for it. A formula is taken to fit 32 signed bits.
static bool may_wrap(Op *op, Extent extent) {
  Element element = type_element(op_output_type(op, 0));
  if (!element_is_integer(element) || element == ELEMENT_INT64)
    return false;
  if (element == ELEMENT_INT32)
    return op_always_less(op, dim_of(INT32_MAX), extent.greatest) ||
           op_always_less(op, extent.least, dim_of(INT32_MIN));
  const ElementInfo *info = element_info(element);
  bool is_signed = info->number_class == NUMBER_SIGNED;
  int64_t limit = INT64_C(1) << ((info->bits < 32 ? info->bits : 32) - is_signed);
  return !op_always_at_least(op, extent.least, dim_of(is_signed ? -limit : 0)) ||
         (element != ELEMENT_UINT64 && !op_always_at_least(op, dim_of(limit - 1), extent.greatest));
}

static void set_unless_wrapped(Op *op, Extents extents) {
  op_set_extents(op, 0, extents.count && may_wrap(op, extents.at[0]) ? extents_lost() : extents);
}

// Operators that move values

// The members of tuples stay apart while the last axis does.
static Extents moved(Op *op, bool keeps_last_axis) {
  bool has_same_width = dim_same(op_dim(op, 0, -1), shape_dim(type_shape(op_output_type(op, 0)), -1));
  Extents extents = keeps_last_axis && has_same_width ? op_extents(op, 0) : whole_of(op, 0);
  return extents.count || !op_follows_sizes(op, 0) ? extents : extents_lost();
}

static void keep_order(Op *op) {
  op_set_extents(op, 0, moved(op, true));
}

static void identity(Op *op) {
  const Type *type = op_type(op, 0);
  if (type && type->kind == KIND_SEQUENCE)
    op_set_length(op, 0, op_length(op, 0));
  else
    keep_order(op);
}

static void keep_values(Op *op) {
  Extents extents = moved(op, !op_is(op, "Transpose"));
  extents.is_consecutive = false;
  op_set_extents(op, 0, extents);
}

static void pick_values(Op *op) {
  for (size_t i = 0; i < op_output_count(op); i++)
    op_set_extents(op, i, as_bounds(moved(op, false)));
}

static void slice(Op *op) {
  Extents extents = moved(op, false);
  SliceOperands operands = extents.is_consecutive ? slice_operands(op) : (SliceOperands){0};
  Dim axis = dims_at(operands.axes, 0), size = dim_is_number(axis) ? op_dim(op, 0, axis.number) : axis;
  Stretch stretch = operands.axes.count == 1 && dim_same(size, op_count(op, 0))
                        ? slice_stretch(op, &operands, 0, size)
                        : (Stretch){0};
  if (!dim_is(stretch.step, 1)) {
    op_set_extents(op, 0, as_bounds(extents));
    return;
  }
  Dim first = op_add(op, extents.at[0].least, stretch.first);
  extents.at[0] = (Extent){first, op_add(op, first, op_subtract(op, stretch.count, dim_of(1)))};
  op_set_extents(op, 0, extents);
}

// Of a tensor that holds values of each of the inputs from `first` on.
static Extents union_of(Op *op, size_t first, bool keeps_members) {
  Extents all = {.is_reached = true};
  for (size_t i = first; i < op_input_count(op); i++) {
    Extents one = whole_of(op, i);
    all = all.count == LIMIT_EXTENTS ? op_merge_extents(op, all) : all;
    all.at[all.count++] = one.at[0];
    all.is_reached &= one.is_reached && (keeps_members || op_is_empty(op, op_shape(op, i)).refutation);
    all.is_per_iteration |= one.is_per_iteration;
    keeps_members &= dim_is(op_dim(op, i, -1), 1);
  }
  return keeps_members && op_input_count(op) <= LIMIT_EXTENTS ? all : op_merge_extents(op, all);
}

// Sizes that are set leave numbers, which may be too many to compute.
static bool is_worth_bounding(Op *op) {
  bool are_known = element_is_integer(op_element(op, 0));
  for (size_t i = 0; are_known && i < op_input_count(op); i++)
    are_known = op_has_elements(op, i);
  return are_known || any_follows_sizes(op, 0);
}

static void concat(Op *op) {
  int64_t axis = op_int_or(op, "axis", 1);
  bool makes_tuples = axis == -1 || axis == op_rank(op, 0) - 1;
  for (size_t i = 0; i < op_input_count(op); i++)
    makes_tuples &= dim_is(op_dim(op, i, -1), 1);
  if (is_worth_bounding(op))
    op_set_extents(op, 0, union_of(op, 0, makes_tuples));
}

static void where(Op *op) {
  if (any_follows_sizes(op, 1))
    op_set_extents(op, 0, as_bounds(union_of(op, 1, false)));
}

static void cast(Op *op) {
  Element to = type_element(op_output_type(op, 0));
  if (to == ELEMENT_INT64 || to == ELEMENT_FLOAT || to == ELEMENT_DOUBLE ||
      (to == ELEMENT_INT32 && !may_wrap(op, whole_of(op, 0).at[0])))
    keep_order(op);
  else if (to != ELEMENT_BOOL)
    lose_if_sized(op);
}

// Operators that compute them

// Whether each value of one input meets each of the other, as those of a row and a column do.
static bool are_independent(Op *op) {
  for (int back = 1; back <= op_rank(op, 0) && back <= op_rank(op, 1); back++)
    if (!dim_is(op_dim(op, 0, -back), 1) && !dim_is(op_dim(op, 1, -back), 1))
      return false;
  return op_rank(op, 0) != RANK_UNKNOWN && op_rank(op, 1) != RANK_UNKNOWN;
}

static Extent negated(Op *op, Extent a) {
  return (Extent){op_subtract(op, dim_of(0), a.greatest), op_subtract(op, dim_of(0), a.least)};
}

static Extent sum(Op *op, Extent a, Extent b) {
  return (Extent){op_add(op, a.least, b.least), op_add(op, a.greatest, b.greatest)};
}

static Extent difference(Op *op, Extent a, Extent b) {
  return sum(op, a, negated(op, b));
}

static bool is_never_negative(Op *op, Extent a) {
  return op_always_at_least(op, a.least, dim_of(0));
}

static Extent product(Op *op, Extent a, Extent b) {
  if (!is_never_negative(op, b) && is_never_negative(op, negated(op, b)))
    return negated(op, product(op, a, negated(op, b)));
  if (!is_never_negative(op, b))
    return is_never_negative(op, a) && dim_same(a.least, a.greatest) ? product(op, b, a) : (Extent){0};
  bool is_monotonic = dim_same(b.least, b.greatest) || is_never_negative(op, a);
  return is_monotonic ? (Extent){op_multiply(op, a.least, b.least), op_multiply(op, a.greatest, b.greatest)}
                      : (Extent){0};
}

static Extent quotient(Op *op, Extent a, Extent b) {
  if (!element_is_integer(op_element(op, 0)) || !is_never_negative(op, a) ||
      !op_always_at_least(op, b.least, dim_of(1)))
    return (Extent){0};
  return (Extent){op_floor_divide(op, a.least, b.greatest), op_floor_divide(op, a.greatest, b.least)};
}

static bool has_both_ends(Extent extent) {
  return dim_is_known(extent.least) && dim_is_known(extent.greatest);
}

// A bound from one side is worth having, as that of a table's last row. No value need reach it.
static Dim either_end(Op *op, Dim (*pick)(const Op *, Dim, Dim), Dim a, Dim b) {
  return dim_is_known(a) && dim_is_known(b) ? pick(op, a, b) : op_better(op, a, b);
}

static Extent least(Op *op, Extent a, Extent b) {
  return (Extent){op_min(op, a.least, b.least), either_end(op, op_min, a.greatest, b.greatest)};
}

static Extent greatest(Op *op, Extent a, Extent b) {
  return (Extent){either_end(op, op_max, a.least, b.least), op_max(op, a.greatest, b.greatest)};
}

static void combine(Op *op, Extent (*operation)(Op *, Extent, Extent)) {
  if (op_input_count(op) != 2 || !is_worth_bounding(op)) {
    lose_if_sized(op);
    return;
  }
  Extents a = whole_of(op, 0), b = whole_of(op, 1);
  Extent extent = operation(op, a.at[0], b.at[0]);
  bool is_shift = is_single(a) || is_single(b);
  bool do_ends_meet = is_shift || (are_independent(op) && !(a.is_per_iteration && b.is_per_iteration));
  bool is_one_sided =
      (operation == least || operation == greatest) && !(has_both_ends(a.at[0]) && has_both_ends(b.at[0]));
  Extents result = extents_between(extent.least, extent.greatest,
                                   a.is_reached && b.is_reached && do_ends_meet && !is_one_sided);
  result.is_per_iteration = a.is_per_iteration || b.is_per_iteration;
  result.is_consecutive = (operation == sum || operation == difference) && a.is_consecutive &&
                          dim_is(op_count(op, 1), 1) && is_single(b);
  set_unless_wrapped(op, result);
}

static void add(Op *op) {
  combine(op, sum);
}

static void subtract(Op *op) {
  combine(op, difference);
}

static void multiply(Op *op) {
  combine(op, product);
}

static void divide(Op *op) {
  combine(op, quotient);
}

static void minimum(Op *op) {
  combine(op, least);
}

static void maximum(Op *op) {
  combine(op, greatest);
}

static void negate(Op *op) {
  Extents extents = moved(op, false);
  extents.at[0] = negated(op, extents.at[0]);
  extents.is_consecutive = false;
  set_unless_wrapped(op, extents);
}

static void absolute(Op *op) {
  Extents extents = moved(op, false);
  Extent a = extents.at[0];
  if (extents.count && !is_never_negative(op, a))
    extents = extents_between(dim_of(0), op_max(op, a.greatest, negated(op, a).greatest), false);
  set_unless_wrapped(op, extents);
}

static void clip(Op *op) {
  Extents extents = moved(op, false);
  for (size_t bound = 1; extents.count && bound <= 2; bound++) {
    Extents limit = whole_of(op, bound);
    if (op_has_input(op, bound)) {
      extents.is_reached &= has_both_ends(extents.at[0]) && is_single(limit);
      extents.at[0] = (bound == 1 ? greatest : least)(op, extents.at[0], limit.at[0]);
    }
    extents.is_consecutive = false;
  }
  op_set_extents(op, 0, op_version(op) >= 11 || !extents.count ? extents : extents_lost());
}

static void modulo(Op *op) {
  Extent divisor = whole_of(op, 1).at[0];
  bool is_positive = !op_int(op, "fmod") || is_never_negative(op, whole_of(op, 0).at[0]);
  if (is_positive && is_never_negative(op, divisor) && element_is_integer(op_element(op, 0)))
    op_set_extents(op, 0, extents_between(dim_of(0), op_subtract(op, divisor.greatest, dim_of(1)), false));
  else
    lose_if_sized(op);
}

// Operators that make them

static void range(Op *op) {
  Dim start = op_integer(op, 0), step = op_integer(op, 2),
      count = shape_dim(type_shape(op_output_type(op, 0)), 0);
  // Any other formula would keep the max(..., 0) of the count.
  Dim last = dim_is(step, 1) ? op_subtract(op, op_integer(op, 1), step)
                             : op_add(op, start, op_multiply(op, op_subtract(op, count, dim_of(1)), step));
  Extents extents =
      dim_is_negative(step) ? extents_between(last, start, true) : extents_between(start, last, true);
  extents.is_consecutive = dim_is(step, 1);
  op_set_extents(op, 0, dim_is_number(step) && dim_is_known(last) ? extents : extents_lost());
}

static void fill(Op *op) {
  const Tensor *value = op_tensor(op, "value");
  Dim number = value ? op_tensor_scalar(op, value).integer : dim_unknown();
  if (dim_is_known(number))
    op_set_extents(op, 0, extents_between(number, number, true));
}

// The ones of a mask add up to positions.
static void accumulate(Op *op) {
  Extents extents = whole_of(op, 0);
  Dim axis = op_integer(op, 1), count = dim_is_number(axis) ? op_dim(op, 0, axis.number) : dim_unknown();
  Dim value = extents.at[0].least;
  if (op_is(op, "CumSum") && !op_int(op, "exclusive") && is_single(extents) &&
      is_never_negative(op, extents.at[0]))
    set_unless_wrapped(op, extents_between(value, op_multiply(op, value, count), true));
  else if (!dims_are_numbers(dims_of_shape(op_shape(op, 0))))
    op_set_extents(op, 0, extents_lost());
  else
    lose_if_sized(op);
}

static void locate(Op *op) {
  Dim size = op_dim(op, 0, op_int(op, "axis"));
  op_set_extents(op, op_is(op, "TopK"), extents_between(dim_of(0), op_subtract(op, size, dim_of(1)), false));
}

// Before Range, PyTorch wrote arange(n) as the places of n ones.
static void non_zero(Op *op) {
  Dim size = op_rank(op, 0) == 1 ? op_dim(op, 0, 0) : dim_unknown();
  bool has_all = dim_same(size, shape_dim(type_shape(op_output_type(op, 0)), 1));
  op_set_extents(op, 0, extents_between(dim_of(0), op_subtract(op, size, dim_of(1)), has_all));
}

// clang-format off
static const Operator operators[] = {
    {"Flatten", 25, keep_order}, {"Identity", 25, identity}, {"Reshape", 25, keep_order},
    {"Squeeze", 25, keep_order}, {"Unsqueeze", 25, keep_order}, {"Cast", 25, cast}, {"CastLike", 25, cast},
    {"Expand", 13, keep_values}, {"Tile", 13, keep_values}, {"Transpose", 25, keep_values},
    {"Compress", 11, pick_values}, {"Gather", 13, pick_values}, {"GatherElements", 13, pick_values},
    {"GatherND", 13, pick_values}, {"ReduceMax", 20, pick_values}, {"ReduceMin", 20, pick_values},
    {"Split", 18, pick_values}, {"Slice", 13, slice}, {"Concat", 13, concat}, {"Where", 16, where},

    {"Abs", 13, absolute}, {"Add", 14, add}, {"Clip", 13, clip}, {"Div", 14, divide}, {"Max", 13, maximum},
    {"Min", 13, minimum}, {"Mod", 13, modulo}, {"Mul", 14, multiply}, {"Neg", 13, negate}, {"Sub", 14, subtract},
    {"Ceil", 13, keep_order}, {"Floor", 13, keep_order}, {"Round", 22, keep_order},
    {"Exp", 13, lose_if_sized}, {"Log", 13, lose_if_sized}, {"Pow", 15, lose_if_sized}, {"Sqrt", 13, lose_if_sized},
    {"Mean", 13, lose_if_sized}, {"Reciprocal", 13, lose_if_sized}, {"Relu", 14, lose_if_sized}, {"Sum", 13, lose_if_sized},

    {"ArgMax", 13, locate}, {"ArgMin", 13, locate}, {"TopK", 24, locate}, {"ConstantOfShape", 25, fill},
    {"CumSum", 14, accumulate}, {"ReduceSum", 13, accumulate}, {"NonZero", 13, non_zero}, {"Range", 27, range},
};
// clang-format on

const Family extents_family = {"", operators, COUNT_OF(operators)};
