// Scales, zero points and blocks with which a quantised model runs, and computes nonsense.
#include <inttypes.h>

#include "lint/constants.h"
#include "lint/half.h"
#include "lint/linter.h"
#include "lint/quantized.h"

enum { DATA, SCALE, ZERO_POINT };

// Block quantisers give a block the sign of its largest weight, and a block of zeros the scale 0.
static bool scales_blocks(const ConstantReader *reader, const Node *node) {
  if (!name_is(node->op_type, "DequantizeLinear"))
    return name_is(node->op_type, "MatMulNBits") || name_is(node->op_type, "MatMulBnb4") ||
           name_is(node->op_type, "GatherBlockQuantized") || name_is(node->op_type, "QMoE");
  int64_t block_size = 0;
  if (!node_integer(node, "block_size", &block_size) || block_size)
    return true;
  TracedConstant data = constant_behind(reader, input_value(node, DATA));
  return data.value && element_info(data.element)->bits < 8;
}

// What is wrong with it, or NULL.
static const char *flaw_of(double scale, bool is_narrowed, bool is_of_block) {
  if (!isfinite(scale))
    return "is not finite";
  if (is_narrowed && half_overflows(scale))
    return "is infinite in float16";
  if (is_of_block)
    return NULL;
  if (scale <= 0)
    return scale < 0 ? "is negative" : "is zero";
  return is_narrowed && half_underflows(scale) ? "is zero in float16" : NULL;
}

static const char *index_text(const Linter *linter, size_t index, size_t count) {
  const char *text = count > 1 ? arena_format(linter->scratch, " at index %zu", index) : NULL;
  return text ? text : "";
}

// True if it reported a flaw.
static bool check_scale(const Linter *linter, ConstantReader *reader, const Node *node, size_t input) {
  TracedConstant scale = constant_behind(reader, input_value(node, input));
  Numbers numbers = element_is_float(scale.element) ? constant_read(reader, &scale) : (Numbers){0};
  bool is_of_block = numbers.count && scales_blocks(reader, node);
  for (size_t i = 0; i < numbers.count; i++) {
    const char *flaw = flaw_of(numbers.at[i], scale.narrowing, is_of_block);
    if (!flaw)
      continue;
    findings_add(linter->findings, RULE_INVALID_QUANTIZATION_SCALE, place_of_node(node),
                 "%s has a scale that %s: '%s' holds %g%s", node->op_type->text, flaw,
                 scale.value->name->text, numbers.at[i], index_text(linter, i, numbers.count));
    findings_about(linter->findings, scale.value->name->text);
    findings_help(linter->findings, "%s",
                  scale.narrowing || scale.element == ELEMENT_FLOAT16
                      ? "float16 holds scales from 6e-8 to 65504: quantise the float32 model, and keep its "
                        "scales in float32"
                      : "calibrate again with real data, or leave this tensor unquantised");
    findings_liken(linter->findings, slice_of(flaw));
    return true;
  }
  return false;
}

// A QuantizeLinear, and a DequantizeLinear that reads what it wrote.
typedef struct {
  const Node *quantize, *dequantize;
  bool is_rearranged; // between the two, so that their axes need not correspond
} QuantizationPair;

static QuantizationPair pair_of(const ConstantReader *reader, const Node *dequantize) {
  QuantizationPair pair = {.dequantize = dequantize};
  const Node *node = producer_of(input_value(dequantize, DATA));
  for (int step = 0; node && step < LIMIT_TRACED_NODES; step++, node = producer_of(input_value(node, 0))) {
    if (name_is(node->op_type, "QuantizeLinear")) {
      pair.quantize = node_is_quantized(node) ? node : NULL;
      break;
    }
    // PyTorch casts a quantised tensor to the type that it has.
    Element target = cast_target(reader, node);
    if (target ? target != type_element(value_type(reader->table, input_value(node, 0)))
               : !node_rearranges(node))
      break;
    pair.is_rearranged |= !target && !node_is(node, "Identity");
  }
  return pair;
}

// None if they are not known, or not in their stored order. A zero point that is left out is 0.
static Numbers parameter_of(ConstantReader *reader, const Node *node, size_t input) {
  static const double zero = 0;
  if (input >= node->input_count || !node_inputs(node)[input].name->length)
    return (Numbers){&zero, 1};
  TracedConstant constant = constant_behind(reader, input_value(node, input));
  return constant.is_rearranged && constant.count > 1 ? (Numbers){0} : constant_read(reader, &constant);
}

// One of the two may have been rounded to bfloat16, or to a subnormal float16.
static bool scales_differ(double a, double b) {
  double larger = fmax(fabs(a), fabs(b));
  return fabs(a - b) > larger * 0x1p-8 + (larger > HALF_UNDERFLOW ? HALF_UNDERFLOW : 0);
}

static void finish_pair(const Linter *linter, const char *what, double before, double after) {
  findings_about(linter->findings, what);
  findings_help(linter->findings, "the values come back changed: give both nodes the same %s", what);
  const char *likeness = arena_format(linter->scratch, "%s %g %g", what, before, after);
  findings_liken(linter->findings, slice_of(likeness ? likeness : what));
}

