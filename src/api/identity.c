#include "api/identity.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "base/sha1.h"
#include "schema/schema.h"

static void add_slice(Sha1 *sha, Slice word) {
  sha1_add(sha, word.data, word.length);
  sha1_add(sha, "", 1);
}

static void add_word(Sha1 *sha, const char *word) {
  add_slice(sha, slice_of(word));
}

static void add_number(Sha1 *sha, size_t number) {
  char digits[24];
  (void)snprintf(digits, sizeof digits, "%zu", number);
  add_word(sha, digits);
}

// "Conv_12", "node_Conv_12", "n12": a counter that runs through the graph, and shifts when a node is added.
static bool is_named_by_position(const Node *node) {
  Slice stem = slice_of(node->name->text);
  if (!stem.length || !isdigit((unsigned char)stem.data[stem.length - 1]))
    return false;
  while (stem.length &&
         (isdigit((unsigned char)stem.data[stem.length - 1]) || stem.data[stem.length - 1] == '_'))
    stem.length--;
  if (!stem.length || slice_is(stem, "n") || slice_is(stem, "node") || slice_starts_with(stem, "node_"))
    return true;
  return stem.length == node->op_type->length &&
         strncasecmp(stem.data, node->op_type->bytes, stem.length) == 0;
}

static void add_node(Sha1 *sha, const Node *node) {
  enum { OUTPUTS_TRIED = 4 }; // an LSTM may leave out its first two
  Slice name = is_named_by_position(node) ? slice_of("") : slice_of(node->name->text);
  for (size_t i = 0; i < node->output_count && i < OUTPUTS_TRIED && !name.length; i++)
    name = slice_of(node_outputs(node)[i].name->text);
  add_word(sha, node->op_type->text);
  add_slice(sha, name);
}

// Exporters number the names of subgraphs too, so a graph goes by what holds it.
static void add_graph(Sha1 *sha, const Graph *graph) {
  if (graph->role == GRAPH_SUBGRAPH) {
    add_graph(sha, graph->parent->graph);
    add_node(sha, graph->parent);
  } else if (graph->function) {
    add_word(sha, graph->function->domain->text);
    add_word(sha, graph->function->name->text);
    add_word(sha, graph->function->overload->text);
  } else if (graph->role != GRAPH_MAIN) {
    add_word(sha, graph->role == GRAPH_TRAINING_ALGORITHM ? "algorithm" : "initialization");
  }
  if (graph->attribute) {
    add_word(sha, graph->attribute->name->text);
    add_number(sha, graph->position);
  }
}

#define NAME_AT(list, index, member) ((index) < (list).count ? (list).at[index].member : NULL)

const Name *value_name_at(Place place) {
  const Graph *graph = place.graph;
  if (!graph || place.node)
    return NULL;
  Slice field = slice_if(place.steps[0].field);
  size_t index = (size_t)place.steps[0].index;
  if (slice_is(field, "input"))
    return NAME_AT(graph->inputs, index, name);
  if (slice_is(field, "output"))
    return NAME_AT(graph->outputs, index, name);
  if (slice_is(field, "value_info"))
    return NAME_AT(graph->value_infos, index, name);
  if (slice_is(field, "initializer"))
    return NAME_AT(graph->initializers, index, name);
  const Tensor *values =
      slice_is(field, "sparse_initializer") ? NAME_AT(graph->sparse_initializers, index, values) : NULL;
  return values ? values->name : NULL;
}

// The name of what the place's first step leads to, or NULL.
static const Name *first_item_name(const Model *model, Place place) {
  Slice field = slice_of(place.steps[0].field);
  size_t index = (size_t)place.steps[0].index;
  if (place.node)
    return slice_is(field, "attribute") && index < place.node->attribute_count
               ? place.node->attributes[index].name
               : NULL;
  if (slice_is(field, "opset_import"))
    return NAME_AT(*(place.graph ? graph_opsets(model, place.graph) : &model->opsets), index, domain);
  return value_name_at(place);
}

// Identities have always taken a name in its printable form, up to any apostrophe.
static void add_subject_name(Sha1 *sha, const Model *model, const Finding *finding) {
  Place place = finding->place;
  const char *name = finding->subject.name;
  if (!name && place.graph && place.steps[0].field && strcmp(place.steps[0].field, "attribute_proto") == 0)
    name = place.graph->function->defaults.at[place.steps[0].index].name->text;
  Text printable = {.heap = model->arena->heap};
  text_add_printable(&printable, slice_of(name ? name : ""));
  Slice word = {text_string(&printable), strcspn(text_string(&printable), "'")};
  if (!place.node || (place.node->schema && schema_attribute(place.node->schema, word)))
    add_slice(sha, word);
  text_free(&printable);
}

static void add_thing_at_fault(Sha1 *sha, const Model *model, const Finding *finding) {
  Place place = finding->place;
  const Name *item = place.steps[0].field ? first_item_name(model, place) : NULL;
  for (size_t i = 0; i < PLACE_STEPS && place.steps[i].field; i++) {
    add_word(sha, place.steps[i].field);
    // The position of an operand or a dimension is part of its meaning.
    if (place.steps[i].index != PLACE_NO_INDEX && (i > 0 || (place.node && !item)))
      add_number(sha, (size_t)place.steps[i].index);
  }
  if (item)
    add_word(sha, item->text);
  else
    add_subject_name(sha, model, finding);
}

static void add_occasion(Sha1 *sha, const Model *model, const Finding *finding) {
  const Graph *graph = finding->subject.key ? finding->subject.scope : finding->place.graph;
  if (graph)
    add_graph(sha, graph);
  if (finding->subject.key) {
    add_word(sha, finding->subject.key);
    return;
  }
  if (finding->place.node)
    add_node(sha, finding->place.node);
  add_thing_at_fault(sha, model, finding);
}

static Identity digest(Sha1 sha) {
  char hex[SHA1_HEX_DIGITS + 1];
  sha1_finish(&sha, hex);
  Identity identity = {0};
  memcpy(identity.hex, hex, IDENTITY_DIGITS);
  return identity;
}

Identity identity_of(const Model *model, const Finding *finding, Map *taken) {
  Sha1 sha = sha1_start();
  add_word(&sha, rule_get(finding->judgement.rule)->name);
  add_occasion(&sha, model, finding);

  // Findings that nothing else tells apart are numbered in model order.
  Identity identity = digest(sha);
  void **slot = map_slot(taken, identity.hex, IDENTITY_DIGITS);
  if (slot && !*slot)
    *slot = ARENA_NEW(taken->keys.arena, size_t, 1);
  size_t *earlier = slot ? *slot : NULL;
  if (!earlier || (*earlier)++ == 0)
    return identity;
  add_number(&sha, *earlier);
  return digest(sha);
}
