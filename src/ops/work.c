// Multiply-accumulates. An operator counts alike in every domain that has its name.
#include "ops/equation.h"
#include "ops/operators.h"

static Dim output_count(Op *op) {
  return op_product(op, type_shape(op_output_type(op, 0)));
}

static void for_each_output(Op *op, Dim terms) {
  op_add_macs(op, op_multiply(op, output_count(op), terms));
}

// All but the first axis: what a filter, or an expert, has.
static Dim slice_count(Op *op, size_t weights) {
  return op_product(op, shape_from(op_shape(op, weights), 1));
}

// All but the last axis.
static Dim row_count(Op *op, size_t input) {
  return op_product(op, shape_slice(op_shape(op, input), 0, -1));
}

static size_t filters_of(const Op *op) {
  return slice_starts_with(slice_of(op_name(op)), "QLinear") ? 3 : 1;
}

static void convolution(Op *op) {
  for_each_output(op, slice_count(op, filters_of(op)));
}

static void transposed_convolution(Op *op) {
  op_add_macs(op, op_multiply(op, op_count(op, 0), slice_count(op, filters_of(op))));
}

static void product(Op *op) {
  bool is_transposed = op_int_or(op, "transA", 0) && op_rank(op, 0) != 1;
  for_each_output(op, op_dim(op, 0, !is_transposed ? -1 : op_int_or(op, "transBatchA", 0) ? 0 : -2));
}

// The product of the sizes of the letters that are summed over.
static Dim summed_count(Op *op) {
  Equation equation = equation_read(op);
  Dim sizes[LETTERS] = {0}, terms = dim_of(1);
  size_t uses[LETTERS] = {0};
  for (size_t input = 0; input < op_input_count(op); input++) {
    Subscripts term = equation_take_input(&equation);
    int seen = 0;
    for (size_t i = 0; i < term.text.length; i++) {
      if (!is_subscript(term.text.data[i]))
        continue;
      unsigned char letter = (unsigned char)term.text.data[i];
      Dim size = op_dim(op, input, subscripts_axis(term, seen++));
      sizes[letter] = !uses[letter]++ || dim_is(sizes[letter], 1) ? size : sizes[letter];
    }
  }
  Slice output = equation.output;
  for (int letter = 0; letter < LETTERS; letter++)
    if (output.data ? uses[letter] && !memchr(output.data, letter, output.length) : uses[letter] > 1)
      terms = op_multiply(op, terms, sizes[letter]);
  return terms;
}

// With more than two operands, the work depends on the order in which a runtime takes them.
static void einsum(Op *op) {
  if (op_input_count(op) == 2)
    for_each_output(op, summed_count(op));
  else if (op_input_count(op) > 2)
    op_leave_uncounted(op);
}

static void recurrence(Op *op) {
  op_add_macs(op, op_multiply(op, row_count(op, 0), op_add(op, op_count(op, 1), op_count(op, 2))));
}

// Each of the queries' elements meets every key, and each of the output's every value. A mask saves nothing.
static void attend(Op *op, Dim query_count, Dim new_keys, size_t past, int64_t past_axis) {
  Dim keys = op_has_input(op, past) ? op_add(op, new_keys, op_dim(op, past, past_axis)) : new_keys;
  op_add_macs(op, op_multiply(op, query_count, keys));
  for_each_output(op, keys);
}

static Dim key_length(Op *op) {
  return op_rank(op, 1) == RANK_UNKNOWN ? dim_unknown() : op_dim(op, 1, op_rank(op, 1) == 4 ? 2 : 1);
}

static void attention(Op *op) {
  attend(op, op_count(op, 0), key_length(op), 4, 2);
}

static void multi_head_attention(Op *op) {
  bool is_packed = !op_has_input(op, 1);
  attend(op, is_packed ? output_count(op) : op_count(op, 0), is_packed ? op_dim(op, 0, 1) : key_length(op), 6,
         2);
}