// True if it reported a difference.
static bool compare_parameter(const Linter *linter, ConstantReader *reader, QuantizationPair pair,
                              size_t input) {
  if (input_value(pair.quantize, input) == input_value(pair.dequantize, input))
    return false;
  Numbers written = parameter_of(reader, pair.quantize, input),
          read = parameter_of(reader, pair.dequantize, input);
  bool correspond =
      written.count == 1 || read.count == 1 || (written.count == read.count && !pair.is_rearranged);
  size_t count = written.count > read.count ? written.count : read.count;
  for (size_t i = 0; written.count && read.count && correspond && i < count; i++) {
    double before = written.at[i % written.count], after = read.at[i % read.count];
    if (input == SCALE ? !scales_differ(before, after) : before == after)
      continue;
    const char *what = input == SCALE ? "scale" : "zero point";
    findings_add(linter->findings, RULE_QUANTIZATION_PAIR_MISMATCH, place_of_node(pair.dequantize),
                 "DequantizeLinear has the %s %g%s, but QuantizeLinear '%s' wrote its input with %g", what,
                 after, index_text(linter, i, count), node_label(pair.quantize)->text, before);
    finish_pair(linter, what, before, after);
    return true;
  }
  return false;
}

// Counted from the front; negative if it is not known.
static int64_t axis_of(const Linter *linter, const Node *node) {
  int64_t axis = 1;
  if (!node_integer(node, "axis", &axis))
    return -1;
  int rank = type_shape(value_type(linter->table, input_value(node, DATA))).rank;
  return axis < 0 && rank != RANK_UNKNOWN ? axis + rank : axis;
}

static bool varies(Numbers numbers) {
  for (size_t i = 1; i < numbers.count; i++)
    if (scales_differ(numbers.at[0], numbers.at[i]))
      return true;
  return false;
}

static void compare_axes(const Linter *linter, ConstantReader *reader, QuantizationPair pair) {
  int64_t before = axis_of(linter, pair.quantize), after = axis_of(linter, pair.dequantize);
  if (pair.is_rearranged || before < 0 || after < 0 || before == after ||
      !(varies(parameter_of(reader, pair.dequantize, SCALE)) ||
        varies(parameter_of(reader, pair.dequantize, ZERO_POINT))))
    return;
  findings_add(linter->findings, RULE_QUANTIZATION_PAIR_MISMATCH, place_of_node(pair.dequantize),
               "DequantizeLinear scales along axis %" PRId64
               ", but QuantizeLinear '%s' did along axis %" PRId64,
               after, node_label(pair.quantize)->text, before);
  finish_pair(linter, "axis", (double)before, (double)after);
}

static void check_pair(const Linter *linter, ConstantReader *reader, const Node *dequantize) {
  QuantizationPair pair = pair_of(reader, dequantize);
  if (pair.quantize && !compare_parameter(linter, reader, pair, SCALE) &&
      !compare_parameter(linter, reader, pair, ZERO_POINT))
    compare_axes(linter, reader, pair);
}

// The operator is ONNX Runtime's own, so its default kernel matters whatever the target.
static void check_block_size(const Linter *linter, const Node *node) {
  enum { ZERO_POINTS = 3, GROUP_INDICES, LARGEST_BLOCK = 256 };
  int64_t size = 0;
  if (!node_integer(node, "block_size", &size) || size <= LARGEST_BLOCK)
    return;
  // Float zero points and group indices select another kernel, which takes any size.
  const Value *zero_points = input_value(node, ZERO_POINTS);
  if (input_value(node, GROUP_INDICES) ||
      (zero_points && type_element(value_type(linter->table, zero_points)) != ELEMENT_UINT8))
    return;
  findings_add(linter->findings, RULE_QUANTIZATION_BLOCK_TOO_LARGE, place_of_node(node),
               "MatMulNBits has block_size=%" PRId64 ", for which ONNX Runtime's CPU kernel gives zeros",
               size);
  findings_help(linter->findings, "quantise again with a block size of at most %d", LARGEST_BLOCK);
  findings_liken(linter->findings, slice_of("block too large"));
}

static void visit(const Linter *linter, ConstantReader *reader, const Node *node) {
  for (size_t i = 0; i < node->input_count; i++) {
    constants_forget(reader);
    if (input_is_scale(node, i) && check_scale(linter, reader, node, i))
      break;
  }
  if (name_is(node->op_type, "DequantizeLinear"))
    check_pair(linter, reader, node);
  else if (name_is(node->op_type, "MatMulNBits"))
    check_block_size(linter, node);
}

void lint_quantization(const Linter *linter, ConstantReader *reader) {
  if (!model_may_be_quantized(linter->model))
    return;
  for (size_t g = 0; g < linter->model->graphs.count; g++) {
    const Graph *graph = linter->model->graphs.at[g];
    for (size_t i = 0; i < graph->nodes.count; i++)
      if (node_is_quantized(&graph->nodes.at[i]))
        visit(linter, reader, &graph->nodes.at[i]);
  }
}
