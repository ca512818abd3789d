// Freeing a batch size that Reshape nodes have kept from a trace. Inference runs once with each such target
// changed as it comes to it, since one pin hides those after it.
#include "fix/mending.h"

#include "infer/inference.h"

typedef struct {
  const Node *node;
  Dims target;
} Retargeting;

typedef struct {
  Arena *arena;
  size_t variable;
  int64_t traced;        // the size that it is pinned to
  Map changes;           // from a node to its Retargeting
  const Analysis *proof; // with those changes; NULL unless the batch is free there
} Freeing;

// The axis that holds the batch on both sides, because all before it is the same; or -1.
static int batch_axis(Op *op, const Freeing *freeing, Dims target) {
  Shape data = op_shape(op, 0);
  for (int axis = 0; axis < data.rank && (size_t)axis < target.count; axis++) {
    if (dim_as_variable(op_algebra(op), data.dims[axis]) == freeing->variable)
      return dim_is(target.at[axis], freeing->traced) ? axis : -1;
    if (!dim_same(data.dims[axis], target.at[axis]) && !dim_is(target.at[axis], 0))
      break;
  }
  return -1;
}

// As a constant, in which a 0 copies a size and one -1 is worked out. False if that cannot say it.
static bool restate_target(Op *op, Dims target, int batch, Contents *constant) {
  bool has_wildcard = dims_have(target, -1);
  for (size_t i = 0; i < target.count; i++) {
    Dim size = target.at[i];
    bool is_copied =
        i == (size_t)batch || (!dim_is_number(size) && dim_same(size, op_dim(op, 0, (int64_t)i)));
    bool is_open = !is_copied && !dim_is_number(size);
    if (is_open && (has_wildcard || dim_origin(op_algebra(op), size) != ORIGIN_INPUT))
      return false;
    has_wildcard |= is_open;
    constant->elements[i].integer = is_copied ? dim_of(0) : is_open ? dim_of(-1) : size;
  }
  return true;
}

static void retarget(Op *op, Freeing *freeing) {
  Dims target = op->node->input_count == 2 && !op->node->graph->function ? op_integers(op, 1) : (Dims){0};
  bool is_rewritable =
      !op->assumptions && target.count <= LIMIT_RANK && !(op_int(op, "allowzero") && dims_have(target, 0));
  int axis = is_rewritable ? batch_axis(op, freeing, target) : -1;
  Contents *constant = axis < 0 ? NULL : contents_new(freeing->arena, target.count, false);
  if (!constant || !restate_target(op, target, axis, constant))
    return;
  Fact *fact =
      arena_copy(freeing->arena, &(Fact){.type = op_type(op, 1), .contents = constant}, 1, sizeof *fact);
  void **slot = map_slot(&freeing->changes, (const void *)&op->node, sizeof(const Node *));
  if (!fact || !slot)
    return;
  op->inputs[1] = fact;
  op->attributes.count = 0; // allowzero
  target.at = &constant->elements[0].integer;
  *slot = arena_copy(freeing->arena, &(Retargeting){op->node, target}, 1, sizeof(Retargeting));
}

static void reshape_freely(Op *op) {
  const InferSettings *settings = op->inference->settings;
  if (!op_is_reference(op))
    retarget(op, settings->context);
  settings->find_rules(op->schema).shapes(op);
}

static bool is_batch(const Variable *variable) {
  return variable->places->axis == 0 || (variable->has_symbol && strstr(variable->spelling.data, "batch"));
}

static bool is_pinned(Solution *solution, size_t variable) {
  Constraints pins = find_pins(solution);
  for (size_t i = 0; i < pins.count; i++)
    if (variables_have(pins.at[i].variables, (uint32_t)variable))
      return true;
  return false;
}

static void try_freeing(Mending *mending, Freeing *freeing) {
  const Schemas *schemas = mending->schemas;
  InferSettings settings = mending->without_declarations->settings;
  settings.context = freeing;
  settings.rules = ARENA_NEW(freeing->arena, OperatorRules, schemas_count(schemas));
  if (!settings.rules)
    return;
  Slice domain = slice_of(""), name = slice_of("Reshape");
  for (const Schema *schema = schemas_next(schemas, domain, name, 0); schema;
       schema = schemas_next(schemas, domain, name, schema->since)) {
    settings.rules[schema->id] = settings.find_rules(schema);
    if (schema->origin == SCHEMA_STANDARD)
      settings.rules[schema->id].shapes = reshape_freely;
  }
  Analysis *proof = analysis_with(mending->without_declarations, settings);
  if (proof && proof->solution.answer == ANSWER_FOUND && !proof->solution.gap.kind && !proof->error &&
      !is_pinned(&proof->solution, freeing->variable))
    freeing->proof = proof;
}

static void find_freeing(Mending *mending, Freeing *freeing) {
  const Analysis *pinned = analysis_without_declarations(mending);
  for (size_t i = 0; pinned && pinned->solution.point && i < pinned->solution.solver.count; i++) {
    Dim size = pinned->solution.usual.values[i];
    if (!dim_is_number(size) || !is_batch(&pinned->table->requirements.variables.at[i]))
      continue;
    Arena *arena = mending->model->arena;
    *freeing = (Freeing){arena, i, size.number, map_new(arena), NULL};
    try_freeing(mending, freeing);
    return;
  }
}

// The old target may have other readers. If it has none, it is unused from now on.
static void write_target(Mending *mending, const Retargeting *change) {
  const Node *node = change->node;
  Slice name = new_name(mending, name_slice(node_inputs(node)[1].name));
  Edit *tensor = edit_append(edit_of_graph(mending, node->graph), "initializer");
  edit_set_integer(edit_append(tensor, "dims"), (int64_t)change->target.count);
  edit_set_integer(edit_field(tensor, "data_type"), ELEMENT_INT64);
  edit_set_bytes(edit_field(tensor, "name"), name);
  unsigned char bytes[LIMIT_RANK * sizeof(int64_t)];
  for (size_t i = 0; i < change->target.count * sizeof(int64_t); i++)
    bytes[i] = (unsigned char)((uint64_t)change->target.at[i / 8].number >> i % 8 * 8);
  edit_set_bytes(edit_field(tensor, "raw_data"),
                 (Slice){(const char *)bytes, change->target.count * sizeof(int64_t)});
  edit_set_bytes(edit_of_place(mending, place_of_input(node, 1)), name);
  if (node_attribute(node, "allowzero"))
    edit_delete(edit_of_place(mending, place_of_attribute(node, node_attribute(node, "allowzero"))));
}

void free_batch(Mending *mending, Finding *finding) {
  UNSAFE_FIX(fix, "take the batch size out of the targets of Reshape");
  bool is_new;
  Freeing *freeing = name_is(finding->place.node->op_type, "Reshape")
                         ? mending_memo(mending, &fix, NULL, sizeof *freeing, &is_new)
                         : NULL;
  if (freeing && is_new)
    find_freeing(mending, freeing);
  if (!freeing || !freeing->proof ||
      !map_get(&freeing->changes, (const void *)&finding->place.node, sizeof(const Node *)) ||
      !offer(mending, finding, &fix) || !is_first_time(mending, freeing, NULL))
    return;
  for (size_t i = 0; i < freeing->changes.values.count; i++)
    if (freeing->changes.values.at[i])
      write_target(mending, freeing->changes.values.at[i]);
  follow_sizes(mending, mending->without_declarations, freeing->proof);
}
