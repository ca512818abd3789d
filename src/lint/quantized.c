#include "lint/quantized.h"

#include "lint/linter.h"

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
  return node_is_listed(node, operators, COUNT_OF(operators));
}

bool input_is_scale(const Node *node, size_t input) {
  const OperandSchema *operand = schema_operand(&node->schema->inputs, input);
  return operand && (operand->is_heterogeneous || strstr(operand->name, "scale") ||
                     strcmp(operand->name, "absmax") == 0);
}
