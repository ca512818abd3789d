#include "ops/window.h"

#include "ops/elements/numbers.h"

static Breach breach_of(const Window *window, bool may_run) {
  return !may_run ? rejected_if(window->is_checked) : window->is_checked ? REJECTED_IF_SEEN : TOLERATED;
}

// Whether ONNX Runtime ignores members to spare.
static bool may_be_longer(const Op *op, const char *name) {
  if (strcmp(name, "strides") == 0)
    return op_is(op, "Conv") || op_is(op, "ConvTranspose");
  if (strcmp(name, "pads") == 0)
    return op_is(op, "Conv") || op_is(op, "ConvInteger") || op_is(op, "QLinearConv");
  return strcmp(name, "dilations") == 0 || strcmp(name, "output_shape") == 0 ||
         strcmp(name, "output_padding") == 0;
}

Ints window_list(Op *op, const Window *window, const char *name, int each, const char *meaning) {
  if (!op_has_attribute(op, name))
    return (Ints){0};
  Ints list = op_ints(op, name);
  int length = each * window->axis_count;
  // ONNX Runtime takes an empty list for an absent one.
  bool may_run = !list.count || ((int64_t)list.count > length && may_be_longer(op, name));
  op_require_length(op, breach_of(window, may_run), name, length, meaning);
  return list;
}

static Shape shape_of_ints(Op *op, Ints ints) {
  Dim *dims = ints.count <= LIMIT_RANK ? ARENA_NEW(op_scratch(op), Dim, ints.count) : NULL;
  for (size_t i = 0; dims && i < ints.count; i++)
    dims[i] = dim_of(ints.at[i]);
  return dims ? (Shape){dims, (int)ints.count} : shape_unknown();
}

static Padding read_padding(const Op *op) {
  Slice mode = op_has_attribute(op, "auto_pad") ? op_string(op, "auto_pad") : slice_of("");
  if (slice_is(mode, "SAME_UPPER") || slice_is(mode, "SAME_LOWER"))
    return PADDING_SAME;
  return slice_is(mode, "VALID") ? PADDING_VALID : PADDING_EXPLICIT;
}

Window window_read(Op *op, int axis_count, Shape kernel, bool is_checked) {
  static const char each_axis[] = "a member for each spatial axis of the input";
  Window window = {.axis_count = axis_count, .padding = read_padding(op), .is_checked = is_checked};
  Ints sizes = window_list(op, &window, "kernel_shape", 1, each_axis);
  window.kernel = sizes.count ? shape_of_ints(op, sizes) : kernel;
  if (axis_count == RANK_UNKNOWN)
    window.axis_count = window.kernel.rank;
  window.strides = window_list(op, &window, "strides", 1, each_axis);
  window.dilations = window_list(op, &window, "dilations", 1, each_axis);
  // onnx.checker stops before the pads when it does not know a convolution's kernel.
  window.is_checked &= op_is(op, "Col2Im") || dims_are_numbers(dims_of_shape(window.kernel));
  window.pads = window_list(op, &window, "pads", 2, "a start for each spatial axis, then an end for each");
  window.is_checked = is_checked;

  return window;
}

// Looks the attribute up again only to report a fault.
static void require_members(Op *op, Breach breach, const char *name, Ints list, int64_t lowest) {
  for (size_t i = 0; i < list.count; i++) {
    if (list.at[i] < lowest) {
      op_require_at_least(op, breach, name, lowest);
      return;
    }
  }
}

void window_require_steps(Op *op, Breach breach, const Window *window) {
  for (int i = 0; i < window->kernel.rank; i++) {
    Dim size = window->kernel.dims[i];
    if (dim_is_number(size) && size.number < 1 && op_require_at_least(op, breach, "kernel_shape", 1)) {
      op_fail(op, breach, RULE_SHAPE_MISMATCH, "has the empty kernel %s", op_shape_text(op, window->kernel));
      op_help(op, "the kernel's size must be at least 1 along each axis");
    }
  }
  require_members(op, breach, "strides", window->strides, 1);
  require_members(op, breach, "dilations", window->dilations, 1);
}

void window_require_pads(Op *op, const Window *window) {
  require_members(op, breach_of(window, true), "pads", window->pads, 0);
}

void window_require_one_padding(Op *op, Breach breach, const Window *window) {
  if (window->padding == PADDING_EXPLICIT || !window->pads.count)
    return;
  op_fail_on(op, breach, RULE_INVALID_ATTRIBUTE_VALUE, "pads", "has both 'pads' and auto_pad=%s",
             op_slice_text(op, op_string(op, "auto_pad")));
  op_help(op, "remove one of the two: each decides the padding");
}

// The window along one axis.
typedef struct {
  Dim extent; // from its first element to its last, with the gaps of dilation
  Dim stride, before, after;
} Span;

static Span span_of(const Op *op, const Window *window, int axis, bool is_padded) {
  size_t i = (size_t)axis;
  Dim gaps = op_subtract(op, shape_dim(window->kernel, axis), dim_of(1));
  Ints pads = is_padded ? window->pads : (Ints){0};
  return (Span){
      .extent = op_add(op, op_multiply(op, gaps, dim_of(ints_at(window->dilations, i, 1))), dim_of(1)),
      .stride = dim_of(ints_at(window->strides, i, 1)),
      .before = dim_of(ints_at(pads, i, 0)),
      .after = dim_of(ints_at(pads, i + (size_t)window->axis_count, 0)),
  };
}

