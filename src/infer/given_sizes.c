// Whether the sizes that the user has set fit the model's inputs.
#include <inttypes.h>

#include "base/suggest.h"
#include "infer/infer.h"

enum { MOST_NAMES_LISTED = 12 };

// The names that a setting could have meant.
typedef struct {
  Suggestion suggestion;
  const Name *listed[MOST_NAMES_LISTED];
  size_t count;
  bool has_more;
} Choices;

static void offer(Choices *choices, const Name *name) {
  suggestion_offer(&choices->suggestion, name_slice(name));
  for (size_t i = 0; i < choices->count; i++)
    if (choices->listed[i] == name)
      return;
  if (choices->count < MOST_NAMES_LISTED)
    choices->listed[choices->count++] = name;
  else
    choices->has_more = true;
}

static bool fail_with_choices(Text *error, const Choices *choices) {
  text_add(error, choices->count ? "it has " : "it has none");
  for (size_t i = 0; i < choices->count; i++)
    text_format(error, "%s'%s'", i ? ", " : "", choices->listed[i]->text);
  text_add(error, choices->has_more ? " and more" : "");
  return false;
}

static bool fail_unknown(Text *error, const char *noun, const Choices *choices) {
  text_format(error, "the model has no %s '%s'; ", noun, choices->suggestion.misspelt.data);
  if (!choices->suggestion.best.data)
    return fail_with_choices(error, choices);
  text_format(error, "did you mean '%s'?", choices->suggestion.best.data);
  return false;
}

static bool fail_unknown_dim(const GivenSize *setting, const Graph *graph, Text *error) {
  Choices choices = {.suggestion = suggestion_for(slice_of(setting->name))};
  bool has_unnamed = false;
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const DeclaredType *type = declared_innermost(graph->inputs.at[i].type);
    for (size_t axis = 0; type && axis < type->dims.count; axis++) {
      const DeclaredDim *dim = &type->dims.at[axis];
      if (!dim->symbol)
        has_unnamed |= !dim->has_size || dim->size < 0;
      else
        offer(&choices, dim->symbol);
    }
  }
  fail_unknown(error, "input dimension named", &choices);
  if (has_unnamed && !choices.suggestion.best.data)
    text_add(error, "; set a size that has no name with --input-shape");
  return false;
}

static bool sizes_fit(const GivenSizes *given, const GivenSize *shape, const Declaration *input,
                      Text *error) {
  const DeclaredType *type = declared_innermost(input->type);
  if (!type || !type->has_shape)
    return true;
  if (type->dims.count != shape->rank) {
    text_format(error, "input '%s' has %zu dimension%s, but the shape given for it has %zu",
                input->name->text, type->dims.count, PLURAL(type->dims.count), shape->rank);
    return false;
  }
  for (size_t axis = 0; axis < shape->rank; axis++) {
    const DeclaredDim *dim = &type->dims.at[axis];
    const GivenSize *set = given_size(&given->dims, dim->symbol);
    if (dim->has_size && dim->size >= 0 && dim->size != shape->sizes[axis])
      text_format(error,
                  "dimension %zu of input '%s' is fixed at %" PRId64 ", so it cannot be %" PRId64
                  "; export the model with that axis dynamic",
                  axis, input->name->text, dim->size, shape->sizes[axis]);
    else if (set && *set->sizes != shape->sizes[axis])
      text_format(
          error, "dimension %zu of input '%s' is '%s', which is set to %" PRId64 ", so it cannot be %" PRId64,
          axis, input->name->text, set->name, *set->sizes, shape->sizes[axis]);
    else
      continue;
    return false;
  }
  return true;
}

static bool is_fed(const Declaration *input) {
  return !input->value || !input->value->has_default;
}

static bool fail_unknown_input(const GivenSize *shape, const Graph *graph, Text *error) {
  Choices choices = {.suggestion = suggestion_for(slice_of(shape->name))};
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (is_fed(&graph->inputs.at[i]))
      offer(&choices, graph->inputs.at[i].name);
  if (*shape->name)
    return fail_unknown(error, "input", &choices);
  text_add(error, "a shape without a name is for a model with one input, so write NAME=SIZES; ");
  return fail_with_choices(error, &choices);
}

static void select_size(Map *used, const char *name, size_t length, const GivenSize *size) {
  void **slot = size ? map_slot(used, name, length) : NULL;
  if (slot)
    *slot = (void *)size;
}

static bool are_all_used(const Map *given, const Map *used, const Graph *graph, Text *error,
                         bool (*fail)(const GivenSize *, const Graph *, Text *)) {
  for (size_t i = 0; i < given->values.count; i++) {
    const GivenSize *size = given->values.at[i];
    if (!size->is_optional && !map_get(used, size->name, strlen(size->name)))
      return fail(size, graph, error);
  }
  return true;
}

bool given_sizes_select(const GivenSizes *given, const Graph *graph, GivenSizes *used, Text *error) {
  size_t fed_count = 0;
  for (size_t i = 0; i < graph->inputs.count; i++)
    fed_count += is_fed(&graph->inputs.at[i]);
  const GivenSize *unnamed = fed_count == 1 ? map_get(&given->shapes, "", 0) : NULL;
  select_size(&used->shapes, "", 0, unnamed);
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const Declaration *input = &graph->inputs.at[i];
    const GivenSize *shape = input->name->length ? given_size(&given->shapes, input->name) : NULL;
    if (unnamed && is_fed(input) && (!shape || (shape->is_optional && !unnamed->is_optional)))
      shape = unnamed;
    select_size(&used->shapes, input->name->bytes, input->name->length, shape);
    if (shape && !sizes_fit(given, shape, input, error))
      return false;
    const DeclaredType *type = declared_innermost(input->type);
    for (size_t axis = 0; type && axis < type->dims.count; axis++) {
      const Name *symbol = type->dims.at[axis].symbol;
      if (symbol)
        select_size(&used->dims, symbol->bytes, symbol->length, given_size(&given->dims, symbol));
    }
  }
  return are_all_used(&given->dims, &used->dims, graph, error, fail_unknown_dim) &&
         are_all_used(&given->shapes, &used->shapes, graph, error, fail_unknown_input);
}
