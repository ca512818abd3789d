// Nodes are paired from the surest signs to the weakest, and each pair leads on to its neighbours.
#include "diff/match.h"

#include <stdlib.h>

#include "base/limits.h"

typedef struct {
  const Value *of[2];
} ValuePair;

typedef struct {
  uint64_t key;
  const Node *node;
  int side;
} KeyedNode;

typedef struct {
  Matching matching;
  Arena *arena;
  VECTOR(ValuePair) values; // that stand for each other
  size_t followed_back, followed_on;
  bool *is_listed[2]; // by value index
  bool takes_changed; // nodes of one kind may pair up, though their labels differ
  size_t free_count;  // of the older model's nodes
  VECTOR(KeyedNode) neighbours;
} Matcher;

static const NodeOutline *outline_at(const Matcher *matcher, int side, const Node *node) {
  return node_outline(matcher->matching.outlines[side], node);
}

// A Constant has no kind.
static bool is_free(const Matcher *matcher, int side, const Node *node) {
  return node && outline_at(matcher, side, node)->kind && !partner_of(&matcher->matching, side, node);
}

// A value is listed once, so that its readers are not gone through for each of them.
static void pair_values(Matcher *matcher, const Value *old, const Value *new) {
  if (!old || !new || (matcher->is_listed[OLD][old->index] && matcher->is_listed[NEW][new->index]))
    return;
  bool is_first = !matcher->is_listed[OLD][old->index] && !matcher->is_listed[NEW][new->index];
  matcher->is_listed[OLD][old->index] = matcher->is_listed[NEW][new->index] = true;
  if (is_first || (old->use_count <= LIMIT_COMPARED_ITEMS && new->use_count <= LIMIT_COMPARED_ITEMS))
    (void)VECTOR_PUSH(matcher->arena, matcher->values, (ValuePair){{old, new}});
}

void visit_ports(GraphPair graphs, bool are_inputs, Arena *arena,
                 void (*visit)(void *context, const Declaration *old, const Declaration *new),
                 void *context) {
  const Graph *a = graphs.of[OLD], *b = graphs.of[NEW];
  const Declaration *old = are_inputs ? a->inputs.at : a->outputs.at,
                    *new = are_inputs ? b->inputs.at : b->outputs.at;
  size_t old_count = are_inputs ? a->inputs.count : a->outputs.count,
         new_count = are_inputs ? b->inputs.count : b->outputs.count;
  Map names[2] = {map_new(arena), map_new(arena)};
  for (size_t i = 0; a->role == GRAPH_MAIN && i < old_count + new_count; i++) {
    const Declaration *port = i < old_count ? &old[i] : &new[i - old_count];
    void **slot = map_slot(&names[i >= old_count], port->name->bytes, port->name->length);
    if (slot)
      *slot = (void *)port;
  }
  for (size_t i = 0; i < new_count; i++) {
    // An output may be listed twice, with two types.
    bool has_stayed = i < old_count && slice_equals(name_slice(old[i].name), name_slice(new[i].name));
    const Declaration *namesake =
        has_stayed ? &old[i] : map_get(&names[OLD], new[i].name->bytes, new[i].name->length);
    if (namesake || (i < old_count && !map_get(&names[NEW], old[i].name->bytes, old[i].name->length)))
      visit(context, namesake ? namesake : &old[i], &new[i]);
  }
}

static void pair_outputs(void *matcher, const Declaration *old, const Declaration *new) {
  pair_values(matcher, old->value, new->value);
}

static void pair_inputs(void *context, const Declaration *old, const Declaration *new) {
  Matcher *matcher = context;
  matcher->matching.inputs[OLD][old->value->index] = new->value;
  matcher->matching.inputs[NEW][new->value->index] = old->value;
  pair_values(matcher, old->value, new->value);
}

static void pair_graphs(Matcher *matcher, const Graph *old, const Graph *new) {
  GraphPair graphs = {{old, new}};
  (void)VECTOR_PUSH(matcher->arena, matcher->matching.graphs, graphs);
  visit_ports(graphs, true, matcher->arena, pair_inputs, matcher);
  visit_ports(graphs, false, matcher->arena, pair_outputs, matcher);
}

static void pair_nodes(Matcher *matcher, const Node *old, const Node *new) {
  Matching *matching = &matcher->matching;
  matcher->free_count--;
  matching->partners[OLD][node_number(matching->outlines[OLD], old)] = new;
  matching->partners[NEW][node_number(matching->outlines[NEW], new)] = old;
  for (size_t i = 0; i < old->output_count && i < new->output_count; i++)
    pair_values(matcher, node_outputs(old)[i].value, node_outputs(new)[i].value);
  for (size_t i = 0; i < old->input_count && i < new->input_count; i++)
    if (!constant_digest(matching->outlines[OLD], node_inputs(old)[i].value))
      pair_values(matcher, node_inputs(old)[i].value, node_inputs(new)[i].value);
  for (size_t i = 0; i < new->attribute_count &&i < LIMIT_SCHEMA_ITEMS; i++) {
    const Attribute *now = &new->attributes[i],
                    *was = attribute_graph_count(now) ? node_attribute(old, now->name->bytes) : NULL;
    for (size_t j = 0; was && j < attribute_graph_count(was) && j < attribute_graph_count(now); j++)
      pair_graphs(matcher, was->graphs.at[j], now->graphs.at[j]);
  }
}

