#include "runtime/likes.h"

#include "schema/schema.h"

enum { MOST_WORDS = 64 };

// All that runtime/terms.c reads without setting `has_looked_around`.
typedef struct {
  uint64_t words[MOST_WORDS];
  size_t count;
} LikeKey;

static bool add_word(LikeKey *key, uint64_t word) {
  if (key->count < MOST_WORDS)
    key->words[key->count] = word;
  return key->count++ < MOST_WORDS;
}

// The loader gives equal lists the same memory, mostly.
static bool add_attribute(LikeKey *key, const Attribute *attribute) {
  uint32_t bits;
  memcpy(&bits, &attribute->real, sizeof bits);
  AttributeType type = attribute->type;
  bool is_list = type == ATTRIBUTE_STRING || type == ATTRIBUTE_INTS || type == ATTRIBUTE_FLOATS ||
                 type == ATTRIBUTE_STRINGS;
  return !attribute->reference && add_word(key, (uint64_t)attribute->name->id << 8 | type) &&
         add_word(key, is_list                   ? attribute->list.count
                       : type == ATTRIBUTE_FLOAT ? bits
                                                 : 0) &&
         add_word(key, is_list                 ? (uintptr_t)attribute->list.items
                       : type == ATTRIBUTE_INT ? (uint64_t)attribute->integer
                                               : 0);
}

static bool add_operand(LikeKey *key, const ValueTable *table, const Operand *operand) {
  const Value *value = operand->value;
  if (!value || value->is_redefined)
    return !operand->name->length && add_word(key, 0);
  const Fact *fact = &table->facts[value->index];
  const Node *producer = value_producer(value);
  uint64_t flags = 1U | (unsigned)value_is_stored(value) << 1 | (unsigned)fact->is_absent << 2 |
                   (unsigned)(fact->tensor != NULL) << 3 | (unsigned)(value->declaration != NULL) << 4 |
                   (unsigned)(fact->assumptions != 0) << 5 | (unsigned)(fact->element_assumptions != 0) << 6;
  return add_word(key, (producer ? (uint64_t)producer->op_type->id + 1 : 0) << 8 | flags) &&
         add_word(key, (uintptr_t)fact->type) && add_word(key, (uintptr_t)fact->contents);
}

static bool make_key(LikeKey *key, const ValueTable *table, const Node *node) {
  key->count = 0;
  bool is_good = node->schema && !node->is_faulty && !node->function &&
                 add_word(key, (uint64_t)node->schema->id << 32 | (uint32_t)node->opset) &&
                 add_word(key, (uint64_t)node->input_count << 32 | (uint64_t)node->attribute_count << 8 |
                                   node->graph->role << 1 | (node->graph->function != NULL));
  for (size_t i = 0; is_good && i < node->attribute_count; i++)
    is_good = add_attribute(key, &node->attributes[i]);
  for (size_t i = 0; is_good && i < (size_t)node->input_count + node->output_count; i++)
    is_good = add_operand(key, table, &node->operands[i]);
  return is_good;
}

const Likes *find_likes(const Model *model, const ValueTable *table, Arena *arena) {
  if (!table->facts)
    return NULL;
  Arena scratch = {.heap = arena->heap};
  Names keys = {.arena = &scratch, .is_never_shown = true};
  Likes likes = {ARENA_NEW(arena, uint32_t *, model->graphs.count), 0};
  for (size_t g = 0; likes.classes && g < model->graphs.count; g++) {
    const Graph *graph = model->graphs.at[g];
    likes.classes[g] = ARENA_NEW(arena, uint32_t, graph->nodes.count);
    for (size_t i = 0; likes.classes[g] && i < graph->nodes.count; i++) {
      LikeKey key;
      const Name *known =
          make_key(&key, table, &graph->nodes.at[i])
              ? names_intern(&keys, (Slice){(const char *)key.words, key.count * sizeof *key.words})
              : NULL;
      likes.classes[g][i] = known ? known->id + 1 : 0;
    }
  }
  likes.count = keys.all.count;
  arena_free(&scratch);
  return arena->heap->exhausted ? NULL : arena_copy(arena, &likes, 1, sizeof likes);
}
