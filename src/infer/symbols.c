// What the symbols in declared shapes stand for.
#include <inttypes.h>

#include "infer/inference.h"
#include "ir/place.h"

// Exporters write these for any size at all, so two of them have nothing in common.
static bool is_placeholder(const Name *name) {
  static const char *const placeholders[] = {"", "?", "*", "-1", "None"};
  for (size_t i = 0; i < COUNT_OF(placeholders); i++)
    if (name_is(name, placeholders[i]))
      return true;
  return false;
}

static bool is_formula(const Name *name) {
  return strpbrk(name->bytes, "+-*/%(");
}

static Dim *find_symbol(const Inference *inference, const Name *name) {
  return name ? map_get(&inference->symbols, &name->id, sizeof name->id) : NULL;
}

// The first meaning that a name is given stays.
static Dim define_symbol(Inference *inference, const Name *name, Dim dim) {
  void **slot = map_slot(&inference->symbols, &name->id, sizeof name->id);
  if (slot && !*slot)
    *slot = arena_copy(inference->arena, &dim, 1, sizeof dim);
  return slot && *slot ? *(const Dim *)*slot : dim_unknown();
}

static Dim resolve_identifier(void *context, Slice identifier) {
  const Inference *inference = context;
  const Dim *dim = find_symbol(inference, names_find(&inference->model->names, identifier));
  return dim && dim_origin(inference_types(inference)->algebra, *dim) == ORIGIN_INPUT ? *dim : dim_unknown();
}

static Dim intern_symbol(Inference *inference, const Name *name, Origin origin) {
  const Dim *known = find_symbol(inference, name);
  if (known)
    return *known;
  Algebra *algebra = inference_types(inference)->algebra;
  Dim dim;
  if (is_placeholder(name) || name->length > LIMIT_SYMBOL_BYTES)
    dim = dim_unknown();
  else if (!is_formula(name) || !dim_parse(algebra, name_slice(name), resolve_identifier, inference, &dim) ||
           (dim_is_number(dim) && dim.number < 0))
    dim = dim_symbol(algebra, name, origin);
  return define_symbol(inference, name, dim);
}

Dim symbol_dim(Inference *inference, const Name *name) {
  return intern_symbol(inference, name, ORIGIN_DECLARED);
}

// Exporters reuse symbols, so the user may well be right: each input keeps the shape that was set for it.
static void define_set_size(Inference *inference, const Graph *graph, const Declaration *input,
                            const Name *symbol, int64_t size) {
  Dim first = define_symbol(inference, symbol, dim_of(size));
  Fault fault = {RULE_SYMBOL_MISMATCH, place_of_declaration(graph, input), UNRUNNABLE, 0, NULL};
  if (dim_is_number(first) && first.number != size &&
      fault_report(inference, fault,
                   "the shape given for input '%s' makes '%s' %" PRId64 ", but it is %" PRId64 " elsewhere",
                   input->name->text, symbol->text, size, first.number))
    findings_help(inference->findings,
                  "give it one size, or export the model with a symbol for each unrelated size");
}

static void define_set_sizes(Inference *inference, const Graph *graph) {
  const GivenSizes *settings = &inference->settings->sizes;
  for (size_t i = 0; i < settings->dims.values.count; i++) {
    const GivenSize *setting = settings->dims.values.at[i];
    const Name *name = names_find(&inference->model->names, slice_of(setting->name));
    if (name)
      define_symbol(inference, name, dim_of(*setting->sizes));
  }
  for (size_t i = 0; i < graph->inputs.count && settings->shapes.values.count; i++) {
    const GivenSize *shape = given_size(&settings->shapes, graph->inputs.at[i].name);
    const DeclaredType *type = declared_innermost(graph->inputs.at[i].type);
    for (size_t axis = 0; shape && type && axis < type->dims.count && axis < shape->rank; axis++)
      if (type->dims.at[axis].symbol && !is_placeholder(type->dims.at[axis].symbol))
        define_set_size(inference, graph, &graph->inputs.at[i], type->dims.at[axis].symbol,
                        shape->sizes[axis]);
  }
}

static void define_input_symbols(Inference *inference, const Graph *graph, bool wants_formulas) {
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const DeclaredType *type = declared_innermost(graph->inputs.at[i].type);
    for (size_t axis = 0; type && axis < type->dims.count; axis++) {
      const Name *symbol = type->dims.at[axis].symbol;
      if (symbol && is_formula(symbol) == wants_formulas)
        intern_symbol(inference, symbol, ORIGIN_INPUT);
    }
  }
}

static const Type *input_type(Inference *inference, const Graph *graph, const Declaration *input) {
  const Type *type = declared_type(inference, input->type, place_of_declaration(graph, input));
  const GivenSize *setting = given_size(&inference->settings->sizes.shapes, input->name);
  Dim dims[LIMIT_RANK];
  Shape shape = {dims, setting ? (int)setting->rank : type_shape(type).rank};
  // A tensor's unnamed size is still the same size wherever it turns up.
  for (int axis = 0; axis < shape.rank; axis++)
    dims[axis] = setting                          ? dim_of(setting->sizes[axis])
                 : dim_is_known(type->dims[axis]) ? type->dims[axis]
                                                  : dim_fresh(inference_types(inference)->algebra);
  return shape.rank == RANK_UNKNOWN ? type : type_with_shape(inference_types(inference), type, shape);
}

// A size that was set for a placeholder says nothing of the others that are spelt like it.
static void forget_set_placeholders(Inference *inference) {
  const GivenSizes *settings = &inference->settings->sizes;
  for (size_t i = 0; i < settings->dims.values.count; i++) {
    const GivenSize *setting = settings->dims.values.at[i];
    const Name *name = names_find(&inference->model->names, slice_of(setting->name));
    Dim *dim = name && is_placeholder(name) ? find_symbol(inference, name) : NULL;
    if (dim)
      *dim = dim_unknown();
  }
}

void start_main_inputs(Inference *inference, const Graph *graph) {
  define_set_sizes(inference, graph);
  // A formula may name the symbols of later inputs.
  define_input_symbols(inference, graph, false);
  define_input_symbols(inference, graph, true);
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (graph->inputs.at[i].value)
      fact_of(inference, graph->inputs.at[i].value)->type =
          input_type(inference, graph, &graph->inputs.at[i]);
  forget_set_placeholders(inference);

  // The user has fixed the inputs, not what the rest of the model declares; onnx.checker would see it so.
  if (inference->is_reference)
    inference->symbols = map_new(inference->arena);
}
