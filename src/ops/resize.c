// Resize and Upsample.
#include "base/reals.h"
#include "ops/operators.h"

// A scale is exact for symbolic sizes if it is a fraction of numbers up to this, over a power of two: floats
// then hold the product exactly for any size of an image.
enum { LARGEST_EXACT_TERM = 1024 };

// The axes that the scales or sizes refer to, in their order.
typedef struct {
  Shape input;
  Ints listed; // empty for all axes
  int count;   // RANK_UNKNOWN, or how many
} Resized;

static Resized resized_axes(Op *op) {
  Resized axes = {op_shape(op, 0), op_ints(op, "axes"), op_rank(op, 0)};
  if (axes.listed.count) {
    op_distinct_axes(op, REJECTED, op_attribute_dims(op, "axes"), axes.input.rank);
    axes.count = axes.listed.count <= LIMIT_RANK ? (int)axes.listed.count : RANK_UNKNOWN;
  }
  return axes;
}

static int resized_axis(Op *op, Breach breach, Resized axes, size_t index) {
  return op_axis(op, breach, ints_at(axes.listed, index, (int64_t)index), axes.input.rank);
}

// Requires `each` elements for every axis. Without a rank or a list of axes, the elements tell the rank.
static void require_count(Op *op, Breach breach, Resized *axes, const char *name, Dim count, int each) {
  if (axes->count == RANK_UNKNOWN && !axes->listed.count && each == 1 && dim_is_number(count)) {
    axes->input = op_any_shape(op, count.number);
    axes->count = axes->input.rank;
    op_reference_skips_shapes(op);
  }
  Breach broken = axes->count == RANK_UNKNOWN
                      ? 0
                      : op_require(op, breach, op_equal(op, count, dim_of((int64_t)each * axes->count)));
  if (broken) {
    op_fail_on(op, broken, RULE_SHAPE_MISMATCH, name, "has %s element%s in '%s', but needs %d",
               op_dim_text(op, count), dim_plural(count), name, each * axes->count);
    op_help(op, "give %s for each %s", each == 1 ? "one" : "a start and an end",
            axes->listed.count ? "member of 'axes'"
                               : "dimension of the input, the batch and channels included");
  }
}

static Dim dim_of_floor(double real) {
  return real >= 0 && real < 0x1p62 ? dim_of((int64_t)real) : dim_unknown();
}

// Runtimes compute sizes in float and onnx.checker in double, so 10 * 0.7 is 7 for one and 6 for the other.
// Past the whole numbers that a float holds, only the double means anything.
static Dim rounded_down(const Op *op, float in_float, double in_double) {
  Dim exact = dim_of_floor(in_double);
  return in_double < 0x1p24 ? op_disputed(op, dim_of_floor(in_float), exact) : exact;
}

static Dim scaled(const Op *op, Dim size, double scale) {
  if (scale == 1)
    return size;
  if (dim_is_number(size))
    return rounded_down(op, (float)size.number * (float)scale, (double)size.number * scale);
  for (int divisor = 1; divisor <= LARGEST_EXACT_TERM; divisor *= 2) {
    double factor = scale * divisor;
    if (factor >= 1 && factor <= LARGEST_EXACT_TERM && factor == floor(factor))
      return op_floor_divide(op, op_multiply(op, size, dim_of((int64_t)factor)), dim_of(divisor));
  }
  return dim_unknown();
}

// What is known without the values of the scales or sizes.
static Shape unresized_part(Op *op, Resized axes) {
  if (!axes.listed.count)
    return op_any_shape(op, axes.input.rank);
  Shape shape = axes.input;
  for (size_t i = 0; (int)i < axes.count; i++)
    shape = op_with_dim(op, shape, resized_axis(op, UNRUNNABLE, axes, i), dim_unknown());
  return shape;
}

static void require_scale(Op *op, double scale) {
  bool only_enlarges = op_is(op, "Upsample");
  if (isfinite(scale) && (only_enlarges ? scale >= 1 : scale > 0))
    return;
  op_fail(op, UNRUNNABLE, RULE_INVALID_OPERAND, "has the scale %g, but each must be %s", scale,
          only_enlarges ? "at least 1" : "above 0");
  op_help(op, "a scale of 1 keeps an axis as it is%s", only_enlarges ? "; Resize can shrink one" : "");
}

