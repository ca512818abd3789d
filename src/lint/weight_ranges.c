#include "lint/weight_ranges.h"

#include <inttypes.h>

#include "lint/constants.h"
#include "lint/linter.h"
#include "lint/quantized.h"

typedef struct {
  const Node *node;
  const Node *narrowing; // the cast to float16 on the way to it, if the plain check has not read the tensor
  bool may_mask;         // it is added to the product, so minus infinity may be there to rule a class out
} WeightUse;

static bool takes_weights(const Node *node) {
  static const char *const operators[] = {"BatchNormalization",
                                          "Conv",
                                          "ConvTranspose",
                                          "EmbedLayerNormalization",
                                          "FusedConv",
                                          "FusedGemm",
                                          "FusedMatMul",
                                          "Gemm",
                                          "GroupNorm",
                                          "GroupNormalization",
                                          "InstanceNormalization",
                                          "LayerNormalization",
                                          "MatMul",
                                          "RMSNormalization",
                                          "SimplifiedLayerNormalization",
                                          "SkipLayerNormalization",
                                          "SkipSimplifiedLayerNormalization"};
  return node_is_listed(node, operators, COUNT_OF(operators));
}

static void add_uses(WeightRanges *ranges, const ConstantReader *reader, const Node *node) {
  enum { GEMM_BIAS = 2 };
  bool is_quantized = node_is_quantized(node);
  bool is_product = node_is(node, "Mul");
  if (!is_quantized && !is_product && !takes_weights(node))
    return;
  for (size_t i = 0; i < node->input_count; i++) {
    TracedConstant weight = constant_behind(reader, input_value(node, i));
    bool is_large = weight.count > LIMIT_CONSTANT_ELEMENTS;
    // The plain check reads the smaller factors.
    bool is_half_factor = weight.element == ELEMENT_FLOAT16 ? weight.count > LIMIT_COMPUTED_ELEMENTS
                                                            : weight.narrowing && is_large;
    if (!weight.tensor || (is_quantized && !(is_large && input_is_scale(node, i))) ||
        (is_product && !is_half_factor))
      continue;
    WeightUse use = {node, is_large ? weight.narrowing : NULL,
                     i == GEMM_BIAS &&
                         (name_is(node->op_type, "Gemm") || name_is(node->op_type, "FusedGemm"))};
    uintptr_t key = (uintptr_t)weight.tensor;
    void **slot = map_slot(&ranges->uses, &key, sizeof key);
    if (slot && (!*slot || (((WeightUse *)*slot)->may_mask && !use.may_mask)))
      *slot = arena_copy(reader->model->arena, &use, 1, sizeof use);
  }
}

WeightRanges weight_ranges_start(const Model *model, const ValueTable *table, Findings *findings) {
  WeightRanges ranges = {findings, map_new(model->arena)};
  ConstantReader reader = constants_start(model, table);
  for (size_t g = 0; g < model->graphs.count; g++)
    for (size_t i = 0; i < model->graphs.at[g]->nodes.count; i++)
      add_uses(&ranges, &reader, &model->graphs.at[g]->nodes.at[i]);
  constants_end(&reader);
  return ranges;
}

bool weight_ranges_want(const WeightRanges *ranges, Element element) {
  return element_is_float(element) &&
         (findings_wanted(ranges->findings, RULE_INFINITY_IN_WEIGHTS) ||
          (element == ELEMENT_FLOAT && findings_wanted(ranges->findings, RULE_UNFIT_FOR_FLOAT16)));
}

void report_unfit_for_half(Findings *findings, Place place, const char *name, const Scanned *scanned) {
  Tally large = scanned->beyond_half;
  bool vanishes = scanned->greatest == MAGNITUDE_BELOW_HALF;
  if (!large.count && !vanishes)
    return;
  if (vanishes)
    findings_add(findings, RULE_UNFIT_FOR_FLOAT16, place,
                 "constant '%s' is so small that float16 would make it 0", name);
  else
    findings_add(findings, RULE_UNFIT_FOR_FLOAT16, place,
                 "constant '%s' holds %" PRId64
                 " value%s that float16 would make infinite, %sat index %" PRId64,
                 name, large.count, PLURAL(large.count), large.count == 1 ? "" : "the first ", large.first);
  findings_about(findings, name);
  findings_help(findings,
                "before a conversion, bring it between 6e-8 and 65504, or exclude the nodes that read it");
}

void weight_ranges_report(const WeightRanges *ranges, const StoredTensor *stored, const Scanned *scanned) {
  uintptr_t key = (uintptr_t)stored->tensor;
  const WeightUse *use = map_get(&ranges->uses, &key, sizeof key);
  const char *name = stored_tensor_name(stored);
  bool overflows = use && use->narrowing && scanned->beyond_half.count;
  if (!overflows)
    report_unfit_for_half(ranges->findings, stored->place, name, scanned);
  if (!use)
    return;
  Tally infinite = overflows       ? scanned->beyond_half
                   : use->may_mask ? scanned->plus_infinite
                                   : scanned->infinite;
  if (!infinite.count)
    return;
  findings_add(ranges->findings, RULE_INFINITY_IN_WEIGHTS, stored->place,
               "weight '%s' of %s '%s' holds %" PRId64 " %s%s%s, %sat index %" PRId64, name,
               use->node->op_type->text, node_label(use->node)->text, infinite.count,
               overflows ? "value" : "infinite value", PLURAL(infinite.count),
               overflows ? " that the cast to float16 makes infinite" : "",
               infinite.count == 1 ? "" : "the first ", infinite.first);
  findings_about(ranges->findings, name);
  findings_help(ranges->findings, "%s",
                overflows || tensor_element(stored->tensor) == ELEMENT_FLOAT16
                    ? "float16 ends at 65504: convert again, and leave this node in float32"
                    : "look for the infinity in the checkpoint; if it is not there, a conversion made it");
}
