#include "lint/quantized.h"

#include "schema/schema.h"

static const char *const operators[] = {"DequantizeLinear",
                                        "DynamicQuantizeLSTM",
                                        "DynamicQuantizeMatMul",
                                        "GatherBlockQuantized",
                                        "MatMulBnb4",
                                        "MatMulIntegerToFloat",
                                        "MatMulNBits",
                                        "QAttention",
                                        "QEmbedLayerNormalization",
                                        "QGemm",
                                        "QLinearAdd",
                                        "QLinearAveragePool",
                                        "QLinearConcat",
                                        "QLinearConv",
                                        "QLinearGlobalAveragePool",
                                        "QLinearLeakyRelu",
                                        "QLinearMatMul",
                                        "QLinearMul",
                                        "QLinearReduceMean",
                                        "QLinearSigmoid",
                                        "QLinearSoftmax",
                                        "QLinearWhere",
                                        "QMoE",
                                        "QuantizeLinear"};

bool model_may_be_quantized(const Model *model) {
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (names_find(&model->names, slice_of(operators[i])))
      return true;
  return false;
}

bool node_is_quantized(const Node *node) {
  for (size_t i = 0; i < COUNT_OF(operators); i++)
    if (name_is(node->op_type, operators[i]))
      return node->schema && node->schema->origin != SCHEMA_CUSTOM && !node->is_faulty;
  return false;
}

bool input_is_scale(const Node *node, size_t input) {
  const OperandSchema *operand = schema_operand(&node->schema->inputs, input);
  return operand && (operand->is_heterogeneous || strstr(operand->name, "scale") ||
                     strcmp(operand->name, "absmax") == 0);
}
