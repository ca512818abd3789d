// Declared types, and how they compare with inferred ones.
#include <inttypes.h>

#include "infer/inference.h"
#include "ir/place.h"

static const Type *resolve_tensor(Inference *inference, const DeclaredType *type, Place place) {
  Dim dims[LIMIT_RANK];
  Shape shape = shape_unknown();
  if (type->dims.count > LIMIT_RANK)
    fault_give_up(inference, GAVE_UP_RANK, place);
  else if (type->has_shape)
    shape = (Shape){dims, (int)type->dims.count};
  for (int i = 0; i < shape.rank; i++) {
    const DeclaredDim *dim = &type->dims.at[i];
    if (dim->symbol && dim->symbol->length > LIMIT_SYMBOL_BYTES)
      fault_give_up(inference, GAVE_UP_SYMBOL, place);
    dims[i] = dim->symbol                  ? symbol_dim(inference, dim->symbol)
              : declared_dim_is_fixed(dim) ? dim_of(dim->size)
                                           : dim_unknown();
  }
  Element element = element_from_number(type->element);
  return (type->kind == KIND_TENSOR ? type_tensor : type_sparse_tensor)(inference_types(inference), element,
                                                                        shape);
}

const Type *declared_type(Inference *inference, const DeclaredType *type, Place place) {
  Types *types = inference_types(inference);
  switch (type ? type->kind : KIND_NONE) {
  case KIND_TENSOR:
  case KIND_SPARSE_TENSOR:
    return resolve_tensor(inference, type, place);
  case KIND_SEQUENCE:
    return type_sequence(types, declared_type(inference, type->inner, place));
  case KIND_OPTIONAL:
    return type_optional(types, declared_type(inference, type->inner, place));
  case KIND_MAP:
    return type_map(types, element_from_number(type->element), declared_type(inference, type->inner, place));
  case KIND_OPAQUE:
    return type_opaque(types);
  case KIND_NONE:
    break;
  }
  return NULL;
}

typedef struct {
  const Graph *graph;
  const Declaration *declaration;
  const Type *declared, *actual;
} TypeComparison;

static const char *type_text(Inference *inference, const Type *type, Arena *arena) {
  Text text = {.heap = arena->heap};
  type_add_text(&text, inference_types(inference)->algebra, type);
  const char *shown = text_shown(arena, text_slice(&text));
  text_free(&text);
  return shown;
}

// What gave the value the type that is compared at this place.
static const char *source_of(const Value *value, Place place) {
  if (value && value->kind == VALUE_NODE_OUTPUT)
    return value->producer->op_type->text;
  if (!value || value->kind != VALUE_INPUT || strcmp(place.steps[0].field, "initializer") == 0)
    return "its initializer";
  return value->graph->parent ? value->graph->parent->op_type->text : "the graph's input";
}

// Converters change the declarations of a model all at once, and miss the nodes that name a type themselves.
static void explain_types(Inference *inference, TypeComparison comparison, const Node *node) {
  Element declared = type_element(comparison.declared), actual = type_element(comparison.actual);
  uintptr_t key[] = {declared, actual, node ? (uintptr_t)node->op_type : 0};
  if (!declared || !actual)
    return;
  findings_liken(inference->findings, (Slice){(const char *)key, sizeof key});
  const char *attribute = !node                           ? NULL
                          : node_attribute(node, "to")    ? "to"
                          : node_attribute(node, "dtype") ? "dtype"
                          : node_attribute(node, "value") ? "value"
                                                          : NULL;
  if (attribute && element_is_float(declared) && element_is_float(actual))
    findings_help(inference->findings,
                  "a conversion to %s has left the %s's '%s' at %s; make that %s too, unless it is the "
                  "declaration that is wrong",
                  element_name(declared), node->op_type->text, attribute, element_name(actual),
                  element_name(declared));
}

