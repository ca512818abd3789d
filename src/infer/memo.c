// Memoising operators' rules. The layers of a model apply the same operators to the same types over and over,
// and a rule sees its node only through the vocabulary. So a node gets the output of an earlier one with the
// same schema, attributes and input facts, provided that the rule did nothing then but compute it.
#include "infer/memo.h"

#include "base/hash.h"

static uint64_t *add_input(uint64_t *word, const Op *op, size_t input) {
  const Fact *fact = op->inputs[input];
  const Tensor *tensor = fact->tensor;
  // A rule that reads any other tensor has a side effect.
  const void *payload = tensor ? tensor_payload_in_memory(tensor) : NULL;
  *word++ = (uintptr_t)fact->type;
  *word++ = (uintptr_t)(payload ? payload : fact->contents);
  *word++ = (uintptr_t)fact->extents;
  *word++ = (uint64_t)fact->assumptions << 16 | (uint64_t)fact->element_assumptions << 8 |
            (uint64_t)op_is_constant(op, input) << 3 | (uint64_t)(tensor && tensor->is_external) << 2 |
            (uint64_t)(tensor != NULL) << 1 | fact->is_absent;
  return word;
}

// NULL for one that holds a message. Repeats of a list share its items, so their address stands for them.
static uint64_t *add_attribute(uint64_t *word, const Attribute *attribute) {
  uint64_t value = 0, count = 0;
  if (attribute->type == ATTRIBUTE_INT) {
    value = (uint64_t)attribute->integer;
  } else if (attribute->type == ATTRIBUTE_FLOAT) {
    memcpy(&value, &attribute->real, sizeof attribute->real);
  } else if (attribute_is_list(attribute)) {
    value = (uintptr_t)attribute->list.items;
    count = attribute->list.count;
  } else {
    return NULL;
  }
  *word++ = (uintptr_t)attribute->name;
  *word++ = count << 8 | attribute->type;
  *word++ = value;
  return word;
}

static bool make_key(const Op *op, MemoKey *key) {
  const Inference *inference = op->inference;
  size_t input_count = op->node->input_count;
  if (!input_count || input_count + op->attributes.count > MEMO_OPERANDS || op->node->output_count != 1 ||
      !op_has_output(op, 0))
    return false;
  uint64_t *word = key->words;
  *word++ = (uintptr_t)op->schema;
  *word++ = algebra_revision(op_algebra(op)) << 16 | input_count << 8 |
            (uint64_t)inference->situation.reach << 1 | inference->situation.is_trial;
  for (size_t i = 0; i < input_count; i++)
    word = add_input(word, op, i);
  for (size_t i = 0; word && i < op->attributes.count; i++)
    word = add_attribute(word, &op->attributes.at[i]);
  key->count = word ? (size_t)(word - key->words) : 0;
  return word != NULL;
}

// No secret is needed: a collision costs only a run of the rule.
static size_t slot_of(const MemoKey *key) {
  uint64_t hash = 0;
  for (size_t i = 0; i < key->count; i++)
    hash = (hash << 7 | hash >> 57) + key->words[i];
  return (size_t)(hash_mix(hash, HASH_GOLDEN_RATIO) % MEMO_SLOTS);
}

bool memo_recall(Op *op, MemoQuery *query) {
  Inference *inference = op->inference;
  query->slot = NULL;
  if (inference->is_reference || inference->meter || inference->settings->runs_every_rule ||
      !make_key(op, &query->key))
    return false;
  query->slot = &inference->memo[slot_of(&query->key)];
  query->side_effects = inference->side_effects;
  const MemoEntry *entry = *query->slot;
  if (!entry || entry->key.count != query->key.count ||
      memcmp(entry->key.words, query->key.words, query->key.count * sizeof(uint64_t)) != 0)
    return false;
  op->outputs[0] = entry->output;
  for (size_t i = 0; i < op->node->input_count; i++)
    if (entry->loaded[i])
      op->inputs[i]->contents = entry->loaded[i];
  return true;
}

void memo_store(const Op *op, const MemoQuery *query) {
  if (!query->slot || op->inference->side_effects != query->side_effects || op->has_failed)
    return;
  if (!*query->slot)
    *query->slot = arena_allocate(op->inference->arena, sizeof(MemoEntry));
  MemoEntry *entry = *query->slot;
  if (!entry)
    return;
  entry->output = op->outputs[0];
  for (size_t i = 0; i < op->node->input_count; i++)
    entry->loaded[i] = op->inputs[i]->contents;
  entry->key.count = query->key.count;
  memcpy(entry->key.words, query->key.words, query->key.count * sizeof(uint64_t));
}
