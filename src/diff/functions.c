// What a function says besides its nodes.
#include <inttypes.h>

#include "base/limits.h"
#include "diff/changes.h"
#include "diff/diff.h"

// Of several, the highest applies.
static const OpsetImport *import_of(const OpsetImports *imports, const Name *domain) {
  const OpsetImport *highest = NULL;
  for (size_t i = 0; i < imports->count && i < LIMIT_SCHEMA_ITEMS; i++) {
    const OpsetImport *import = &imports->at[i];
    bool is_of_domain = domain_is_default(domain)
                            ? domain_is_default(import->domain)
                            : slice_equals(name_slice(import->domain), name_slice(domain));
    if (is_of_domain && (!highest || import->version > highest->version))
      highest = import;
  }
  return highest;
}

static bool follows_model(const Model *model, const OpsetImport *import) {
  const OpsetImport *outer = import_of(&model->opsets, import->domain);
  return outer && outer->version == import->version;
}

static void compare_imports(Differences *differences, const Outline *const outlines[static 2],
                            const Function *const functions[static 2]) {
  for (size_t i = 0; i < functions[NEW]->opsets.count && i < LIMIT_SCHEMA_ITEMS; i++) {
    const OpsetImport *is = &functions[NEW]->opsets.at[i],
                      *was = import_of(&functions[OLD]->opsets, is->domain);
    if (!was || was->version == is->version || is != import_of(&functions[NEW]->opsets, is->domain) ||
        (follows_model(outlines[OLD]->model, was) && follows_model(outlines[NEW]->model, is)))
      continue;
    text_format(&differences->words, "opset of %s in function '%s': %" PRId64 " -> %" PRId64,
                is->domain->length ? is->domain->text : "ai.onnx", functions[NEW]->name->text, was->version,
                is->version);
    differences_add(differences, TOPIC_OPSETS, "opset");
  }
}

static AttributeState default_of(const Outline *outline, const Function *function, const Name *name) {
  for (size_t i = 0; i < function->defaults.count && i < LIMIT_SCHEMA_ITEMS; i++)
    if (slice_equals(name_slice(function->defaults.at[i].name), name_slice(name)))
      return (AttributeState){&function->defaults.at[i],
                              outline->defaults[function - outline->model->functions.at][i]};
  return (AttributeState){0};
}

static void compare_defaults(Differences *differences, const Outline *const outlines[static 2],
                             const Function *const functions[static 2]) {
  for (int side = OLD; side <= NEW; side++) {
    for (size_t i = 0; i < functions[side]->defaults.count && i < LIMIT_SCHEMA_ITEMS; i++) {
      const Name *name = functions[side]->defaults.at[i].name;
      AttributeState states[] = {default_of(outlines[OLD], functions[OLD], name),
                                 default_of(outlines[NEW], functions[NEW], name)};
      if ((side == OLD && states[NEW].attribute) || !attributes_differ(states))
        continue;
      text_format(&differences->words, "changed function '%s': the default of ", functions[NEW]->name->text);
      add_attribute_change(&differences->words, outlines, states, differences->arena);
      differences_add(differences, TOPIC_CHANGED, "node");
    }
  }
}

void compare_functions(Differences *differences, const Matching *matching) {
  for (size_t i = 0; i < matching->graphs.count; i++) {
    GraphPair bodies = matching->graphs.at[i];
    if (bodies.of[NEW]->role != GRAPH_FUNCTION)
      continue;
    const Function *const functions[] = {bodies.of[OLD]->function, bodies.of[NEW]->function};
    compare_imports(differences, matching->outlines, functions);
    compare_defaults(differences, matching->outlines, functions);
  }
}
