// Declarations that are missing, wrong or left over.
#include "fix/mending.h"

SAFE_FIX(dropping, "remove the declaration");

static bool is_interface(Place place) {
  return place.graph->role == GRAPH_MAIN && !place_is_in(place, "value_info");
}

// A subgraph's inputs and outputs need no type.
static void drop(Mending *mending, Place place, bool keeps_type) {
  const Declaration *declaration = place_declaration(place);
  if (place_is_in(place, "value_info"))
    edit_delete(edit_of_place(mending, place));
  else if (keeps_type && declared_innermost(declaration->type))
    edit_delete(edit_field(edit_of_tensor_type(mending, place.graph, declaration), "shape"));
  else
    edit_delete(edit_of_place(mending, place_field(place, "type")));
}

// The type that value_info gives the output, if that has a shape and the output's element type.
static const DeclaredType *type_in_value_info(Mending *mending, const Declaration *output) {
  static const char topic;
  const Graph *graph = mending->model->graph;
  bool is_new;
  Map *infos = mending_memo(mending, &topic, NULL, sizeof *infos, &is_new);
  if (is_new)
    *infos = map_new(mending->model->arena);
  for (size_t i = 0; is_new && i < graph->value_infos.count; i++) {
    void **slot = map_slot(infos, &graph->value_infos.at[i].name->id, sizeof(uint32_t));
    if (slot)
      *slot = &graph->value_infos.at[i];
  }
  const Declaration *info = infos ? map_get(infos, &output->name->id, sizeof(uint32_t)) : NULL;
  const DeclaredType *type = info ? info->type : NULL;
  return type && type->has_shape && output->type && type->kind == output->type->kind &&
                 type->element == output->type->element
             ? type
             : NULL;
}

static void copy_shape(Edit *tensor_type, const DeclaredType *original) {
  Edit *shape = edit_field(tensor_type, "shape");
  for (size_t axis = 0; axis < original->dims.count; axis++) {
    Edit *dim = edit_append(shape, "dim");
    if (original->dims.at[axis].symbol)
      edit_set_bytes(edit_field(dim, "dim_param"), name_slice(original->dims.at[axis].symbol));
    else if (original->dims.at[axis].has_size)
      edit_set_integer(edit_field(dim, "dim_value"), original->dims.at[axis].size);
  }
}

// Of an input, only an initializer that no caller can replace tells the type.
void complete_type(Mending *mending, Finding *finding) {
  SAFE_FIX(writing, "write the inferred type and shape");
  Place place = finding->place;
  const Declaration *declaration = place_declaration(place);
  if (!declaration)
    return;
  if (!is_interface(place)) {
    if (offer(mending, finding, &dropping))
      drop(mending, place, false);
    return;
  }
  if (place_is_in(place, "input") && !input_is_weight(mending->model, declaration))
    return;
  Inferred inferred = inferred_of(analysis_without_declarations(mending), declaration->value);
  bool lacks_rank = type_is_tensor(inferred.type) && inferred.type->rank == RANK_UNKNOWN &&
                    !(declaration->type && declaration->type->has_shape);
  const DeclaredType *info = lacks_rank ? type_in_value_info(mending, declaration) : NULL;
  if (info && offer(mending, finding, &writing))
    copy_shape(edit_of_tensor_type(mending, place.graph, declaration), info);
  if (type_is_complete(inferred.type) && !lacks_rank && offer(mending, finding, &writing))
    write_type(edit_of_place(mending, place_field(place, "type")), declaration->type, inferred);
}

static bool type_is_wrong(const DeclaredType *declared, const Type *type) {
  for (; declared && declared->kind && type; declared = declared->inner, type = type->inner)
    if (declared->kind != type->kind ||
        (declared->element && type->element && declared->element != type->element))
      return true;
  return false;
}

static bool rank_is_wrong(const DeclaredType *declared, Shape shape) {
  return declared && declared->has_shape && shape.rank != RANK_UNKNOWN &&
         declared->dims.count != (size_t)shape.rank;
}

static bool size_is_wrong(const DeclaredDim *dim, Dim size) {
  return dim->has_size && dim->size >= 0 && dim_is_number(size) && size.number != dim->size;
}

