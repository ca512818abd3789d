#include "lint/interface.h"

#include <inttypes.h>

#include "base/map.h"
#include "ir/declaration_text.h"
#include "ir/place.h"

// One model's inputs or outputs.
typedef struct {
  const Declaration *at;
  size_t count;
  Map by_name;
} Ports;

typedef struct {
  Findings *findings;
  Arena *scratch;
  const Model *old_model, *model;
  SizeComparison *sizes; // or NULL
  bool is_input, has_same_inputs;
  const char *noun;
  Ports old, now;
} PortComparison;

static Ports index_ports(Arena *scratch, const Graph *graph, bool is_input) {
  Declaration *at = is_input ? graph->inputs.at : graph->outputs.at;
  Ports ports = {at, is_input ? graph->inputs.count : graph->outputs.count, map_new(scratch)};
  for (size_t i = 0; i < ports.count; i++) {
    void **slot = map_slot(&ports.by_name, at[i].name->bytes, at[i].name->length);
    if (slot && !*slot)
      *slot = &at[i];
  }
  return ports;
}

static const Declaration *namesake(const Ports *ports, const Declaration *port) {
  return map_get(&ports->by_name, port->name->bytes, port->name->length);
}

static bool has_default(const Declaration *input) {
  return input->value && input->value->has_default;
}

static bool is_required(const Declaration *input) {
  return !has_default(input) && !(input->type && input->type->kind == KIND_OPTIONAL);
}

// What a declaration leaves out agrees with anything.
static bool types_differ(const DeclaredType *a, const DeclaredType *b) {
  for (; a && b && a->kind != KIND_NONE && b->kind != KIND_NONE; a = a->inner, b = b->inner)
    if (a->kind != b->kind || (a->element && b->element && a->element != b->element))
      return true;
  return false;
}

// How the new shape rules out one that the old shape allowed; NULL if it does not.
static const char *narrowing(const PortComparison *c, const Declaration *port, const DeclaredType *now) {
  Arena *arena = c->scratch;
  const DeclaredType *old = declared_innermost(port->type);
  Shape was = c->sizes ? comparison_shape(c->sizes, port->value, true) : shape_unknown();
  if (!old || !now || !now->has_shape)
    return NULL;
  if (!old->has_shape)
    return c->is_input ? arena_format(arena, "took any rank, and now needs rank %zu", now->dims.count) : NULL;
  if (old->dims.count != now->dims.count && was.rank != (int)now->dims.count)
    return arena_format(arena, "had rank %zu, and now has rank %zu", old->dims.count, now->dims.count);
  for (size_t axis = 0; axis < now->dims.count && axis < old->dims.count; axis++) {
    const DeclaredDim *before = &old->dims.at[axis], *after = &now->dims.at[axis];
    if (declared_dim_is_fixed(after) && c->sizes &&
        comparison_is_always(c->sizes, shape_dim(was, (int)axis), after->size))
      continue;
    if (declared_dim_is_fixed(after) && !declared_dim_is_fixed(before))
      return arena_format(arena, "had a dynamic dimension %zu, which is now fixed at %" PRId64, axis,
                          after->size);
    if (declared_dim_is_fixed(after) && after->size != before->size)
      return arena_format(arena, "had size %" PRId64 " in dimension %zu, and now has %" PRId64, before->size,
                          axis, after->size);
  }
  return NULL;
}

static void compare_inferred(const PortComparison *c, const Declaration *old, const Declaration *now) {
  Shape was = comparison_shape(c->sizes, old->value, true),
        is = comparison_shape(c->sizes, now->value, false);
  if (was.rank == RANK_UNKNOWN || is.rank == RANK_UNKNOWN)
    return;
  Text change = {.heap = c->scratch->heap};
  if (was.rank != is.rank)
    text_format(&change, "had rank %d, and now has rank %d", was.rank, is.rank);
  for (int axis = 0; axis < was.rank && !change.bytes.count && !change.heap->exhausted; axis++) {
    const char *sizes = comparison_difference(c->sizes, was.dims[axis], is.dims[axis]);
    if (!sizes)
      continue;
    text_add(&change, "had size ");
    dim_add_text(&change, c->sizes->solver.algebra, was.dims[axis]);
    text_format(&change, " in dimension %d, and now has ", axis);
    dim_add_text(&change, c->sizes->solver.algebra, is.dims[axis]);
    text_format(&change, "%s%s", *sizes ? ", which differs at " : "", sizes);
  }
  if (change.bytes.count) {
    findings_add(c->findings, RULE_INTERFACE_SHAPE_CHANGED, place_of_declaration(c->model->graph, now),
                 "output '%s' %s", now->name->text, text_string(&change));
    findings_help(c->findings,
                  "the declarations do not show it; export with the old shape, or update the callers");
  }
  text_free(&change);
}

