// The one warning for all the negative sizes that a model declares.
#include <inttypes.h>

#include "infer/inference.h"
#include "ir/place.h"

static void add_words(Text *text, const Finding *finding) {
  const DeclaredDim *dim = finding->words;
  uint32_t others = finding->place_count - 1;
  text_format(text, "'%s' is declared with the size %" PRId64, finding->subject.name, dim->size);
  if (others)
    text_format(text, " (and %u more value%s with a negative one)", others, PLURAL(others));
  text_add(text, ", which is read as unknown");
}

static void report_negatives(Findings *findings, const Graph *graph, const Declaration *declarations,
                             size_t count) {
  static const char help[] = "use a symbol (dim_param) or an empty dimension; onnx.checker's full check "
                             "computes with the number, and may refuse the model";
  for (size_t i = 0; i < count; i++) {
    const DeclaredType *type = declared_innermost(declarations[i].type);
    for (size_t axis = 0; type && axis < type->dims.count; axis++) {
      if (!type->dims.at[axis].has_size || type->dims.at[axis].size >= 0)
        continue;
      findings_push(findings, &(Finding){.rule = RULE_NEGATIVE_DIMENSION,
                                         .subject = {declarations[i].name->text, "declarations", NULL},
                                         .place = place_of_declaration(graph, &declarations[i]),
                                         .cause = help,
                                         .help = help,
                                         .add_words = add_words,
                                         .words = &type->dims.at[axis]});
      break;
    }
  }
}

void report_negative_dimensions(const Model *model, Findings *findings) {
  for (size_t i = 0; i < model->graphs.count; i++) {
    const Graph *graph = model->graphs.at[i];
    report_negatives(findings, graph, graph->inputs.at, graph->inputs.count);
    report_negatives(findings, graph, graph->outputs.at, graph->outputs.count);
    report_negatives(findings, graph, graph->value_infos.at, graph->value_infos.count);
  }
}