static bool shape_is_wrong(const DeclaredType *declared, Shape shape) {
  for (size_t axis = 0; declared && axis < declared->dims.count; axis++)
    if (size_is_wrong(&declared->dims.at[axis], shape_dim(shape, (int64_t)axis)))
      return true;
  return rank_is_wrong(declared, shape);
}

// A wrong declaration hides those after it, so all of one kind are mended together.
typedef struct {
  Mending *mending;
  bool is_about_types, is_about_outputs;
  size_t count;
  bool writes;
} Sweep;

static void correct_output(Mending *mending, Place place, Inferred inferred, bool is_about_types) {
  const Declaration *output = place_declaration(place);
  const DeclaredType *tensor = declared_innermost(output->type);
  Shape shape = inferred_shape(inferred);
  if (is_about_types)
    write_type(edit_of_place(mending, place_field(place, "type")), output->type, inferred);
  else if (rank_is_wrong(tensor, shape))
    write_shape(edit_of_tensor_type(mending, place.graph, output), tensor, inferred);
  else
    for (int axis = 0; axis < shape.rank; axis++)
      if (size_is_wrong(&tensor->dims.at[axis], shape.dims[axis]))
        write_dim(edit_of_dim(mending, place.graph, output, (size_t)axis), inferred, axis);
}

static void sweep_one(void *context, const Graph *graph, const Declaration *declaration) {
  Sweep *sweep = context;
  Place place = place_of_declaration(graph, declaration);
  Inferred inferred = inferred_of(sweep->mending->without_declarations, declaration->value);
  bool has_wrong_type = type_is_wrong(declaration->type, inferred.type);
  bool is_wrong = sweep->is_about_types
                      ? has_wrong_type && type_is_complete(inferred.type)
                      : !has_wrong_type &&
                            shape_is_wrong(declared_innermost(declaration->type), inferred_shape(inferred));
  if (!is_wrong || is_interface(place) != sweep->is_about_outputs ||
      (is_interface(place) && place_is_in(place, "input")))
    return;
  sweep->count++;
  if (sweep->writes && sweep->is_about_outputs)
    correct_output(sweep->mending, place, inferred, sweep->is_about_types);
  else if (sweep->writes)
    drop(sweep->mending, place, !sweep->is_about_types);
}

static size_t count_type_faults(const Findings *findings) {
  size_t count = 0;
  for (size_t i = 0; i < findings->all.count; i++)
    count +=
        findings->all.at[i]->rule == RULE_TYPE_MISMATCH || findings->all.at[i]->rule == RULE_TYPE_NOT_ALLOWED;
  return count;
}

// Whether there is anything to sweep. If the nodes disagree without the declarations, it is they that are
// wrong.
static bool offer_sweep(Mending *mending, Finding *finding, const onnxcheck_fix *fix, Sweep kind) {
  bool is_new;
  Sweep *sweep = mending_memo(mending, fix, NULL, sizeof *sweep, &is_new);
  if (is_new) {
    *sweep = kind;
    if (!kind.is_about_types ||
        count_type_faults(mending->without_declarations->findings) <= count_type_faults(mending->findings))
      visit_declarations(mending->model, sweep_one, sweep);
  }
  if (sweep && sweep->count && offer(mending, finding, fix) && !sweep->writes) {
    sweep->writes = true;
    visit_declarations(mending->model, sweep_one, sweep);
  }
  return sweep && sweep->count;
}

// Its graph is NULL if the finding is about no declaration, or about an input of the model.
static Place declaration_at_fault(const Finding *finding) {
  for (const Related *related = finding->related; related; related = related->next)
    if (related->relation == RELATED_DECLARATION && place_declaration(related->place))
      return is_interface(related->place) && place_is_in(related->place, "input") ? (Place){0}
                                                                                  : related->place;
  return (Place){0};
}

void correct_declaration(Mending *mending, Finding *finding) {
  static const onnxcheck_fix fixes[2][2] = {
      {{"remove the wrong shapes that are declared inside the model", true},
       {"correct the output's shape", false}},
      {{"remove the wrong types that are declared inside the model", true},
       {"correct the output's type", false}}};
  Place place = declaration_at_fault(finding);
  bool is_about_types = finding->rule == RULE_DECLARED_TYPE_MISMATCH;
  if (place.graph && place.graph->function) {
    if (offer(mending, finding, &dropping))
      drop(mending, place, !is_about_types);
    return;
  }
  if (!place.graph || !analysis_without_declarations(mending))
    return;
  // An output that is right may have been compared with what follows from a wrong value_info.
  Sweep own = {mending, is_about_types, true, 0, false};
  sweep_one(&own, place.graph, place_declaration(place));
  offer_sweep(mending, finding, &fixes[is_about_types][own.count],
              (Sweep){mending, is_about_types, own.count, 0, false});
}

