// Fourier transforms, windows and mel filters. A signal's last dimension is 1 if it is real, 2 if complex.
#include <inttypes.h>
#include <math.h>

#include "ops/operators.h"

// Where the mel scale turns from linear to logarithmic.
#define MEL_BREAK_HERTZ 700.0

// Runtimes take one element at any rank, but onnx.checker wants a scalar of those that it reads.
static void require_scalar(Op *op, size_t input, bool is_read_by_reference) {
  if (is_read_by_reference && op_is_constant(op, input)) {
    op_require_rank(op, REJECTED, input, 0);
  }
  op_require_scalar(op, input);
}

static void require_at_least(Op *op, Breach breach, Dim size, const char *name, int64_t lowest) {
  Breach broken = op_require(op, breach, op_at_most(op, dim_of(lowest), size));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "has the %s %s, but it must be at least %" PRId64, name,
            op_dim_text(op, size), lowest);
    op_help(op, "correct the %s, or check that the inputs are in the right order", name);
  }
}

static void require_real_or_complex(Op *op) {
  Dim parts = op_dim(op, 0, -1);
  Breach broken = op_require(op, UNRUNNABLE,
                             op_either(op, op_equal(op, parts, dim_of(1)), op_equal(op, parts, dim_of(2))));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "needs the last dimension of %s to be 1 or 2, but it is %s",
            op_input_text(op, 0), op_dim_text(op, parts));
    op_help(op, "it holds the real and imaginary parts; Unsqueeze a real signal at its end");
  }
}

// The spectrum of a real signal is symmetric, so these bins say it all.
static Dim one_side(Op *op, Dim length) {
  return op_add(op, op_floor_divide(op, length, dim_of(2)), dim_of(1));
}

static int dft_axis(Op *op) {
  int rank = op_rank(op, 0);
  Dim given = op_version(op) < 20   ? dim_of(op_int(op, "axis"))
              : op_has_input(op, 2) ? op_integer(op, 2)
                                    : dim_of(-2);
  if (!dim_is_number(given))
    return AXIS_UNKNOWN;
  int axis = op_axis(op, REJECTED, given.number, rank);
  if (given.number == -1 || (rank > 0 && axis == rank - 1)) {
    op_fail(op, REJECTED, RULE_AXIS_OUT_OF_RANGE,
            "has axis %" PRId64 ", which holds the real and imaginary parts", given.number);
    op_help(op, "use one of the axes before it; -2 is the last of the signal");
  }
  return axis;
}

static void dft(Op *op) {
  bool is_onesided = op_int(op, "onesided"), gives_reals = is_onesided && op_int(op, "inverse");
  bool has_length = op_has_input(op, 1), has_known_axis = !op_has_input(op, 2) || op_is_constant(op, 2);
  op_require_rank_at_least(op, REJECTED, 0, 2);
  if (is_onesided)
    op_require_dim(op, gives_reals ? REJECTED : REJECTED_IF_SEEN, 0, -1, dim_of(gives_reals ? 2 : 1),
                   gives_reals ? "2: a one-sided inverse takes a complex spectrum"
                               : "1: a one-sided transform takes a real signal");
  int axis = dft_axis(op);
  // Runtimes read the first element of the axis, however many it has.
  op_require_rank(op, op_rank(op, 0) != RANK_UNKNOWN && has_known_axis ? REJECTED : TOLERATED, 2, 0);
  require_scalar(op, 1, op_rank(op, 0) != RANK_UNKNOWN && has_known_axis);
  require_real_or_complex(op);
  require_at_least(op, UNRUNNABLE, op_integer(op, 1), "dft_length", 1);

  Shape shape = shape_slice(op_shape(op, 0), 0, -1);
  Dim length = has_length ? op_integer(op, 1) : shape_dim(shape, axis);
  if (gives_reals && !has_length)
    length = op_multiply(op, dim_of(2), op_subtract(op, length, dim_of(1)));
  if (has_length || is_onesided)
    shape = op_with_dim(op, shape, axis, is_onesided && !gives_reals ? one_side(op, length) : length);
  if (op_version(op) < 20 && has_length && !op_is_constant(op, 1))
    op_reference_skips_shapes(op);
  op_set_shape(op, 0, op_append(op, shape, dim_of(gives_reals ? 1 : 2)));
}

// `is_checked` says whether onnx.checker gets as far as the window.
static Dim stft_frame_length(Op *op, bool is_checked) {
  Dim window =
      op_require_rank(op, is_checked ? REJECTED : TOLERATED, 2, 1) ? op_dim(op, 2, 0) : dim_unknown();
  require_scalar(op, 3, is_checked);
  return op_unify(op, rejected_if(is_checked), op_integer(op, 3), window,
                  "frame_length and the length of the window");
}

