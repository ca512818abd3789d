// Writing what inference knows into declarations.
#include "fix/mending.h"

static const char *const kind_fields[] = {
    [KIND_TENSOR] = "tensor_type",     [KIND_SPARSE_TENSOR] = "sparse_tensor_type",
    [KIND_SEQUENCE] = "sequence_type", [KIND_MAP] = "map_type",
    [KIND_OPTIONAL] = "optional_type", [KIND_OPAQUE] = "opaque_type"};

static Edit *edit_of_inner(Edit *holder, TypeKind kind) {
  return edit_field(holder, kind == KIND_MAP ? "value_type" : "elem_type");
}

Inferred inferred_of(const Analysis *analysis, const Value *value) {
  if (!analysis || !value || value->is_redefined || value->graph->function)
    return (Inferred){0};
  const Fact *fact = &analysis->table->facts[value->index];
  return (Inferred){analysis->table, fact->type, fact->assumptions};
}

Shape inferred_shape(Inferred inferred) {
  return type_shape(type_innermost(inferred.type));
}

Edit *edit_of_tensor_type(const Mending *mending, const Graph *graph, const Declaration *declaration) {
  Edit *edit = edit_field(edit_of_place(mending, place_of_declaration(graph, declaration)), "type");
  const DeclaredType *type = declaration->type;
  for (; !kind_is_tensor(type->kind); type = type->inner)
    edit = edit_of_inner(edit_field(edit, kind_fields[type->kind]), type->kind);
  return edit_field(edit, kind_fields[type->kind]);
}

Edit *edit_of_dim(const Mending *mending, const Graph *graph, const Declaration *declaration, size_t axis) {
  return edit_item(edit_field(edit_of_tensor_type(mending, graph, declaration), "shape"), "dim", axis);
}

typedef struct {
  const Requirements *requirements;
  bool has_made_up_name, has_formula_as_name;
} VariableSearch;

static void note_variable(void *context, size_t variable) {
  VariableSearch *search = context;
  const Variable *own = &search->requirements->variables.at[variable];
  search->has_made_up_name |= !own->has_symbol;
  search->has_formula_as_name |= dim_is_known(own->label);
}

static bool can_be_spelt(const ValueTable *table, Dim size) {
  VariableSearch search = {.requirements = &table->requirements};
  if (dim_origin(table->types.algebra, size) != ORIGIN_INPUT)
    return false;
  dim_visit_variables(table->types.algebra, size, note_variable, &search);
  // Inside a longer formula, a symbol such as `past + 1` would be read back as arithmetic.
  bool is_lone = dim_as_variable(table->types.algebra, size) != NO_VARIABLE;
  return !search.has_made_up_name && (is_lone || !search.has_formula_as_name);
}

void write_dim(Edit *dim, Inferred inferred, int axis) {
  if (!dim)
    return;
  Dim size = inferred.assumptions ? dim_unknown() : shape_dim(inferred_shape(inferred), axis);
  Text text = {.heap = dim->all->keys.arena->heap};
  if (size.kind == DIM_EXPRESSION && can_be_spelt(inferred.table, size))
    dim_add_text(&text, inferred.table->types.algebra, size);
  if (dim_is_number(size)) {
    edit_set_integer(edit_field(dim, "dim_value"), size.number);
  } else if (text.bytes.count && text.bytes.count <= LIMIT_SYMBOL_BYTES) {
    edit_set_bytes(edit_field(dim, "dim_param"), text_slice(&text));
  } else {
    edit_delete(edit_field(dim, "dim_value"));
    edit_delete(edit_field(dim, "dim_param"));
  }
  text_free(&text);
}

void write_shape(Edit *tensor_type, const DeclaredType *declared, Inferred inferred) {
  Edit *shape = edit_field(tensor_type, "shape");
  for (size_t axis = 0; declared && axis < declared->dims.count; axis++)
    edit_delete(edit_item(shape, "dim", axis));
  for (int axis = 0; axis < inferred_shape(inferred).rank; axis++)
    write_dim(edit_append(shape, "dim"), inferred, axis);
}

void write_type(Edit *type, const DeclaredType *declared, Inferred inferred) {
  for (const Type *level = inferred.type; level; level = level->inner) {
    Edit *holder = edit_field(type, kind_fields[level->kind]);
    declared = declared && declared->kind == level->kind ? declared : NULL;
    if (level->element && (!declared || declared->element != level->element))
      edit_set_integer(edit_field(holder, level->kind == KIND_MAP ? "key_type" : "elem_type"),
                       level->element);
    if (level->rank != RANK_UNKNOWN && !(declared && declared->has_shape))
      write_shape(holder, NULL, inferred);
    type = level->inner ? edit_of_inner(holder, level->kind) : NULL;
    declared = declared ? declared->inner : NULL;
  }
}

void visit_declarations(const Model *model,
                        void (*visit)(void *context, const Graph *graph, const Declaration *declaration),
                        void *context) {
  for (size_t g = 0; g < model->graphs.count; g++) {
    const Graph *graph = model->graphs.at[g];
    if (graph->function)
      continue;
    for (size_t i = 0; i < graph->inputs.count; i++)
      visit(context, graph, &graph->inputs.at[i]);
    for (size_t i = 0; i < graph->outputs.count; i++)
      visit(context, graph, &graph->outputs.at[i]);
    for (size_t i = 0; i < graph->value_infos.count; i++)
      visit(context, graph, &graph->value_infos.at[i]);
  }
}