// Rewrites what stands for another formula of the inputs' sizes: the symbols and the numbers that it can
// never be, or else all such numbers.
static void restate_sizes(Mending *mending, Finding *finding, Place place, const onnxcheck_fix *fix,
                          bool are_symbols) {
  const Declaration *declaration = place_declaration(place);
  const DeclaredType *tensor = declared_innermost(declaration->type);
  Inferred inferred = inferred_of(analysis_without_declarations(mending), declaration->value);
  Shape shape = inferred_shape(inferred);
  bool is_offered = false;
  for (int axis = 0; tensor && tensor->dims.count == (size_t)shape.rank && axis < shape.rank; axis++) {
    const DeclaredDim *dim = &tensor->dims.at[axis];
    Algebra *algebra = inferred.table->types.algebra;
    Dim size = shape.dims[axis];
    bool is_claim = dim->has_size && !dim_is_number(size);
    bool is_refuted = is_claim && dim->size > 0 && dim_always_differs(algebra, dim_of(dim->size), size);
    if (dim_origin(algebra, size) != ORIGIN_INPUT || !(are_symbols ? dim->symbol || is_refuted : is_claim))
      continue;
    if (!is_offered && !offer(mending, finding, fix))
      return;
    is_offered = true;
    write_dim(edit_of_dim(mending, place.graph, declaration, (size_t)axis), inferred, axis);
  }
}

void correct_symbols(Mending *mending, Finding *finding) {
  UNSAFE_FIX(correcting, "correct the output's shape");
  Place place = declaration_at_fault(finding);
  if (place.graph && is_interface(place))
    restate_sizes(mending, finding, place, &correcting, true);
  else if (place.graph && offer(mending, finding, &dropping))
    drop(mending, place, true);
}

void free_declared_size(Mending *mending, Finding *finding) {
  static const onnxcheck_fix fixes[] = {{"declare the size dynamic", true},
                                        {"declare the output's size dynamic", false}};
  if (place_declaration(finding->place) && finding->place.graph->function) {
    if (offer(mending, finding, &dropping))
      drop(mending, finding->place, true);
  } else if (place_declaration(finding->place)) {
    restate_sizes(mending, finding, finding->place, &fixes[is_interface(finding->place)], false);
  }
}

void clear_negative_sizes(Mending *mending, Finding *finding) {
  SAFE_FIX(clearing, "leave the negative size empty");
  const Declaration *declaration = place_declaration(finding->place);
  if (!declaration || !offer(mending, finding, &clearing))
    return;
  const DeclaredType *tensor = declared_innermost(declaration->type);
  for (size_t axis = 0; axis < tensor->dims.count; axis++)
    if (tensor->dims.at[axis].has_size && tensor->dims.at[axis].size < 0)
      write_dim(edit_of_dim(mending, finding->place.graph, declaration, axis), (Inferred){0}, (int)axis);
}

void remove_stale_value_info(Mending *mending, Finding *finding) {
  if (offer(mending, finding, &dropping))
    drop(mending, finding->place, false);
}

// Readers go by the last entry that has a type.
void merge_value_infos(Mending *mending, Finding *finding) {
  SAFE_FIX(merging, "keep one entry for each value");
  const Graph *graph = finding->place.graph;
  if (!offer(mending, finding, &merging) || !is_first_time(mending, &merging, graph))
    return;
  Map kept = map_new(mending->model->arena);
  for (size_t i = 0; i < graph->value_infos.count; i++) {
    Declaration *info = &graph->value_infos.at[i];
    void **slot = map_slot(&kept, &info->name->id, sizeof info->name->id);
    if (!slot)
      return;
    const Declaration *earlier = *slot;
    bool takes_over = !earlier || (info->type && info->type->kind &&
                                   !declared_types_are_identical(earlier->type, info->type));
    if (earlier)
      drop(mending, place_of_declaration(graph, takes_over ? earlier : info), false);
    if (takes_over)
      *slot = info;
  }
}
