#include "fix/mending.h"

bool offer(Mending *mending, Finding *finding, const onnxcheck_fix *fix) {
  finding->fix = fix;
  return mending->edits && (fix->is_safe || mending->allows_unsafe) &&
         VECTOR_PUSH(mending->model->arena, mending->applied, finding);
}

void *mending_memo(Mending *mending, const void *topic, const void *scope, size_t size, bool *is_new) {
  if (!mending->memos.keys.arena)
    mending->memos = map_new(mending->model->arena);
  const void *key[] = {topic, scope};
  void **slot = map_slot(&mending->memos, (const void *)key, sizeof key);
  *is_new = slot && !*slot && (*slot = arena_array(mending->model->arena, 1, size));
  return slot ? *slot : NULL;
}

bool is_first_time(Mending *mending, const void *topic, const void *scope) {
  bool is_new;
  return mending_memo(mending, topic, scope, 1, &is_new) && is_new;
}

Analysis *analysis_without_declarations(Mending *mending) {
  if (mending->analysis && !mending->without_declarations) {
    InferSettings settings = mending->analysis->settings;
    settings.distrusts_declarations = settings.is_probe = true;
    mending->without_declarations = analysis_with(mending->analysis, settings);
  }
  return mending->without_declarations;
}

// Returns the last number that was tried after the name, which `new_names` has for each stem and each name
// that was made. NULL when memory runs out.
static size_t *claim_name(Mending *mending, Slice name, bool *is_free) {
  void **slot = map_slot(&mending->new_names, name.data, name.length);
  *is_free = slot && !*slot && !names_find(&mending->model->names, name);
  if (slot && !*slot)
    *slot = ARENA_NEW(mending->model->arena, size_t, 1);
  return slot ? *slot : NULL;
}

Slice new_name(Mending *mending, Slice stem) {
  Arena *arena = mending->model->arena;
  if (!mending->new_names.keys.arena)
    mending->new_names = map_new(arena);
  bool is_free;
  size_t *number = claim_name(mending, stem, &is_free);
  Slice name = stem;
  for (Text text = {.heap = arena->heap}; number && !is_free;) {
    text_add_slice(&text, stem);
    text_format(&text, "_%zu", ++*number);
    name.length = text.bytes.count;
    name.data = text_finish(&text, arena);
    if (arena->heap->exhausted || !claim_name(mending, name, &is_free))
      return stem;
  }
  return name;
}

Edit *edit_of_graph(const Mending *mending, const Graph *graph) {
  if (!graph || !mending->edits)
    return mending->edits;
  Edit *attribute = NULL;
  switch (graph->role) {
  case GRAPH_MAIN:
    return edit_field(mending->edits, "graph");
  case GRAPH_FUNCTION:
    return edit_item(mending->edits, "functions", graph->position);
  case GRAPH_TRAINING_INITIALIZATION:
  case GRAPH_TRAINING_ALGORITHM:
    return edit_field(edit_item(mending->edits, "training_info", graph->position),
                      graph->role == GRAPH_TRAINING_ALGORITHM ? "algorithm" : "initialization");
  case GRAPH_SUBGRAPH:
    attribute = edit_of_place(mending, place_of_attribute(graph->parent, graph->attribute));
    break;
  case GRAPH_FUNCTION_DEFAULT:
    attribute = edit_item(edit_of_graph(mending, graph->function->body), "attribute_proto",
                          (size_t)(graph->attribute - graph->function->defaults.at));
    break;
  }
  return graph->attribute->type == ATTRIBUTE_GRAPHS ? edit_item(attribute, "graphs", graph->position)
                                                    : edit_field(attribute, "g");
}

Edit *edit_of_place(const Mending *mending, Place place) {
  Edit *edit = edit_of_graph(mending, place.graph);
  if (place.node)
    edit = edit_item(edit, "node", (size_t)(place.node - place.graph->nodes.at));
  for (const PlaceStep *step = place.steps; step < place.steps + PLACE_STEPS && step->field; step++)
    edit = step->index == PLACE_NO_INDEX ? edit_field(edit, step->field)
                                         : edit_item(edit, step->field, (size_t)step->index);
  return edit;
}

bool place_is_in(Place place, const char *field) {
  return !place.node && place.steps[0].field && strcmp(place.steps[0].field, field) == 0;
}