static void explain_shapes(Inference *inference, TypeComparison comparison, const Node *node) {
  Shape declared = type_shape(comparison.declared), actual = type_shape(comparison.actual);
  int axis = 0;
  while (declared.rank == actual.rank && axis < declared.rank &&
         (!dim_is_number(declared.dims[axis]) || !dim_is_number(actual.dims[axis]) ||
          dim_same(declared.dims[axis], actual.dims[axis])))
    axis++;
  if (declared.rank != actual.rank || axis >= declared.rank) {
    const void *key[] = {comparison.declared, comparison.actual, node ? node->op_type : NULL, NULL};
    findings_liken(inference->findings, (Slice){(const char *)key, sizeof key});
    findings_last(inference->findings)->common_help =
        "one slip of the exporter shows in each of them; correct or remove the declarations, unless it is "
        "the nodes that are wrong";
    return;
  }
  int64_t key[] = {declared.dims[axis].number, actual.dims[axis].number};
  findings_liken(inference->findings, (Slice){(const char *)key, sizeof key});
  const Name *symbol = declared_innermost(comparison.declaration->type)->dims.at[axis].symbol;
  if (symbol) {
    findings_help(inference->findings,
                  "the declaration says '%s', which is %" PRId64
                  " here; the model may not be made for that size",
                  symbol->text, key[0]);
    findings_last(inference->findings)->common_help = findings_last(inference->findings)->help;
    return;
  }
  const char *help =
      arena_format(inference->findings->arena,
                   "each declares %" PRId64 " for a size of %" PRId64
                   ", as when a size is changed after the export; correct or remove the declarations",
                   key[0], key[1]);
  findings_last(inference->findings)->common_help = help;
}

static void report(Inference *inference, TypeComparison comparison, Fault fault) {
  Arena scratch = {.heap = inference->arena->heap};
  Place declared = place_of_declaration(comparison.graph, comparison.declaration);
  fault.subject = comparison.declaration->name->text;
  if (fault_report(inference, fault, "'%s' is declared as %s, but %s makes it %s", fault.subject,
                   type_text(inference, comparison.declared, &scratch),
                   source_of(comparison.declaration->value, fault.place),
                   type_text(inference, comparison.actual, &scratch))) {
    findings_relate(inference->findings, RELATED_DECLARATION, declared);
    findings_help(inference->findings, "correct the declaration at %s, unless it is %s that is wrong",
                  place_path(&scratch, declared), fault.place.node ? "the node" : "the value");
    (fault.rule == RULE_DECLARED_TYPE_MISMATCH ? explain_types : explain_shapes)(inference, comparison,
                                                                                 fault.place.node);
  }
  arena_free(&scratch);
}

// Variables count from 1, but an input may be empty, as an adapter's weights are by default.
static bool symbols_conflict(Algebra *algebra, Shape a, Shape b) {
  for (int i = 0; a.rank == b.rank && i < a.rank; i++)
    if (!dim_same(a.dims[i], b.dims[i]) && !dim_is(a.dims[i], 0) && !dim_is(b.dims[i], 0) &&
        dim_origin(algebra, a.dims[i]) == ORIGIN_INPUT && dim_origin(algebra, b.dims[i]) == ORIGIN_INPUT &&
        dim_always_differs(algebra, a.dims[i], b.dims[i]))
      return true;
  return false;
}

// Reports a disagreement, and returns false if there is one.
static bool agree(Inference *inference, TypeComparison comparison, Fault fault) {
  const Type *declared = comparison.declared, *actual = comparison.actual;
  if (types_conflict(declared, actual)) {
    fault.rule = RULE_DECLARED_TYPE_MISMATCH;
  } else if (type_shapes_conflict(declared, actual)) {
    fault.rule = RULE_DECLARED_SHAPE_MISMATCH;
  } else if (symbols_conflict(inference_types(inference)->algebra, type_shape(declared),
                              type_shape(actual))) {
    fault = (Fault){RULE_SYMBOL_MISMATCH, fault.place, UNRUNNABLE, 0, NULL};
    report(inference, comparison, fault);
    return true;
  } else {
    return true;
  }
  report(inference, comparison, fault);
  return false;
}

// Whether the merged type has a rank or a size that only the declaration vouches for.
static bool adds_sizes(const Algebra *algebra, const Type *merged, const Type *inferred) {
  Shape after = type_shape(type_innermost(merged)), before = type_shape(type_innermost(inferred));
  for (int i = 0; after.rank == before.rank && i < after.rank; i++)
    if (!dim_same(after.dims[i], before.dims[i]) && dim_origin(algebra, after.dims[i]) == ORIGIN_INPUT)
      return true;
  return after.rank != before.rank;
}