static int compare_keyed(const void *left, const void *right) {
  const KeyedNode *a = left, *b = right;
  return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->side - b->side;
}

static void follow_back(Matcher *matcher, ValuePair values) {
  const Node *old = value_producer(values.of[OLD]), *new = value_producer(values.of[NEW]);
  if (!is_free(matcher, OLD, old) || !is_free(matcher, NEW, new))
    return;
  const NodeOutline *a = outline_at(matcher, OLD, old), *b = outline_at(matcher, NEW, new);
  if (matcher->takes_changed ? a->kind == b->kind : a->label == b->label)
    pair_nodes(matcher, old, new);
}

// Readers that are the only ones of their sort on both sides.
static void follow_on(Matcher *matcher, ValuePair values, bool goes_by_kind) {
  matcher->neighbours.count = 0;
  for (int side = OLD; side <= NEW; side++) {
    const Outline *outline = matcher->matching.outlines[side];
    const ValueOutline *value = &outline->values[values.of[side]->index];
    for (const Reading *reading = &outline->readings[value->first_reading];
         reading < &outline->readings[value[1].first_reading]; reading++) {
      const NodeOutline *reader = node_outline(outline, reading->node);
      if (is_free(matcher, side, reading->node))
        (void)VECTOR_PUSH(
            matcher->arena, matcher->neighbours,
            (KeyedNode){(goes_by_kind ? reader->kind : reader->label) + reading->input, reading->node, side});
    }
  }
  KeyedNode *all = matcher->neighbours.at;
  size_t count = matcher->neighbours.count;
  if (count > 2)
    qsort(all, count, sizeof *all, compare_keyed);
  for (size_t i = 0; i + 1 < count; i++) {
    bool is_alone = all[i].key == all[i + 1].key && (!i || all[i - 1].key != all[i].key) &&
                    (i + 2 == count || all[i + 2].key != all[i].key);
    if (is_alone && all[i].side != all[i + 1].side && is_free(matcher, OLD, all[i].node) &&
        is_free(matcher, NEW, all[i + 1].node))
      pair_nodes(matcher, all[i].node, all[i + 1].node);
  }
}

// A value has one producer, so the way back is the surer one.
static void follow(Matcher *matcher) {
  while (matcher->followed_on < matcher->values.count && matcher->free_count &&
         !matcher->arena->heap->exhausted) {
    if (matcher->followed_back < matcher->values.count) {
      follow_back(matcher, matcher->values.at[matcher->followed_back++]);
      continue;
    }
    ValuePair values = matcher->values.at[matcher->followed_on++];
    follow_on(matcher, values, false);
    if (matcher->takes_changed)
      follow_on(matcher, values, true);
  }
}

// 0 if the node has no such sign.
typedef uint64_t (*Sign)(const Outline *outline, const Node *node);

// A name such as encoder.3.weight is the author's. One that ends in a number may be an exporter's counter.
static uint64_t by_weight_name(const Outline *outline, const Node *node) {
  for (size_t i = 0; i < node->input_count; i++) {
    const Digest *constant = constant_digest(outline, node_inputs(node)[i].value);
    const Name *name = node_inputs(node)[i].name;
    if (constant && !constant->is_small && memchr(name->bytes, '.', name->length) &&
        !strchr("0123456789", name->bytes[name->length - 1]))
      return hash_pair(outline->key, node_outline(outline, node)->kind,
                       hash_bytes(outline->key, name->bytes, name->length));
  }
  return 0;
}

static uint64_t by_all(const Outline *outline, const Node *node) {
  return hash_pair(outline->key, node_outline(outline, node)->above, node_outline(outline, node)->below);
}

static uint64_t by_above(const Outline *outline, const Node *node) {
  return node_outline(outline, node)->above;
}

static uint64_t by_producers(const Outline *outline, const Node *node) {
  uint64_t key = node_outline(outline, node)->label;
  for (size_t i = 0; i < node->input_count; i++) {
    const Node *producer = value_producer(node_inputs(node)[i].value);
    key = hash_pair(outline->key, key, producer ? node_outline(outline, producer)->label : 0);
  }
  return key;
}

static uint64_t by_label(const Outline *outline, const Node *node) {
  return node_outline(outline, node)->label;
}

static uint64_t by_settings(const Outline *outline, const Node *node) {
  return node_outline(outline, node)->settings;
}

// The free nodes that share a sign.
typedef struct {
  uint64_t key; // 0 if it is empty
  uint32_t counts[2];
  uint32_t last; // of the older model's: 1 + a position in its order, or 0
} Bucket;

