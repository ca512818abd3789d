// The main graph's inputs: their variables, and what the user has set.
#include <inttypes.h>

#include "infer/inference.h"
#include "ir/place.h"

static const GivenDim any_size = {NULL, {-1, -1}};

typedef struct {
  Inference *inference;
  const Graph *graph;
  const GivenSizes *given;
  Map settings;    // from a symbol to the GivenDim that the shape of an input sets it to
  Names spellings; // of the variables, by their index
  Text name;
} Feeding;

// One dimension of an input.
typedef struct {
  const Declaration *input;
  int axis;
  const DeclaredDim *declared; // or NULL
  const GivenDim *given;
} InputDim;

static bool is_one_size(const GivenDim *given) {
  return given->range.low >= 0 && given->range.low == given->range.high;
}

static int rank_of(const Feeding *feeding, const Declaration *input) {
  const GivenSize *shape = given_size(&feeding->given->shapes, input->name);
  const DeclaredType *type = declared_innermost(input->type);
  return shape                                                       ? (int)shape->rank
         : type && type->has_shape && type->dims.count <= LIMIT_RANK ? (int)type->dims.count
                                                                     : RANK_UNKNOWN;
}

static InputDim input_dim(const Feeding *feeding, const Declaration *input, int axis) {
  const GivenSize *shape = given_size(&feeding->given->shapes, input->name);
  const DeclaredType *type = declared_innermost(input->type);
  return (InputDim){input, axis, type && (size_t)axis < type->dims.count ? &type->dims.at[axis] : NULL,
                    shape ? &shape->dims[axis] : &any_size};
}

static const Name *symbol_of(InputDim dim) {
  return dim.declared ? dim_own_symbol(dim.declared) : NULL;
}

// Exporters reuse symbols, so the user may well be right: each input keeps the shape that was set for it.
static void note_setting(Feeding *feeding, InputDim dim) {
  const Name *symbol = symbol_of(dim);
  void **slot =
      symbol && dim.given != &any_size ? map_slot(&feeding->settings, symbol->bytes, symbol->length) : NULL;
  if (!slot)
    return;
  const GivenDim *first = *slot = *slot ? *slot : (void *)dim.given;
  Fault fault = {RULE_SYMBOL_MISMATCH, place_of_declaration(feeding->graph, dim.input), UNRUNNABLE, 0, NULL};
  if (is_one_size(first) && is_one_size(dim.given) && first->range.low != dim.given->range.low &&
      fault_report(feeding->inference, fault,
                   "the shape given for input '%s' makes '%s' %" PRId64 ", but it is %" PRId64 " elsewhere",
                   dim.input->name->text, symbol->text, dim.given->range.low, first->range.low))
    findings_help(feeding->inference->findings,
                  "give it one size, or export the model with a symbol for each unrelated size");
}

static Variable *new_variable(Feeding *feeding, Slice spelling, Bounds range) {
  Inference *inference = feeding->inference;
  Requirements *requirements = &inference->table->requirements;
  size_t index = requirements->variables.count;
  Variable variable = {.spelling = spelling, .range = range};
  // onnx.checker, whose part the reference pass takes, allows for empty inputs.
  Bounds bounds = {range.low != 0 && !inference->is_reference, ALGEBRA_LARGEST_SIZE};
  bounds = inference->settings->bounds ? inference->settings->bounds[index] : bounds;
  const int64_t *point = inference->settings->point;
  variable.dim = point && point[index] >= 0
                     ? dim_of(point[index])
                     : dim_variable(inference_types(inference)->algebra, spelling, index, bounds);
  return VECTOR_PUSH(inference->arena, requirements->variables, variable) ? &requirements->variables.at[index]
                                                                          : NULL;
}

static Dim variable_dim(Feeding *feeding, InputDim dim, Slice spelling, bool has_symbol, Bounds range) {
  Inference *inference = feeding->inference;
  Requirements *requirements = &inference->table->requirements;
  const Name *key = names_intern(&feeding->spellings, spelling);
  if (!key || key->id > requirements->variables.count)
    return dim_unknown();
  Variable *variable = key->id < requirements->variables.count
                           ? &requirements->variables.at[key->id]
                           : new_variable(feeding, name_slice(key), range);
  SizePlace *place = arena_copy(inference->arena, &(SizePlace){dim.input, dim.axis, NULL}, 1, sizeof *place);
  if (!variable || !place)
    return dim_unknown();
  variable->has_symbol = has_symbol;
  *(variable->places ? &variable->last_place->next : &variable->places) = place;
  variable->last_place = place;
  return variable->dim;
}

static Slice made_up_name(Feeding *feeding, InputDim dim) {
  text_clear(&feeding->name);
  add_made_up_name(&feeding->name, dim.input->name, (size_t)dim.axis);
  if (names_find(&feeding->spellings, text_slice(&feeding->name)) ||
      names_find(&feeding->inference->model->names, text_slice(&feeding->name)))
    text_format(&feeding->name, "_%zu", feeding->spellings.all.count);
  return text_slice(&feeding->name);
}