static void grouped_attention(Op *op) {
  attend(op, output_count(op), op_dim(op, 0, 1), 3, 2);
}

// The weights make the queries, keys and values, of which the first two are equally wide.
static void projecting_attention(Op *op) {
  Dim tokens = row_count(op, 0), values = shape_dim(type_shape(op_output_type(op, 0)), -1);
  Dim width = op_floor_divide(op, op_subtract(op, op_dim(op, 1, 1), values), dim_of(2));
  op_add_macs(op, op_multiply(op, tokens, op_count(op, 1)));
  attend(op, op_multiply(op, tokens, width), op_dim(op, 0, 1), op_is(op, "QAttention") ? 8 : 4, 3);
}

static void experts(Op *op) {
  bool is_packed = op_is(op, "QMoE");
  int64_t bits = is_packed ? op_int(op, "expert_weight_bits") : 8;
  Dim visits = op_multiply(op, row_count(op, 0), dim_of(op_int(op, "k")));
  for (size_t layer = 0, weights = 2; layer < 3; layer++, weights += is_packed ? 3 : 2)
    if (op_has_input(op, weights))
      op_add_macs(op, op_multiply(op, visits,
                                  op_floor_divide(op, op_multiply(op, slice_count(op, weights), dim_of(8)),
                                                  dim_of(bits))));
}

static void linear_model(Op *op) {
  List vectors = op_list(op, op_list(op, "support_vectors").count ? "support_vectors" : "coefficients");
  op_add_macs(op, op_multiply(op, row_count(op, 0), dim_of(vectors.count)));
}

static const struct {
  OperatorRule rule;
  const char *names; // each between spaces
} rules[] = {
    {convolution,
     " Conv ConvInteger DeformConv QLinearConv FusedConv NhwcConv NhwcFusedConv CausalConvWithState "},
    {transposed_convolution, " ConvTranspose ConvTransposeWithDynamicPads QLinearConvTranspose "},
    {product,
     " MatMul MatMulInteger QLinearMatMul Gemm CDist DynamicQuantizeMatMul FusedGemm FusedMatMul "
     "FusedMatMulActivation GemmFastGelu GemmFloat8 MatMulBlockQuantizedFp4Weight "
     "MatMulBlockQuantizedFp8Weight "
     "MatMulBnb4 MatMulFpQ4 MatMulInteger16 MatMulIntegerToFloat MatMulNBits QGemm TransposeMatMul "},
    {einsum, " Einsum "},
    {recurrence, " RNN GRU LSTM DynamicQuantizeLSTM "},
    {attention, " Attention FlexAttention "},
    {multi_head_attention, " MultiHeadAttention "},
    {grouped_attention, " GroupQueryAttention "},
    {projecting_attention, " QAttention "},
    {experts, " MoE QMoE "},
    {linear_model, " LinearClassifier LinearRegressor SVMClassifier SVMRegressor "},
    {op_leave_uncounted,
     " DFT STFT Rfft Irfft Det Inverse EPContext Snpe Gradient GatedDeltaNet GatedRelativePositionBias "},
};

OperatorRule work_rule(const Schema *schema) {
  if (schema->origin == SCHEMA_CUSTOM)
    return NULL;
  if (schema->origin == SCHEMA_VENDOR && strcmp(schema->name, "Attention") == 0)
    return projecting_attention;
  size_t length = strlen(schema->name);
  for (size_t i = 0; i < COUNT_OF(rules); i++)
    for (const char *at = rules[i].names; (at = strstr(at + 1, schema->name));)
      if (at[-1] == ' ' && at[length] == ' ')
        return rules[i].rule;
  // So that a relative of these, even one that a later release adds, is never taken to be free.
  static const char *const relatives[] = {"Attention", "Conv", "Gemm", "GRU", "LSTM", "MatMul"};
  for (size_t i = 0; i < COUNT_OF(relatives); i++)
    if (strstr(schema->name, relatives[i]))
      return op_leave_uncounted;
  return NULL;
}
