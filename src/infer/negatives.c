// The one warning for all the negative sizes that a model declares.
#include <inttypes.h>

#include "infer/inference.h"
#include "ir/declaration_text.h"
#include "ir/place.h"

typedef struct {
  const Graph *graph;
  const Declaration *first;
  int64_t size;
  size_t count;
} Negatives;

static void count_negatives(Negatives *negatives, const Graph *graph, const Declaration *declarations,
                            size_t count) {
  for (size_t i = 0; i < count; i++) {
    const DeclaredType *type = declared_innermost(declarations[i].type);
    for (size_t axis = 0; type && axis < type->dims.count; axis++) {
      if (!type->dims.at[axis].has_size || type->dims.at[axis].size >= 0)
        continue;
      if (!negatives->count++)
        *negatives = (Negatives){graph, &declarations[i], type->dims.at[axis].size, 1};
      break;
    }
  }
}

void report_negative_dimensions(const Model *model, Findings *findings) {
  Negatives negatives = {0};
  for (size_t i = 0; i < model->graphs.count; i++) {
    const Graph *graph = model->graphs.at[i];
    count_negatives(&negatives, graph, graph->inputs.at, graph->inputs.count);
    count_negatives(&negatives, graph, graph->outputs.at, graph->outputs.count);
    count_negatives(&negatives, graph, graph->value_infos.at, graph->value_infos.count);
  }
  if (!negatives.count)
    return;
  const char *others = negatives.count > 1
                           ? arena_format(findings->arena, " (and %zu more value%s with a negative one)",
                                          negatives.count - 1, PLURAL(negatives.count - 1))
                           : NULL;
  findings_add(findings, RULE_NEGATIVE_DIMENSION, place_of_declaration(negatives.graph, negatives.first),
               "'%s' is declared with the size %" PRId64 "%s, which is read as unknown",
               negatives.first->name->text, negatives.size, others ? others : "");
  findings_help(findings, "use a symbol (dim_param) or an empty dimension; onnx.checker's full check "
                          "computes with the number, and may refuse the model");
  findings_subject(findings, "declarations");
}