// Runtimes go by the real size, so a number that is declared for a formula is only a claim. onnx.checker goes
// on with the number, and may come to reject the model.
static const Type *without_claims(Inference *inference, TypeComparison comparison) {
  Types *types = inference_types(inference);
  Shape declared = type_shape(comparison.declared), actual = type_shape(comparison.actual);
  Dim dims[LIMIT_RANK];
  bool has_claims = false;
  for (int i = 0; declared.rank == actual.rank && !inference->is_reference && i < declared.rank; i++) {
    dims[i] = declared.dims[i];
    if (!dim_is_number(dims[i]) || dim_is_number(actual.dims[i]) ||
        dim_origin(types->algebra, actual.dims[i]) != ORIGIN_INPUT)
      continue;
    Claim claim = {comparison.graph, comparison.declaration, dims[i], actual.dims[i]};
    // A symbol that the user has set is a number too.
    bool is_written = !declared_innermost(comparison.declaration->type)->dims.at[i].symbol;
    if (is_written && inference->situation.reach == REACH_ALWAYS && !inference->situation.is_trial)
      (void)VECTOR_PUSH(inference->arena, inference->table->requirements.claims, claim);
    dims[i] = actual.dims[i];
    has_claims = true;
  }
  if (!has_claims)
    return comparison.declared;
  reference_pass(inference);
  return type_with_shape(types, comparison.declared, (Shape){dims, declared.rank});
}

void apply_declaration(Inference *inference, const Graph *graph, const Declaration *declaration, Fact *fact,
                       Place place, Breach breach) {
  Types *types = inference_types(inference);
  bool is_advice = breach == TOLERATED;
  const Type *declared =
      is_advice && inference->is_reference ? NULL : declared_type(inference, declaration->type, place);
  if (inference->settings->distrusts_declarations &&
      type_shape(type_innermost(fact->type)).rank != RANK_UNKNOWN)
    declared = type_with_shape(types, declared, shape_unknown());
  if (inference->settings->distrusts_declarations && types_conflict(declared, fact->type))
    return;
  if (!declared || declared == fact->type)
    return;
  TypeComparison comparison = {graph, declaration, declared, fact->type};
  if (agree(inference, comparison, (Fault){.place = place, .breach = breach})) {
    if (fact->follows_conflict && !inference->is_reference)
      return;

    const Type *merged = type_merge(types, fact->type,
                                    is_advice ? type_with_shape(types, declared, shape_unknown())
                                              : without_claims(inference, comparison));
    fact->assumptions |= adds_sizes(types->algebra, merged, fact->type) ? ASSUMES_DECLARED : 0;
    fact->type = merged;
    return;
  }
  // Either side may be the wrong one, so only what they share is kept, and the fault does not spread.
  Fault as_error = {RULE_DECLARED_SHAPE_MISMATCH, place, breach, 0, NULL};
  if (!is_advice && (types_conflict(declared, fact->type) || fault_is_rejected(inference, as_error)))
    *fact = (Fact){.type = type_union(types, fact->type, declared),
                   .assumptions = fact->assumptions,
                   .follows_conflict = true};
}

static bool spare_agrees(Inference *inference, const Graph *graph, const Declaration *declaration) {
  const Value *value = declaration->value;
  if (!value || value->is_redefined || !declaration->type ||
      (value->declaration == declaration && value->kind != VALUE_INPUT))
    return true;
  Place place = place_of_declaration(graph, declaration);
  TypeComparison comparison = {graph, declaration, declared_type(inference, declaration->type, place),
                               fact_of(inference, value)->type};
  return agree(inference, comparison, (Fault){.place = place, .breach = TOLERATED});
}

static bool is_own_input(const Graph *graph, const Value *value) {
  return value && value->kind == VALUE_INPUT && value->graph == graph && graph->role != GRAPH_FUNCTION;
}

void check_spare_declarations(Inference *inference, const Graph *graph) {
  for (size_t i = 0; i < graph->value_infos.count; i++)
    spare_agrees(inference, graph, &graph->value_infos.at[i]);
  for (size_t i = 0; i < graph->outputs.count; i++) {
    const Declaration *output = &graph->outputs.at[i];
    if (spare_agrees(inference, graph, output) || !is_own_input(graph, output->value))
      continue;
    // onnx.checker believes the output, which may lead it to reject the model.
    reference_pass(inference);
    if (graph->parent)
      *fact_of(inference, output->value) = inference->unknown;
  }
}

void believe_outputs(Inference *inference, const Graph *graph) {
  for (size_t i = 0; i < graph->outputs.count; i++) {
    const Declaration *output = &graph->outputs.at[i];
    if (is_own_input(graph, output->value) && output->type && !output->value->has_default)
      fact_of(inference, output->value)->type =
          declared_type(inference, output->type, place_of_declaration(graph, output));
  }
}
