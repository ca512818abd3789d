#include "runtime/references.h"

#include "runtime/match.h"

// One call, with its own references resolved.
typedef struct {
  const Attribute *attributes;
  size_t count;
  Map by_name;
} GivenAttributes;

typedef struct FunctionCalls {
  VECTOR(const Node *) calls;
  VECTOR(GivenAttributes) variants;
  bool is_resolved;
} FunctionCalls;

static bool has_references(const Node *node) {
  for (size_t i = 0; node->graph->function && i < node->attribute_count; i++)
    if (node->attributes[i].reference)
      return true;
  return false;
}

static bool list_calls(References *references) {
  const Model *model = references->model;
  if (references->functions)
    return true;
  references->functions = ARENA_NEW(references->arena, FunctionCalls, model->functions.count);
  for (size_t g = 0; references->functions && g < model->graphs.count; g++) {
    const Graph *graph = model->graphs.at[g];
    bool is_used = graph_is_loaded(graph) && (!graph->function || graph->function->is_called);
    for (size_t i = 0; is_used && i < graph->nodes.count; i++) {
      const Node *node = &graph->nodes.at[i];
      if (node->function)
        (void)VECTOR_PUSH(references->arena,
                          references->functions[node->function - model->functions.at].calls, node);
    }
  }
  return references->functions != NULL;
}

// Only numbers and short strings tell two calls apart. To miss a variant is to say less, never more.
static bool are_alike(const Attribute *a, const Attribute *b) {
  if (a->name != b->name || a->type != b->type || a->reference != b->reference)
    return false;
  if (a->type == ATTRIBUTE_INT || a->type == ATTRIBUTE_FLOAT)
    return a->type == ATTRIBUTE_INT ? a->integer == b->integer : a->real == b->real;
  size_t size = a->type == ATTRIBUTE_STRING ? 1 : a->type == ATTRIBUTE_INTS ? sizeof(int64_t) : 0;
  if (!size || a->list.is_stored || b->list.is_stored)
    return true;
  return a->list.count == b->list.count &&
         (!a->list.count || !memcmp(a->list.items, b->list.items, size * a->list.count));
}

static void index_attributes(Map *by_name, const Attribute *attributes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    void **slot = attribute_is_unset(&attributes[i])
                      ? NULL
                      : map_slot(by_name, &attributes[i].name, sizeof(const Name *));
    if (slot)
      *slot = (void *)&attributes[i];
  }
}

static void add_variant(Arena *arena, const Function *function, FunctionCalls *known,
                        const Attribute *attributes, size_t count) {
  for (size_t i = 0; i < known->variants.count; i++) {
    const GivenAttributes *other = &known->variants.at[i];
    size_t same = 0;
    while (other->count == count && same < count && are_alike(&other->attributes[same], &attributes[same]))
      same++;
    if (other->count == count && same == count)
      return;
  }
  GivenAttributes given = {attributes, count, map_new(arena)};
  index_attributes(&given.by_name, function->defaults.at, function->defaults.count);
  index_attributes(&given.by_name, attributes, count);
  (void)VECTOR_PUSH(arena, known->variants, given);
}

static void find_variants(References *references, const Node *node, AttributeVariants *variants, int depth);

static const FunctionCalls *calls_of(References *references, const Function *function, int depth) {
  FunctionCalls *known = &references->functions[function - references->model->functions.at];
  if (known->is_resolved || depth > LIMIT_INFERENCE_DEPTH)
    return known;
  known->is_resolved = true;
  for (size_t i = 0; i < known->calls.count; i++) {
    AttributeVariants variants;
    find_variants(references, known->calls.at[i], &variants, depth + 1);
    for (size_t j = 0; j < variants.count && known->variants.count < LIMIT_CALL_VARIANTS; j++)
      add_variant(references->arena, function, known, variants.at[j], known->calls.at[i]->attribute_count);
  }
  return known;
}

static const Attribute *resolved(Arena *arena, const Node *node, const GivenAttributes *call) {
  Attribute *attributes = arena_copy(arena, node->attributes, node->attribute_count, sizeof *attributes);
  for (size_t i = 0; attributes && i < node->attribute_count; i++) {
    if (!attributes[i].reference)
      continue;
    const Attribute *given = map_get(&call->by_name, &attributes[i].reference, sizeof(const Name *));
    if (!given) {
      attributes[i].type = ATTRIBUTE_UNDEFINED;
    } else if (given->type == attributes[i].type) {
      attributes[i] = *given;
      attributes[i].name = node->attributes[i].name;
    }
  }
  return attributes ? attributes : node->attributes;
}

static void find_variants(References *references, const Node *node, AttributeVariants *variants, int depth) {
  variants->at[0] = node->attributes;
  variants->count = 1;
  if (!has_references(node) || !list_calls(references))
    return;
  const FunctionCalls *known = calls_of(references, node->graph->function, depth);
  for (size_t i = 0; i < known->variants.count; i++) {
    variants->at[i] = resolved(references->arena, node, &known->variants.at[i]);
    variants->count = i + 1;
  }
}

void attribute_variants(References *references, const Node *node, AttributeVariants *variants) {
  find_variants(references, node, variants, 0);
}