static Shape apply_scales(Op *op, Resized axes, Reals scales) {
  for (size_t i = 0; i < scales.count; i++)
    require_scale(op, scales.at[i]);
  if (!scales.is_known || op_has_failed(op))
    return op_is_reference(op) ? op_any_shape(op, axes.input.rank) : unresized_part(op, axes);
  Shape shape = axes.input;
  for (size_t i = 0; i < scales.count && (int)i < axes.count; i++) {
    int axis = resized_axis(op, UNRUNNABLE, axes, i);
    shape = op_with_dim(op, shape, axis, scaled(op, shape_dim(axes.input, axis), scales.at[i]));
  }
  return shape;
}

// Runtimes count the elements, whatever the rank.
static void require_one_for_each_axis(Op *op, Breach breach, Resized *axes, size_t input, const char *name) {
  require_count(op, breach, axes, name, op_count(op, input), 1);
  op_require_rank(op, TOLERATED, input, 1);
}

static Shape resize_by_scales(Op *op, Resized axes, size_t input) {
  Reals scales = op_reals(op, input);
  require_one_for_each_axis(op, rejected_if(op_is_constant(op, input)), &axes, input, "scales");
  return apply_scales(op, axes, scales);
}

// The one scale by which all axes stay within their sizes, or reach them; NaN if it is unknown.
static double common_scale(Op *op, Resized axes, Dims sizes, bool stays_within) {
  double common = NAN;
  for (size_t i = 0; i < sizes.count && (int)i < axes.count; i++) {
    Dim from = shape_dim(axes.input, resized_axis(op, TOLERATED, axes, i));
    if (!dim_is_number(from) || !dim_is_number(sizes.at[i]) || !from.number)
      return NAN;
    common = (stays_within ? fmin : fmax)(common, (double)sizes.at[i].number / (double)from.number);
  }
  return common;
}

static bool keeps_aspect_ratio(const Op *op) {
  return op_has_attribute(op, "keep_aspect_ratio_policy") &&
         !op_string_is(op, "keep_aspect_ratio_policy", "stretch");
}

// Of sizes that are not constant, onnx.checker wants a vector of a fixed length.
static void require_sizes(Op *op, Resized *axes, size_t input) {
  bool has_rank = axes->input.rank != RANK_UNKNOWN;
  if (has_rank && !op_is_constant(op, input))
    op_require_rank(op, REJECTED_IF_SEEN, input, 1);
  require_one_for_each_axis(op, rejected_if(has_rank), axes, input, "sizes");
  if (axes->input.rank > 0 && op_rank(op, input) == 1 && !dim_is_number(op_dim(op, input, 0)))
    op_reference_refuses(op, NULL, "takes its sizes from %s, whose length is not fixed",
                         op_input_text(op, input));
}

static void require_samples(Op *op, int axis, Dim from, Dim to) {
  Dim zero = dim_of(0), one = dim_of(1);
  Breach broken =
      op_require(op, UNRUNNABLE, op_either(op, op_at_most(op, one, from), op_at_most(op, to, zero)));
  broken = broken ? broken
                  : op_require(op, limited_by(KERNEL_RESIZE_TO_EMPTY),
                               op_either(op, op_at_most(op, one, to), op_at_most(op, from, zero)));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "takes dimension %d from a size of %s to %s", axis,
            op_dim_text(op, from), op_dim_text(op, to));
    op_help(op, "only an empty dimension can become an empty one, and no other; use a larger input");
  }
}