typedef ARRAY(Bucket) Buckets;

static Buckets buckets_new(Arena *arena, size_t most) {
  return (Buckets){ARENA_NEW(arena, Bucket, most + most / 2 + 1), most + most / 2 + 1};
}

static Bucket *bucket_for(Buckets buckets, uint64_t key) {
  size_t at = (size_t)(key >> 1) % buckets.count;
  while (buckets.at[at].key && buckets.at[at].key != key)
    at = at + 1 == buckets.count ? 0 : at + 1;
  return &buckets.at[at];
}

// How many nodes of each model a sign has to fit.
typedef enum { ONE_EACH, AS_MANY, ANY_NUMBER } BucketFit;

static bool fits(const Bucket *bucket, BucketFit fit) {
  return fit == ANY_NUMBER ||
         (bucket->counts[OLD] == bucket->counts[NEW] && (fit == AS_MANY || bucket->counts[OLD] == 1));
}

// In their order, from the last.
static void pair_by(Matcher *matcher, Sign sign, BucketFit fit) {
  const Outline *const *outlines = matcher->matching.outlines;
  if (!matcher->free_count)
    return;
  Arena scratch = {.heap = matcher->arena->heap};
  Buckets buckets = buckets_new(&scratch, matcher->free_count);
  uint32_t *earlier = ARENA_NEW(&scratch, uint32_t, outlines[OLD]->order.count);
  for (int side = OLD; side <= NEW && !scratch.heap->exhausted; side++) {
    for (uint32_t i = 0; i < outlines[side]->order.count; i++) {
      const Node *node = outlines[side]->order.at[i];
      uint64_t key = is_free(matcher, side, node) ? sign(outlines[side], node) : 0;
      Bucket *bucket = key ? bucket_for(buckets, key) : NULL;
      if (!bucket || (side == NEW && !bucket->key))
        continue;
      bucket->key = key;
      bucket->counts[side]++;
      if (side == OLD) {
        earlier[i] = bucket->last;
        bucket->last = i + 1;
      }
    }
  }
  for (size_t i = outlines[NEW]->order.count; i-- && !scratch.heap->exhausted;) {
    const Node *node = outlines[NEW]->order.at[i];
    uint64_t key = is_free(matcher, NEW, node) ? sign(outlines[NEW], node) : 0;
    Bucket *bucket = key ? bucket_for(buckets, key) : NULL;
    while (bucket && bucket->last && !is_free(matcher, OLD, outlines[OLD]->order.at[bucket->last - 1]))
      bucket->last = earlier[bucket->last - 1];
    if (!bucket || !bucket->last || !fits(bucket, fit))
      continue;
    pair_nodes(matcher, outlines[OLD]->order.at[bucket->last - 1], node);
    if (fit != ONE_EACH)
      follow(matcher);
  }
  arena_free(&scratch);
}

static void pair_functions(Matcher *matcher) {
  Map bodies = map_new(matcher->arena);
  for (int side = OLD; side <= NEW; side++) {
    const Model *model = matcher->matching.outlines[side]->model;
    for (size_t i = 0; i < model->functions.count; i++) {
      const Function *function = &model->functions.at[i];
      uint64_t place = function_place(matcher->matching.outlines[side], function);
      void **slot = map_slot(&bodies, (const void *)&place, sizeof place);
      if (slot && *slot && side == NEW)
        pair_graphs(matcher, *slot, function->body);
      if (slot)
        *slot = side == OLD ? function->body : NULL;
    }
  }
}

Matching match_models(const Outline *old, const Outline *new, Arena *arena) {
  Matcher matcher = {.matching.outlines = {old, new}, .arena = arena, .free_count = old->order.count};
  for (int side = OLD; side <= NEW; side++) {
    const Outline *outline = matcher.matching.outlines[side];
    matcher.matching.partners[side] = ARENA_NEW(arena, const Node *, outline->node_count);
    matcher.matching.inputs[side] = ARENA_NEW(arena, const Value *, outline->model->values.count);
    matcher.is_listed[side] = ARENA_NEW(arena, bool, outline->model->values.count);
  }
  if (arena->heap->exhausted)
    return matcher.matching;
  pair_graphs(&matcher, old->model->graph, new->model->graph);
  pair_functions(&matcher);
  // Of layers that are all alike, only their names tell which one is gone.
  if (old->whole != new->whole) {
    pair_by(&matcher, by_weight_name, ONE_EACH);
    pair_by(&matcher, by_above, ONE_EACH);
  }
  follow(&matcher);
  pair_by(&matcher, by_all, ANY_NUMBER);
  matcher.takes_changed = true;
  matcher.followed_back = matcher.followed_on = 0;
  follow(&matcher);
  const Sign weaker[] = {by_above, by_producers, by_label};
  for (size_t i = 0; i < COUNT_OF(weaker); i++)
    pair_by(&matcher, weaker[i], ANY_NUMBER);
  pair_by(&matcher, by_settings, AS_MANY);
  return matcher.matching;
}