static const GivenDim *set_for(const Feeding *feeding, Slice symbol) {
  const GivenSize *setting = symbol.data ? map_get(&feeding->given->dims, symbol.data, symbol.length) : NULL;
  return setting ? setting->dims : &any_size;
}

static Dim dim_for(Feeding *feeding, InputDim dim) {
  if (dim.declared && declared_dim_is_fixed(dim.declared) && !dim.declared->symbol)
    return dim_of(dim.declared->size);
  const Name *own = symbol_of(dim);
  const GivenDim *given =
      own && dim.given == &any_size ? map_get(&feeding->settings, own->bytes, own->length) : NULL;
  given = given ? given : dim.given;
  Slice symbol = given->symbol ? slice_of(given->symbol) : own ? name_slice(own) : (Slice){0};
  Slice spelling =
      symbol.data && !feeding->inference->settings->splits_symbols ? symbol : made_up_name(feeding, dim);
  if (given->range.low < 0)
    given = set_for(feeding, symbol.data ? symbol : spelling);
  if (given->range.low < 0 && symbol.data && feeding->given->dims.values.count) {
    Text identifier = {.heap = feeding->name.heap};
    add_identifier(&identifier, symbol);
    given = set_for(feeding, text_slice(&identifier));
    text_free(&identifier);
  }
  if (given->range.low < 0 && dim.declared && dim.declared->symbol)
    given = set_for(feeding, name_slice(dim.declared->symbol));
  // The tensors of a sequence may differ in a size that has no name.
  bool is_tensor = dim.input->type && kind_is_tensor(dim.input->type->kind);
  Dim size = is_one_size(given) ? dim_of(given->range.low)
             : symbol.data || is_tensor
                 ? variable_dim(feeding, dim, spelling, spelling.data == symbol.data, given->range)
                 : dim_unknown();
  if (own && !feeding->inference->settings->splits_symbols)
    symbol_define(feeding->inference, name_slice(own), size);
  return size;
}

static void set_values(Inference *inference, Fact *fact, const GivenSize *values) {
  Contents *contents = contents_new(inference->arena, values->rank, false);
  for (size_t i = 0; contents && i < values->rank; i++)
    contents->elements[i].integer = dim_of(values->dims[i].range.low);
  fact->contents = contents;
  // The values are as many as a vector's length, which may be dynamic.
  Dim length = dim_of((int64_t)values->rank);
  if (type_shape(fact->type).rank == 1)
    fact->type = type_with_shape(inference_types(inference), fact->type, (Shape){&length, 1});
}

static void start_input(Feeding *feeding, const Declaration *input) {
  Inference *inference = feeding->inference;
  Dim dims[LIMIT_RANK];
  Shape shape = {dims, rank_of(feeding, input)};
  for (int axis = 0; axis < shape.rank; axis++)
    dims[axis] = dim_for(feeding, input_dim(feeding, input, axis));
  if (!input->value)
    return;
  Fact *fact = fact_of(inference, input->value);
  fact->type = type_with_shape(
      inference_types(inference),
      declared_type(inference, input->type, place_of_declaration(feeding->graph, input)), shape);
  const GivenSize *values = given_size(&feeding->given->values, input->name);
  if (values)
    set_values(inference, fact, values);
  if (shape.rank == RANK_UNKNOWN && type_innermost(fact->type))
    leave_gap(inference, NULL, GAP_SHAPE);
}

void start_main_inputs(Inference *inference, const Graph *graph) {
  Feeding feeding = {inference,
                     graph,
                     &inference->settings->sizes,
                     map_new(inference->arena),
                     {.arena = inference->arena, .is_never_shown = true},
                     {.heap = inference->arena->heap}};
  for (size_t i = 0; i < graph->inputs.count && feeding.given->shapes.values.count; i++)
    for (int axis = 0; axis < rank_of(&feeding, &graph->inputs.at[i]); axis++)
      note_setting(&feeding, input_dim(&feeding, &graph->inputs.at[i], axis));
  for (size_t i = 0; i < graph->inputs.count; i++)
    start_input(&feeding, &graph->inputs.at[i]);
  text_free(&feeding.name);
  // No runtime holds an input to a label such as `past + 1`, so that is a variable like any other.
  Requirements *requirements = &inference->table->requirements;
  for (size_t i = 0; i < requirements->variables.count; i++)
    requirements->variables.at[i].label = symbol_formula(inference, requirements->variables.at[i].spelling);
  // They differ, so that few differences and remainders come to 0 by chance.
  inference->large_point = ARENA_NEW(inference->arena, Bounds, requirements->variables.count);
  for (size_t i = 0; inference->large_point && i < requirements->variables.count; i++)
    inference->large_point[i] = (Bounds){1021 + 101 * (int64_t)i, 1021 + 101 * (int64_t)i};
}