static Shape resize_to_sizes(Op *op, Resized axes, size_t input) {
  Dims sizes = op_integers(op, input);
  require_sizes(op, &axes, input);
  bool is_uniform = keeps_aspect_ratio(op) && sizes.count > 1;
  double scale =
      is_uniform ? common_scale(op, axes, sizes, op_string_is(op, "keep_aspect_ratio_policy", "not_larger"))
                 : 1;

  Shape shape = dims_are_numbers(sizes) ? axes.input : unresized_part(op, axes);
  for (size_t i = 0; i < sizes.count && (int)i < axes.count; i++) {
    int axis = resized_axis(op, UNRUNNABLE, axes, i);
    Dim size = sizes.at[i], from = shape_dim(axes.input, axis);
    if (dim_is_negative(size)) {
      op_fail(op, UNRUNNABLE, RULE_INVALID_OPERAND, "has the sizes %s, of which one is negative",
              op_dims_text(op, sizes));
      op_help(op, "give each size in full: -1 has no special meaning here");
    }
    if (is_uniform)
      size = dim_is_number(from) ? rounded_down(op, roundf((float)scale * (float)from.number),
                                                round(scale * (double)from.number))
                                 : dim_unknown();
    require_samples(op, axis, from, size);
    shape = op_with_dim(op, shape, axis, dim_is(size, 0) ? op_unless_reference(op, size) : size);
  }
  return shape;
}

// An empty tensor stands for an input that is left out. From opset 13, it has to be a constant.
static bool is_given(Op *op, size_t input) {
  return op_has_input(op, input) &&
         !(dim_is(op_count(op, input), 0) && (op_version(op) < 13 || op_is_constant(op, input)));
}

static void require_scales_or_sizes(Op *op, bool has_scales, bool has_sizes) {
  if (has_scales != has_sizes)
    return;
  Breach breach = op_version(op) >= 13 ? REJECTED : has_sizes ? TOLERATED : UNRUNNABLE;
  op_fail(op, breach, RULE_INVALID_OPERAND, "has %s",
          has_sizes ? "both scales and sizes" : "neither scales nor sizes");
  op_help(op, "give exactly one of them; the inputs are X, roi, scales and sizes, and %s",
          op_version(op) < 13 ? "unused scales are an empty tensor" : "an unused one has the empty name");
}

static void resize(Op *op) {
  enum { X, ROI, SCALES, SIZES };
  Resized axes = resized_axes(op);
  if (op_version(op) < 11) {
    op_set_shape(op, 0, resize_by_scales(op, axes, 1));
    return;
  }
  bool has_scales = is_given(op, SCALES), has_sizes = is_given(op, SIZES);
  // Before opset 13, scales of an unknown length may be the empty ones that go with sizes.
  if (op_version(op) < 13 && has_sizes && !dim_is_number(op_count(op, SCALES)))
    has_scales = false;
  require_scales_or_sizes(op, has_scales, has_sizes);
  if (has_scales && keeps_aspect_ratio(op)) {
    op_fail(op, op_rank(op, 0) == RANK_UNKNOWN ? TOLERATED : REJECTED_IF_SEEN, RULE_INVALID_ATTRIBUTE_VALUE,
            "has a keep_aspect_ratio_policy, which applies to sizes, but is given scales");
    op_help(op, "remove 'keep_aspect_ratio_policy', or give sizes instead");
  }
  op_set_shape(op, 0, has_sizes ? resize_to_sizes(op, axes, SIZES) : resize_by_scales(op, axes, SCALES));

  // With a list of axes, ONNX Runtime does not count.
  if (op_has_input(op, ROI) && op_string_is(op, "coordinate_transformation_mode", "tf_crop_and_resize"))
    require_count(op, axes.listed.count ? TOLERATED : UNRUNNABLE, &axes, "roi", op_count(op, ROI), 2);
}

static void upsample(Op *op) {
  Resized axes = resized_axes(op);
  if (op_version(op) >= 9) {
    op_set_shape(op, 0, resize_by_scales(op, axes, 1));
    return;
  }
  const double height_and_width[] = {1, 1, op_float(op, "height_scale"), op_float(op, "width_scale")};
  Reals scales = {height_and_width, COUNT_OF(height_and_width), true};
  if (op_version(op) >= 7) {
    scales = op_attribute_reals(op, "scales");
  } else {
    op_require_rank(op, UNRUNNABLE, 0, 4);
  }
  require_count(op, rejected_if(op_version(op) >= 7), &axes, "scales", dim_of((int64_t)scales.count), 1);
  op_set_shape(op, 0, apply_scales(op, axes, scales));
}

static const Operator operators[] = {
    {"Resize", 19, resize},
    {"Upsample", 10, upsample},
};

const Family resize_family = {"", operators, COUNT_OF(operators)};
