// Whether the sizes that the user has set fit the model's inputs.
#include <inttypes.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "infer/walker.h"
#include "ir/declaration_text.h"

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

static bool fail_unknown(Text *error, const char *noun, const Choices *choices) {
  text_format(error, "the model has no %s '%s'; ", noun, choices->suggestion.misspelt.data);
  if (choices->suggestion.best.data) {
    text_format(error, "did you mean '%s'?", choices->suggestion.best.data);
    return false;
  }
  text_add(error, choices->count ? "it has " : "it has none");
  for (size_t i = 0; i < choices->count; i++)
    text_format(error, "%s'%s'", i ? ", " : "", choices->listed[i]->text);
  text_add(error, choices->has_more ? " and more" : "");
  return false;
}

static bool fail_unknown_dim(const DimSetting *setting, const Graph *graph, Text *error) {
  Choices choices = {.suggestion = suggestion_for(slice_of(setting->symbol))};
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

static const DimSetting *dim_setting(const InferSettings *settings, const Name *symbol) {
  return symbol ? map_get(&settings->dims, symbol->bytes, symbol->length) : NULL;
}

const ShapeSetting *settings_shape(const InferSettings *settings, const Name *input) {
  return map_get(&settings->shapes, input->bytes, input->length);
}

static bool sizes_fit(const InferSettings *settings, const ShapeSetting *shape, const Declaration *input,
                      Text *error) {
  const DeclaredType *type = declared_innermost(input->type);
  if (shape->rank > LIMIT_RANK) {
    text_format(error, "the shape for input '%s' has more than %d dimensions", shape->input, LIMIT_RANK);
    return false;
  }
  if (!type || !type->has_shape)
    return true;
  if (type->dims.count != shape->rank) {
    text_format(error, "input '%s' has %zu dimension%s, but the shape given for it has %zu", shape->input,
                type->dims.count, PLURAL(type->dims.count), shape->rank);
    return false;
  }
  for (size_t axis = 0; axis < shape->rank; axis++) {
    const DeclaredDim *dim = &type->dims.at[axis];
    const DimSetting *set = dim_setting(settings, dim->symbol);
    if (dim->has_size && dim->size >= 0 && dim->size != shape->sizes[axis])
      text_format(error,
                  "dimension %zu of input '%s' is fixed at %" PRId64 ", so it cannot be %" PRId64
                  "; export the model with that axis dynamic",
                  axis, shape->input, dim->size, shape->sizes[axis]);
    else if (set && set->size != shape->sizes[axis])
      text_format(
          error, "dimension %zu of input '%s' is '%s', which is set to %" PRId64 ", so it cannot be %" PRId64,
          axis, shape->input, set->symbol, set->size, shape->sizes[axis]);
    else
      continue;
    return false;
  }
  return true;
}

static bool fail_unknown_input(const ShapeSetting *shape, const Graph *graph, Text *error) {
  Choices choices = {.suggestion = suggestion_for(slice_of(shape->input))};
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const Declaration *input = &graph->inputs.at[i];
    if (!input->value || !input->value->has_default)
      offer(&choices, input->name);
  }
  return fail_unknown(error, "input", &choices);
}

// `users` has, for each of the settings in their order, the first input that it applies to.
static void note_user(const Map *settings, const Name *name, const Declaration *input,
                      const Declaration **users) {
  const Name *key = name ? names_find(&settings->keys, name_slice(name)) : NULL;
  if (key && !users[key->id])
    users[key->id] = input;
}

static bool all_fit(const InferSettings *settings, const Graph *graph, const Declaration **dim_users,
                    const Declaration **shape_users, Text *error) {
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const Declaration *input = &graph->inputs.at[i];
    note_user(&settings->shapes, input->name, input, shape_users);
    const DeclaredType *type = declared_innermost(input->type);
    for (size_t axis = 0; type && axis < type->dims.count; axis++)
      note_user(&settings->dims, type->dims.at[axis].symbol, input, dim_users);
  }
  for (size_t i = 0; i < settings->dims.values.count; i++)
    if (!dim_users[i])
      return fail_unknown_dim(settings->dims.values.at[i], graph, error);
  for (size_t i = 0; i < settings->shapes.values.count; i++) {
    if (!shape_users[i])
      return fail_unknown_input(settings->shapes.values.at[i], graph, error);
    if (!sizes_fit(settings, settings->shapes.values.at[i], shape_users[i], error))
      return false;
  }
  return true;
}

bool settings_fit(const InferSettings *settings, const Graph *graph, Text *error) {
  size_t dim_count = settings->dims.values.count, count = dim_count + settings->shapes.values.count;
  if (!count)
    return true;
  const Declaration **users = heap_array(error->heap, count, sizeof(const Declaration *));
  bool fits = users && all_fit(settings, graph, users, users + dim_count, error);
  free((void *)users);
  return fits;
}