// What is left of the padded size once the first window is placed.
static Dim slack_of(const Op *op, Span span, Dim size) {
  return op_add(op, size, op_subtract(op, op_add(op, span.before, span.after), span.extent));
}

static Dim positions_within(const Op *op, Span span, Dim size, bool rounds_up, bool may_overhang) {
  Dim slack = slack_of(op, span, size);
  // Runtimes and onnx.checker divide towards zero. Only a pool comes here with a window that does not fit.
  Dim steps = rounds_up                                ? op_ceil_divide(op, slack, span.stride)
              : may_overhang || dim_is_negative(slack) ? truncated_quotient(op, slack, span.stride)
                                                       : op_floor_divide(op, slack, span.stride);
  return op_add(op, steps, dim_of(1));
}

// Rounding up, less a last window that would start in the end padding. That is ceil((size + before + reach) /
// stride), where a reach above 0 adds only that window and so shrinks by up to one stride.
static Dim positions_starting_inside(const Op *op, Span span, Dim size) {
  Dim overshoot = op_subtract(op, span.after, span.extent), reach = op_add(op, overshoot, span.stride);
  reach = op_max(op, op_min(op, reach, dim_of(0)), overshoot);
  return op_ceil_divide(op, op_add(op, size, op_add(op, span.before, reach)), span.stride);
}

static Dim positions_of(const Op *op, const Window *window, Span span, Dim size) {
  return window->rounds_up ? positions_starting_inside(op, span, size)
                           : positions_within(op, span, size, false, window->may_overhang);
}

static void require_fit(Op *op, Breach breach, const Window *window, int axis, Span span, Dim size) {
  Dim slack = slack_of(op, span, size);
  if (op_always_at_least(op, slack, dim_of(0)))
    return;
  Dim positions = positions_of(op, window, span, size);
  if (!dim_is_number(slack)) {
    op_require_size(op, breach, window->may_overhang ? positions : slack, 0);
    return;
  }
  if (window->rounds_up && dim_is_number(positions) && positions.number > 0)
    return;
  op_fail(op, window->may_overhang && !dim_is_negative(positions) ? TOLERATED : breach, RULE_SHAPE_MISMATCH,
          "has a window of %s along spatial axis %d, where the padded input has only %s",
          op_dim_text(op, span.extent), axis, op_dim_text(op, op_add(op, slack, span.extent)));
  op_help(op, "use a larger input, more padding, or a smaller kernel or dilation");
}

static Dim positions_along(Op *op, Breach breach, const Window *window, int axis, Dim size) {
  Span span = span_of(op, window, axis, window->padding == PADDING_EXPLICIT);
  Dim positions;
  if (window->padding == PADDING_SAME) {
    positions = op_ceil_divide(op, size, span.stride);
  } else {
    require_fit(op, breach, window, axis, span, size);
    // No runtime pools an empty input.
    Dim needed = window->may_overhang ? dim_of(1) : op_subtract(op, dim_of(0), slack_of(op, span, dim_of(0)));
    if (dim_is_number(needed) && breach != TOLERATED)
      size = dim_where_at_least(op_algebra(op), size, needed.number);
    positions = positions_of(op, window, span, size);
    if (!window->may_overhang && breach != TOLERATED)
      op_assume_at_least(op, positions, 1);
  }
  // Given both, runtimes go by auto_pad and onnx.checker by pads.
  bool has_both = window->padding != PADDING_EXPLICIT && window->pads.count;
  if (!has_both && !window->is_overcounted)
    return positions;
  span = span_of(op, window, axis, true);
  Dim counted = window->is_overcounted ? positions_within(op, span, size, true, false)
                                       : positions_of(op, window, span, size);
  return op_disputed(op, positions,
                     window->padding == PADDING_SAME && !has_both ? op_max(op, positions, counted) : counted);
}

static Dim *new_sizes(Op *op, const Window *window) {
  return window->axis_count < 0 ? NULL : ARENA_NEW(op_scratch(op), Dim, (size_t)window->axis_count);
}

Shape window_positions(Op *op, Breach breach, const Window *window, Shape sizes) {
  Dim *dims = new_sizes(op, window);
  for (int axis = 0; dims && axis < window->axis_count; axis++)
    dims[axis] = positions_along(op, breach, window, axis, shape_dim(sizes, axis));
  return dims ? (Shape){dims, window->axis_count} : shape_unknown();
}

static Dim coverage_along(const Op *op, const Window *window, int axis, Dim positions, Dim extra) {
  Span span = span_of(op, window, axis, window->padding == PADDING_EXPLICIT);
  // How far the last window reaches past positions * stride.
  Dim overlap = op_subtract(op, span.extent, span.stride), tail = op_add(op, overlap, extra);
  if (window->padding == PADDING_SAME)
    tail = op_disputed(op, op_min(op, tail, dim_of(0)), op_add(op, op_min(op, overlap, dim_of(0)), extra));
  tail = op_subtract(op, tail, op_add(op, span.before, span.after));
  return op_add(op, op_multiply(op, positions, span.stride), tail);
}

Shape window_coverage(Op *op, const Window *window, Shape positions, Ints extra) {
  Dim *dims = new_sizes(op, window);
  for (int axis = 0; dims && axis < window->axis_count; axis++)
    dims[axis] =
        coverage_along(op, window, axis, shape_dim(positions, axis), dim_of(ints_at(extra, (size_t)axis, 0)));
  return dims ? (Shape){dims, window->axis_count} : shape_unknown();
}