static void stft(Op *op) {
  op_require_rank_at_least(op, REJECTED, 0, 2);
  Dim samples = op_dim(op, 0, 1), step = op_integer(op, 1);
  bool is_checked =
      dim_is_number(samples) && op_is_constant(op, 1) && (!op_has_input(op, 3) || op_is_constant(op, 3));
  Dim length = stft_frame_length(op, is_checked);
  require_at_least(op, UNRUNNABLE, length, "frame length", 1);
  op_require_rank_between(op, UNRUNNABLE, 0, 2, 3);
  if (op_rank(op, 0) == 3)
    require_real_or_complex(op);
  op_require_scalar(op, 1);
  require_at_least(op, UNRUNNABLE, step, "frame_step", 1);
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, length, samples));
  if (broken) {
    op_fail(op, broken, RULE_SHAPE_MISMATCH, "has frames of %s samples, but %s has only %s",
            op_dim_text(op, length), op_input_text(op, 0), op_dim_text(op, samples));
    op_help(op, "Pad the signal to at least one frame");
  }
  op_require_rank(op, TOLERATED, 0, 3);
  if (op_int(op, "onesided"))
    op_require_dim(op, TOLERATED, 0, 2, dim_of(1),
                   "1, or else set onesided=0: a complex signal has no symmetric spectrum");

  // Where the attribute is left out, onnx.checker reads it as 0, against the specification and runtimes.
  Dim bins = op_int(op, "onesided") ? one_side(op, length) : length;
  if (!op_has_attribute(op, "onesided"))
    bins = op_disputed(op, bins, length);
  Dim frames = op_add(op, op_floor_divide(op, op_subtract(op, samples, length), step), dim_of(1));
  if (!is_checked || !dim_is_number(length))
    op_reference_skips_shapes(op);
  op_set_shape(op, 0, SHAPE(op_dim(op, 0, 0), frames, bins, dim_of(2)));
}

static void window(Op *op) {
  Element element = op_element_attribute(op, REJECTED, "output_datatype", ELEMENT_FLOAT);
  bool is_constant = op_is_constant(op, 0);
  Dim size = op_integer(op, 0);
  require_scalar(op, 0, true);
  require_at_least(op, rejected_if(is_constant), size, "size", is_constant ? 1 : 0);
  if (!is_constant)
    op_reference_skips_shapes(op);
  op_set_tensor(op, 0, element, SHAPE(size));
}

// Whether the frequency is past both half the sample rate and the last bin.
static bool is_above_spectrum(double hertz, double length, double rate) {
  return hertz > rate / 2 && floor((length + 1) * hertz / rate) > floor(length / 2);
}

// The bands' peaks are spread evenly over log(MEL_BREAK_HERTZ + frequency). A band whose peak is outside the
// spectrum cannot be built, while one that only reaches outside can be cut short.
static void require_bands_in_spectrum(Op *op, Dim bands, Dim length, Dim rate) {
  double low, high;
  if (!dim_is_number(bands) || !dim_is_number(length) || !dim_is_number(rate) || bands.number <= 0 ||
      length.number < 0 || rate.number <= 0 || !op_real(op, 3, &low) || !op_real(op, 4, &high))
    return;
  double count = (double)bands.number, size = (double)length.number, hertz = (double)rate.number;
  if (!(low < 0 || high < 0 || is_above_spectrum(fmax(low, high), size, hertz)))
    return;
  bool has_no_mel = fmin(low, high) <= -MEL_BREAK_HERTZ;
  double ratio = has_no_mel ? 1 : (MEL_BREAK_HERTZ + high) / (MEL_BREAK_HERTZ + low);
  double last_peak = (MEL_BREAK_HERTZ + low) * pow(ratio, count / (count + 1)) - MEL_BREAK_HERTZ;
  op_fail(op, has_no_mel || is_above_spectrum(last_peak, size, hertz) ? UNRUNNABLE : TOLERATED,
          RULE_INVALID_OPERAND, "has bands from %g to %g Hz, but the spectrum goes from 0 to %g", low, high,
          hertz / 2);
  op_help(op, "the edges must be from 0 to half the sample rate");
}

static void mel_weight_matrix(Op *op) {
  Element element = op_element_attribute(op, REJECTED, "output_datatype", ELEMENT_FLOAT);
  bool is_checked = op_is_constant(op, 0) && op_is_constant(op, 1);
  Dim bands = op_integer(op, 0), length = op_integer(op, 1);
  for (size_t i = 0; i < op_input_count(op); i++)
    require_scalar(op, i, is_checked && i < 2);
  require_at_least(op, UNRUNNABLE, bands, "num_mel_bins", 0);
  require_at_least(op, UNRUNNABLE, op_integer(op, 2), "sample_rate", 1);
  // Runtimes round half of -1 to 0.
  require_at_least(op, dim_is(length, -1) ? TOLERATED : UNRUNNABLE, length, "dft_length", 0);
  require_bands_in_spectrum(op, bands, length, op_integer(op, 2));
  if (!is_checked || bands.number <= 0 || length.number <= 0)
    op_reference_skips_shapes(op);

  op_set_tensor(op, 0, element, SHAPE(dim_is(length, -1) ? dim_unknown() : one_side(op, length), bands));
}

static const Operator operators[] = {
    {"BlackmanWindow", 17, window},
    {"DFT", 20, dft},
    {"HammingWindow", 17, window},
    {"HannWindow", 17, window},
    {"MelWeightMatrix", 17, mel_weight_matrix},
    {"STFT", 17, stft},
};

const Family signal_family = {"", operators, COUNT_OF(operators)};
