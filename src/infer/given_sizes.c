// Whether the sizes that the user has set fit the model's inputs.
#include <inttypes.h>

#include "base/checked.h"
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
        has_unnamed |= !declared_dim_is_fixed(dim);
      else
        offer(&choices, dim->symbol);
    }
  }
  fail_unknown(error, "input dimension named", &choices);
  if (has_unnamed && !choices.suggestion.best.data)
    text_add(error, "; set a size that has no name with --input-shape, or as `onnxcheck sizes` calls it");
  return false;
}

static void add_range(Text *text, Bounds range) {
  text_format(text, "%" PRId64, range.low);
  if (range.high != range.low)
    text_format(text, "..%" PRId64, range.high);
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
    bool is_fixed = declared_dim_is_fixed(dim);
    Bounds wanted = shape->dims[axis].range, have = is_fixed ? (Bounds){dim->size, dim->size}
                                                    : set    ? set->dims->range
                                                             : wanted;
    if (wanted.low < 0 || (wanted.low == have.low && wanted.high == have.high))
      continue;
    text_format(error, "dimension %zu of input '%s' is ", axis, input->name->text);
    text_format(error, is_fixed ? "fixed at %s" : "'%s', which is set to ", is_fixed ? "" : set->name);
    add_range(error, have);
    text_add(error, ", so it cannot be ");
    add_range(error, wanted);
    text_add(error, is_fixed ? "; export the model with that axis dynamic" : "");
    return false;
  }
  return true;
}

static bool element_holds(Element element, const GivenSize *values) {
  const ElementInfo *info = element_info(element);
  bool is_signed = info->number_class == NUMBER_SIGNED;
  int bits = element == ELEMENT_BOOL ? 1 : info->bits - is_signed;
  int64_t highest = bits >= 63 ? INT64_MAX : ((int64_t)1 << bits) - 1;
  for (size_t i = 0; i < values->rank; i++)
    if (values->dims[i].range.low > highest || values->dims[i].range.low < (is_signed ? -highest - 1 : 0))
      return false;
  return true;
}

static bool values_fit(const GivenSize *values, const Declaration *input, Text *error) {
  const DeclaredType *type = input->type;
  Element element =
      type && type->kind == KIND_TENSOR ? element_from_number(type->element) : ELEMENT_UNDEFINED;
  int64_t count = 1;
  for (size_t axis = 0; element && axis < type->dims.count; axis++) {
    const DeclaredDim *dim = &type->dims.at[axis];
    int64_t size = declared_dim_is_fixed(dim) ? dim->size
                   : type->dims.count == 1    ? (int64_t)values->rank
                                              : -1;
    count = count < 0 || size < 0 || !checked_multiply(count, size, &count) ? -1 : count;
  }
  if (!type || (!element_is_integer(element) && element != ELEMENT_BOOL))
    text_format(error, "input '%s' cannot be given a value, as it is no tensor of integers or booleans",
                input->name->text);
  else if (count < 0 || !type->has_shape)
    text_format(error, "input '%s' cannot be given a value, as its shape is not fixed", input->name->text);
  else if (count != (int64_t)values->rank)
    text_format(error, "input '%s' has %" PRId64 " element%s, but %zu %s given", input->name->text, count,
                PLURAL(count), values->rank, values->rank == 1 ? "is" : "are");
  else if (!element_holds(element, values))
    text_format(error, "input '%s' is given a value that its type, %s, cannot hold", input->name->text,
                element_name(element));
  else
    return true;
  return false;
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

static void select_dim(const GivenSizes *given, GivenSizes *used, Slice name) {
  if (name.data)
    select_size(&used->dims, name.data, name.length, map_get(&given->dims, name.data, name.length));
}

// A size goes by its symbol, by the one that the user has given it, or by the name that formulas give it.
static void select_dims(const GivenSizes *given, GivenSizes *used, const Declaration *input,
                        const GivenSize *shape) {
  for (size_t axis = 0; shape && axis < shape->rank; axis++)
    select_dim(given, used, slice_if(shape->dims[axis].symbol));
  const DeclaredType *type = declared_innermost(input->type);
  Text name = {.heap = used->dims.keys.arena->heap};
  for (size_t axis = 0; type && given->dims.values.count && axis < type->dims.count; axis++) {
    const DeclaredDim *dim = &type->dims.at[axis];
    if (dim->symbol)
      select_dim(given, used, name_slice(dim->symbol));
    text_clear(&name);
    if (dim->symbol && dim_own_symbol(dim))
      add_identifier(&name, name_slice(dim->symbol));
    else if (!declared_dim_is_fixed(dim))
      add_made_up_name(&name, input->name, axis);
    if (name.bytes.count)
      select_dim(given, used, text_slice(&name));
  }
  text_free(&name);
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
    select_dims(given, used, input, shape);
    const GivenSize *values = given_size(&given->values, input->name);
    select_size(&used->values, input->name->bytes, input->name->length, values);
    if (values && !values_fit(values, input, error))
      return false;
  }
  return are_all_used(&given->dims, &used->dims, graph, error, fail_unknown_dim) &&
         are_all_used(&given->shapes, &used->shapes, graph, error, fail_unknown_input) &&
         are_all_used(&given->values, &used->values, graph, error, fail_unknown_input);
}
