// The IR version, and what depends on it.
#include <inttypes.h>

#include "fix/mending.h"

static bool lists_an_initializer(Mending *mending) {
  static const char topic;
  bool is_new, *lists_one = mending_memo(mending, &topic, NULL, sizeof *lists_one, &is_new);
  for (size_t i = 0; is_new && i < mending->model->values.count; i++)
    *lists_one |= mending->model->values.at[i].has_default;
  return !lists_one || *lists_one;
}

// From IR 4 on, a caller could override an initializer that is listed as an input.
void admit_initializer(Mending *mending, Finding *finding) {
  SAFE_FIX(raising, "raise the IR version to 4");
  SAFE_FIX(listing, "list the initializer among the inputs");
  if (!lists_an_initializer(mending)) {
    if (offer(mending, finding, &raising))
      edit_set_integer(edit_field(mending->edits, "ir_version"), IR_WITH_CONSTANT_INITIALIZERS);
    return;
  }
  const Graph *graph = finding->place.graph;
  const Tensor *tensor = &graph->initializers.at[finding->place.steps[0].index];
  if (!tensor_element(tensor) || !offer(mending, finding, &listing))
    return;
  Edit *input = edit_append(edit_of_graph(mending, graph), "input");
  edit_set_bytes(edit_field(input, "name"), name_slice(tensor->name));
  Edit *type = edit_field(edit_field(input, "type"), "tensor_type"), *shape = edit_field(type, "shape");
  edit_set_integer(edit_field(type, "elem_type"), tensor->data_type);
  for (size_t axis = 0; axis < tensor->rank; axis++)
    edit_set_integer(edit_field(edit_append(shape, "dim"), "dim_value"), tensor->dims[axis]);
}

static void note_need(Feature *newest, int64_t ir_version, const char *what, Place place) {
  if (ir_version > newest->ir_version)
    *newest = (Feature){ir_version, what, place};
}

// Metadata that an older reader does not know is passed over, so it needs nothing.
static Feature newest_need(const Mending *mending) {
  const Model *model = mending->model;
  Feature newest = model->newest_feature;
  for (size_t i = 0; i < model->values.count; i++) {
    const Value *value = &model->values.at[i];
    if (value->kind == VALUE_INITIALIZER)
      note_need(&newest, IR_WITH_CONSTANT_INITIALIZERS, "an initializer that is no input",
                place_of_value(value));
    for (const Type *type = value_type(mending->analysis->table, value); type; type = type->inner) {
      const ElementInfo *element = element_info(type->element);
      note_need(&newest, element->since_ir, element->name, place_of_value(value));
      if (type->kind == KIND_OPTIONAL || type->kind == KIND_SPARSE_TENSOR)
        note_need(&newest, IR_WITH_FUNCTIONS,
                  type->kind == KIND_OPTIONAL ? "an optional type" : "a sparse type", place_of_value(value));
    }
  }
  return newest;
}

static const OpsetImport *later_opset(const Model *model, const Target *target) {
  for (size_t i = 0; i < model->opsets.count; i++) {
    const OpsetRange *range = target_opsets(target, name_slice(model->opsets.at[i].domain));
    if (domain_is_default(model->opsets.at[i].domain) && range && model->opsets.at[i].version > range->newest)
      return &model->opsets.at[i];
  }
  return NULL;
}

// To what the oldest of the targets reads, since the model must suit them all.
void lower_ir_version(Mending *mending, Finding *finding) {
  // What a version that is not known has added cannot be looked for.
  static const onnxcheck_fix fixes[] = {{"lower the IR version to what the target reads", true},
                                        {"lower the IR version to what the target reads", false}};
  const Model *model = mending->model;
  const Target *oldest = NULL;
  for (size_t i = 0; i < mending->targets->chosen.count; i++) {
    const Target *target = mending->targets->chosen.at[i];
    oldest = target->newest_ir && (!oldest || target->newest_ir < oldest->newest_ir) ? target : oldest;
  }
  if (!oldest || !mending->analysis || oldest->newest_ir >= model->ir_version ||
      oldest->newest_ir < IR_WITH_OPSETS)
    return;
  Feature need = newest_need(mending);
  const OpsetImport *import = later_opset(model, oldest);
  if (need.ir_version > oldest->newest_ir)
    finding->help =
        arena_format(model->arena, "the version cannot be lowered: %s, at %s, needs IR version %" PRId64,
                     need.what, place_path(model->arena, need.place), need.ir_version);
  else if (import)
    finding->help = arena_format(model->arena,
                                 "the version can be lowered once the model is converted from opset %" PRId64
                                 ", which needs a later one",
                                 import->version);
  else if (offer(mending, finding, &fixes[model->ir_version > schemas_newest_ir()]))
    edit_set_integer(edit_field(mending->edits, "ir_version"), oldest->newest_ir);
}
