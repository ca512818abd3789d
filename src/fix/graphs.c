// The order, names, inputs, outputs and notes of graphs.
#include "fix/mending.h"

// Which of two definitions a node reads depends on where it stands.
static bool has_redefinition(Mending *mending, const Graph *graph) {
  static const char topic;
  bool is_new, *has_one = mending_memo(mending, &topic, graph, sizeof *has_one, &is_new);
  for (size_t i = 0; is_new && i < graph->values.count; i++)
    *has_one |= graph->values.at[i].is_redefined;
  return !has_one || *has_one;
}

void sort_nodes(Mending *mending, Finding *finding) {
  SAFE_FIX(sorting, "sort the nodes");
  const Graph *graph = finding->place.graph;
  if (!has_redefinition(mending, graph) && offer(mending, finding, &sorting))
    edit_reorder(edit_of_graph(mending, graph), "node", graph->order, graph->nodes.count);
}

static void set_name(Mending *mending, Place place, Slice stem) {
  edit_set_bytes(edit_of_place(mending, place_field(place, "name")), new_name(mending, stem));
}

void give_missing_name(Mending *mending, Finding *finding) {
  SAFE_FIX(naming, "name the graph");
  SAFE_FIX(removing, "remove the entry that has no name");
  Place place = finding->place;
  const Graph *graph = place.graph;
  if (place_is_in(place, "value_info") || place_is_in(place, "initializer")) {
    if (offer(mending, finding, &removing))
      edit_delete(edit_of_place(mending, place));
  } else if (graph && graph->role != GRAPH_FUNCTION && !place.node && !place.steps[0].field &&
             offer(mending, finding, &naming)) {
    set_name(mending, place,
             graph->attribute && graph->attribute->name->length ? name_slice(graph->attribute->name)
                                                                : slice_of("main_graph"));
  }
}

void rename_graph(Mending *mending, Finding *finding) {
  SAFE_FIX(renaming, "give the graph a name of its own");
  if (offer(mending, finding, &renaming))
    set_name(mending, finding->place, name_slice(finding->place.graph->name));
}

void rename_node(Mending *mending, Finding *finding) {
  SAFE_FIX(renaming, "give the node a name of its own");
  if (offer(mending, finding, &renaming))
    set_name(mending, finding->place, name_slice(finding->place.node->name));
}

// The outputs of a subgraph or function are taken by position, so their names are free.
void copy_output(Mending *mending, Finding *finding) {
  SAFE_FIX(copying, "copy the value with an Identity node");
  Place place = finding->place;
  if (!offer(mending, finding, &copying))
    return;
  Slice original = name_slice(place_declaration(place)->name), copy = new_name(mending, original);
  Edit *node = edit_append(edit_of_graph(mending, place.graph), "node");
  edit_set_bytes(edit_append(node, "input"), original);
  edit_set_bytes(edit_append(node, "output"), copy);
  edit_set_bytes(edit_field(node, "op_type"), slice_of("Identity"));
  edit_set_bytes(
      edit_of_place(mending, place.graph->role == GRAPH_FUNCTION ? place : place_field(place, "name")), copy);
}

void remove_weight_input(Mending *mending, Finding *finding) {
  UNSAFE_FIX(removing, "take the weight out of the inputs");
  if (offer(mending, finding, &removing))
    edit_delete(edit_of_place(mending, finding->place));
}

// A place has too few steps for the notes of a sparse tensor in an attribute.
void strip_metadata(Mending *mending, Finding *finding) {
  UNSAFE_FIX(stripping, "remove the doc string or metadata entry");
  const char *field = "";
  for (size_t i = 0; i < PLACE_STEPS && finding->place.steps[i].field; i++)
    field = finding->place.steps[i].field;
  if ((strcmp(field, "doc_string") == 0 || strcmp(field, "metadata_props") == 0) &&
      offer(mending, finding, &stripping))
    edit_delete(edit_of_place(mending, finding->place));
}
