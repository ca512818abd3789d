// What the symbols in declared shapes stand for.
#include <inttypes.h>

#include "infer/walker.h"
#include "ir/declaration_text.h"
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

static Dim *find_symbol(const Walker *walker, const Name *name) {
  return name ? map_get(&walker->symbols, &name->id, sizeof name->id) : NULL;
}

// The first meaning that a name is given stays.
static Dim define_symbol(Walker *walker, const Name *name, Dim dim) {
  void **slot = map_slot(&walker->symbols, &name->id, sizeof name->id);
  if (slot && !*slot)
    *slot = arena_copy(walker->arena, &dim, 1, sizeof dim);
  return slot && *slot ? *(const Dim *)*slot : dim_unknown();
}

static Dim resolve_identifier(void *context, Slice identifier) {
  const Walker *walker = context;
  const Dim *dim = find_symbol(walker, names_find(&walker->inference.model->names, identifier));
  return dim && dim_origin(walker_types(walker)->algebra, *dim) == ORIGIN_INPUT ? *dim : dim_unknown();
}

static Dim intern_symbol(Walker *walker, const Name *name, Origin origin) {
  const Dim *known = find_symbol(walker, name);
  if (known)
    return *known;
  Algebra *algebra = walker_types(walker)->algebra;
  Dim dim;
  if (is_placeholder(name) || name->length > LIMIT_SYMBOL_BYTES)
    dim = dim_unknown();
  else if (!is_formula(name) || !dim_parse(algebra, name_slice(name), resolve_identifier, walker, &dim) ||
           (dim_is_number(dim) && dim.number < 0))
    dim = dim_symbol(algebra, name, origin);
  return define_symbol(walker, name, dim);
}

Dim symbol_dim(Walker *walker, const Name *name) {
  return intern_symbol(walker, name, ORIGIN_DECLARED);
}

// Exporters reuse symbols, so the user may well be right: each input keeps the shape that was set for it.
static void define_set_size(Walker *walker, const Graph *graph, const Declaration *input, const Name *symbol,
                            int64_t size) {
  Dim first = define_symbol(walker, symbol, dim_of(size));
  Fault fault = {RULE_SYMBOL_MISMATCH, place_of_declaration(graph, input), FAULTS_OURS, 0};
  if (dim_is_number(first) && first.number != size &&
      fault_report(&walker->inference, fault,
                   "the shape given for input '%s' makes '%s' %" PRId64 ", but it is %" PRId64 " elsewhere",
                   input->name->text, symbol->text, size, first.number))
    findings_help(walker->inference.findings,
                  "give it one size, or export the model with a symbol for each unrelated size");
}

static void define_set_sizes(Walker *walker, const Graph *graph) {
  const GivenSizes *settings = &walker->settings->sizes;
  for (size_t i = 0; i < settings->dims.values.count; i++) {
    const GivenSize *setting = settings->dims.values.at[i];
    const Name *name = names_find(&walker->inference.model->names, slice_of(setting->name));
    if (name)
      define_symbol(walker, name, dim_of(*setting->sizes));
  }
  for (size_t i = 0; i < graph->inputs.count && settings->shapes.values.count; i++) {
    const GivenSize *shape = given_size(&settings->shapes, graph->inputs.at[i].name);
    const DeclaredType *type = declared_innermost(graph->inputs.at[i].type);
    for (size_t axis = 0; shape && type && axis < type->dims.count && axis < shape->rank; axis++)
      if (type->dims.at[axis].symbol && !is_placeholder(type->dims.at[axis].symbol))
        define_set_size(walker, graph, &graph->inputs.at[i], type->dims.at[axis].symbol, shape->sizes[axis]);
  }
}

static void define_input_symbols(Walker *walker, const Graph *graph, bool wants_formulas) {
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const DeclaredType *type = declared_innermost(graph->inputs.at[i].type);
    for (size_t axis = 0; type && axis < type->dims.count; axis++) {
      const Name *symbol = type->dims.at[axis].symbol;
      if (symbol && is_formula(symbol) == wants_formulas)
        intern_symbol(walker, symbol, ORIGIN_INPUT);
    }
  }
}

static const Type *input_type(Walker *walker, const Graph *graph, const Declaration *input) {
  const Type *type = declared_type(walker, input->type, place_of_declaration(graph, input));
  const GivenSize *setting = given_size(&walker->settings->sizes.shapes, input->name);
  Dim dims[LIMIT_RANK];
  Shape shape = {dims, setting ? (int)setting->rank : type_shape(type).rank};
  // A tensor's unnamed size is still the same size wherever it turns up.
  for (int axis = 0; axis < shape.rank; axis++)
    dims[axis] = setting                          ? dim_of(setting->sizes[axis])
                 : dim_is_known(type->dims[axis]) ? type->dims[axis]
                                                  : dim_fresh(walker_types(walker)->algebra);
  return shape.rank == RANK_UNKNOWN ? type : type_with_shape(walker_types(walker), type, shape);
}

// A size that was set for a placeholder says nothing of the others that are spelt like it.
static void forget_set_placeholders(Walker *walker) {
  const GivenSizes *settings = &walker->settings->sizes;
  for (size_t i = 0; i < settings->dims.values.count; i++) {
    const GivenSize *setting = settings->dims.values.at[i];
    const Name *name = names_find(&walker->inference.model->names, slice_of(setting->name));
    Dim *dim = name && is_placeholder(name) ? find_symbol(walker, name) : NULL;
    if (dim)
      *dim = dim_unknown();
  }
}

void start_main_inputs(Walker *walker, const Graph *graph) {
  define_set_sizes(walker, graph);
  // A formula may name the symbols of later inputs.
  define_input_symbols(walker, graph, false);
  define_input_symbols(walker, graph, true);
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (graph->inputs.at[i].value)
      fact_of(walker, graph->inputs.at[i].value)->type = input_type(walker, graph, &graph->inputs.at[i]);
  forget_set_placeholders(walker);

  // The user has fixed the inputs, not what the rest of the model declares; onnx.checker would see it so.
  if (walker->inference.is_plain)
    map_free(&walker->symbols);
}