static void compare_types(const PortComparison *c, const Declaration *old, const Declaration *now) {
  Place place = place_of_declaration(c->model->graph, now);
  // An input that has become optional still takes what it took.
  const DeclaredType *type = now->type;
  if (c->is_input && type && old->type && type->kind == KIND_OPTIONAL && old->type->kind != KIND_OPTIONAL)
    type = type->inner;
  if (types_differ(old->type, type)) {
    findings_add(c->findings, RULE_INTERFACE_TYPE_CHANGED, place, "%s '%s' was %s, and is now %s", c->noun,
                 now->name->text, declared_text(c->scratch, old->type), declared_text(c->scratch, now->type));
    findings_help(c->findings, "keep the old type and Cast inside the graph, or update the callers");
    return;
  }
  const char *change = narrowing(c, old, declared_innermost(type));
  if (change) {
    findings_add(c->findings, RULE_INTERFACE_SHAPE_CHANGED, place, "%s '%s' %s", c->noun, now->name->text,
                 change);
    findings_help(c->findings, "it was %s and is now %s; export with the old shape, or update the callers",
                  declared_text(c->scratch, old->type), declared_text(c->scratch, now->type));
  } else if (c->sizes && c->has_same_inputs) {
    compare_inferred(c, old, now);
  }
}

// The port that has taken the place of one that is gone: of the same type, at the same position, and new.
static const Declaration *successor(const PortComparison *c, size_t position) {
  if (position >= c->old.count || position >= c->now.count)
    return NULL;
  const Declaration *old = &c->old.at[position], *now = &c->now.at[position];
  bool are_weights = c->is_input && (has_default(old) || has_default(now));
  bool is_renamed = !namesake(&c->now, old) && !namesake(&c->old, now) && !types_differ(old->type, now->type);
  return is_renamed && !are_weights ? now : NULL;
}

static void report_gone(const PortComparison *c, size_t position) {
  const Declaration *old = &c->old.at[position], *renamed = successor(c, position);
  if (renamed) {
    findings_add(c->findings, RULE_INTERFACE_RENAMED, place_of_declaration(c->model->graph, renamed),
                 "%s '%s' was renamed to '%s'", c->noun, old->name->text, renamed->name->text);
    findings_help(c->findings, "callers use the name: export with the old one, or update them");
  } else {
    findings_add(c->findings, RULE_INTERFACE_REMOVED, place_of_graph(c->model->graph), "%s '%s' was removed",
                 c->noun, old->name->text);
    findings_help(c->findings, "callers that %s it will fail: keep it, or update them",
                  c->is_input ? "feed" : "fetch");
  }
  findings_key(c->findings, "%s %s", c->noun, old->name->text);
  if (renamed)
    compare_types(c, old, renamed);
}

static void report_new_requirements(const PortComparison *c) {
  for (size_t i = 0; i < c->now.count; i++) {
    const Declaration *now = &c->now.at[i], *old = namesake(&c->old, now);
    if (!is_required(now) || successor(c, i))
      continue;
    if (old && (!has_default(old) || types_differ(old->type, now->type)))
      continue;
    findings_add(c->findings, RULE_INTERFACE_NEW_INPUT, place_of_declaration(c->model->graph, now),
                 "input '%s' %s, and callers must now feed it", now->name->text,
                 old ? "has lost its default" : "is new");
    findings_help(c->findings,
                  "give it a default with an initializer of the same name, or update the callers");
  }
}

static void compare_ports(PortComparison *c, bool is_input) {
  c->is_input = is_input;
  c->noun = is_input ? "input" : "output";
  c->old = index_ports(c->scratch, c->old_model->graph, is_input);
  c->now = index_ports(c->scratch, c->model->graph, is_input);
  for (size_t i = 0; i < c->old.count; i++) {
    const Declaration *old = &c->old.at[i];
    // An output may be listed twice, with two types.
    bool has_stayed = i < c->now.count && slice_equals(name_slice(old->name), name_slice(c->now.at[i].name));
    const Declaration *now = has_stayed ? &c->now.at[i] : namesake(&c->now, old);
    if (is_input && input_is_weight(c->old_model, old))
      continue;
    if (now)
      compare_types(c, old, now);
    else
      report_gone(c, i);
  }
  if (is_input)
    report_new_requirements(c);
}

void interface_check(OlderModel old, const Model *model, Analysis *analysis, Findings *findings) {
  if (!model->graph)
    return;
  Arena scratch = {.heap = model->arena->heap};
  SizeComparison sizes;
  PortComparison comparison = {.findings = findings,
                               .scratch = &scratch,
                               .old_model = old.analysis->model,
                               .model = model,
                               .sizes = analysis && comparison_start(&sizes, old, analysis) ? &sizes : NULL};
  size_t before = findings->all.count;
  compare_ports(&comparison, true);
  // What follows from a change to the inputs is no second fault.
  if (findings->all.count == before && comparison.sizes)
    comparison_check_sizes(&sizes, findings);
  comparison.has_same_inputs = findings->all.count == before;
  compare_ports(&comparison, false);
  arena_free(&scratch);
}
