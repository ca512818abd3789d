// Following calls of local functions, once for each distinct signature.
#include <stdlib.h>

#include "infer/walker.h"
#include "ir/place.h"

static int compare_names(const void *left, const void *right) {
  uint32_t a = ((const Attribute *)left)->name->id, b = ((const Attribute *)right)->name->id;
  return (a > b) - (a < b);
}

static Attributes sorted(const Attribute *attributes, size_t count, Arena *scratch) {
  Attribute *copy = count ? arena_copy(scratch, attributes, count, sizeof *copy) : NULL;
  if (copy && count > 1)
    qsort(copy, count, sizeof *copy, compare_names);
  return (Attributes){copy, copy ? count : 0};
}

static const Attribute *find(Attributes attributes, const Name *name) {
  const Attribute wanted = {.name = name};
  return attributes.count ? bsearch(&wanted, attributes.at, attributes.count, sizeof wanted, compare_names)
                          : NULL;
}

bool resolve_attributes(Walker *walker, Op *op) {
  bool has_references = false;
  for (size_t i = 0; i < op->attributes.count; i++)
    has_references |= op->attributes.at[i].reference != NULL;
  if (!has_references)
    return true;
  const Call *call = walker->inference.situation.call;
  Attribute *resolved = call && call->node ? ARENA_NEW(op->scratch, Attribute, op->attributes.count) : NULL;
  if (!resolved)
    return false;

  size_t count = 0;
  for (size_t i = 0; i < op->attributes.count; i++) {
    const Attribute *attribute = &op->attributes.at[i], *given = attribute;
    if (attribute->reference) {
      given = find(call->given, attribute->reference);
      given = given ? given : find(call->defaults, attribute->reference);
      if (given && given->reference)
        return false;
    }
    if (given) {
      resolved[count] = *given;
      resolved[count++].name = attribute->name;
    }
  }
  op->attributes = (Attributes){resolved, count};
  return true;
}

static Fact argument_of(Op *op, size_t input) {
  if (input >= op->node->input_count)
    return (Fact){.is_absent = true};
  Fact *fact = op->inputs[input];
  size_t count;
  if (!element_is_float(type_element(fact->type)) ||
      shape_is_small(type_shape(fact->type), LIMIT_REALS_PASSED, &count))
    fact_load_contents(op->inference, fact, op->scratch);
  Fact argument = *fact;
  argument.tensor = NULL;
  return argument;
}

static void add_word(Text *signature, uint64_t word) {
  text_add_slice(signature, (Slice){(const char *)&word, sizeof word});
}

static void add_attribute(Text *signature, const Attribute *attribute) {
  add_word(signature, (uint64_t)attribute->name->id << 8 | attribute->type);
  const List *list = &attribute->list;
  if (attribute->type == ATTRIBUTE_INT) {
    add_word(signature, (uint64_t)attribute->integer);
  } else if (attribute->type == ATTRIBUTE_FLOAT) {
    text_add_slice(signature, (Slice){(const char *)&attribute->real, sizeof attribute->real});
  } else if ((attribute->type == ATTRIBUTE_INTS || attribute->type == ATTRIBUTE_STRING) && !list->is_stored &&
             list->count <= LIMIT_RANK) {
    add_word(signature, list->count);
    text_add_slice(
        signature,
        (Slice){list->items, list->count * (attribute->type == ATTRIBUTE_INTS ? sizeof(int64_t) : 1)});
  } else {
    // Where the value is in memory stands for the value.
    add_word(signature, UINT64_MAX);
    add_word(signature, (uintptr_t)list->items);
  }
}

// All that the outcome of a call depends on. Returns false if there is more: a graph may read any outer
// value.
static bool add_signature(Text *signature, const Situation *situation, const Call *call,
                          const Fact *arguments) {
  add_word(signature, (uint64_t)call->function->body->index << 32 | (uint64_t)situation->reach << 2 |
                          (uint64_t)situation->is_trial << 1 | situation->reference_is_blind);
  for (size_t i = 0; i < call->function->body->inputs.count; i++) {
    const Fact *fact = &arguments[i];
    add_word(signature, (uintptr_t)fact->type);
    add_word(signature, (uintptr_t)fact->contents);
    add_word(signature, (uint64_t)fact->doubts << 16 | (uint64_t)fact->element_doubts << 8 | fact->is_absent);
  }
  for (size_t i = 0; i < call->given.count; i++) {
    if (attribute_graph_count(&call->given.at[i]))
      return false;
    add_attribute(signature, &call->given.at[i]);
  }
  return true;
}

// `arguments` is NULL if they are unknown.
static void walk_body(Walker *walker, const Call *call, const Fact *arguments) {
  const Graph *body = call->function->body;
  walker->inference.situation.call = call;
  for (size_t i = 0; i < body->inputs.count; i++)
    if (body->inputs.at[i].value)
      *fact_of(walker, body->inputs.at[i].value) = arguments ? arguments[i] : walker->unknown;
  walker->was_run[body->index] = true;
  walk_graph(walker, body);
  walker->inference.situation.call = call->caller;
}

// The facts of the function's outputs, or NULL past a limit.
static Fact *follow(Walker *walker, const Call *call, const Fact *arguments) {
  if (walker->depth >= LIMIT_INFERENCE_DEPTH) {
    fault_give_up(&walker->inference, GAVE_UP_DEPTH, place_of_node(call->node));
    return NULL;
  }
  walk_body(walker, call, arguments);
  const Graph *body = call->function->body;
  Fact *results = ARENA_NEW(walker->arena, Fact, body->outputs.count);
  for (size_t i = 0; results && i < body->outputs.count; i++) {
    const Fact *fact =
        body->outputs.at[i].value ? fact_of(walker, body->outputs.at[i].value) : &walker->unknown;
    results[i] = walker->inference.is_plain ? (Fact){.type = fact->type} : *fact;
    results[i].is_absent = false;
  }
  return results;
}

typedef struct {
  Fact *results; // NULL until a call has been followed
} Outcome;

// The outcome that calls with this signature share, or else `unshared`.
static Outcome *outcome_of(Walker *walker, const Call *call, const Fact *arguments, Outcome *unshared) {
  text_clear(&walker->signature);
  if (!add_signature(&walker->signature, &walker->inference.situation, call, arguments))
    return unshared;
  Slice key = text_slice(&walker->signature);
  void **slot = map_slot(&walker->calls, key.data, key.length);
  if (slot && !*slot)
    *slot = ARENA_NEW(walker->arena, Outcome, 1);
  // A signature that memory did not suffice for may be another function's.
  return slot && *slot && !walker->arena->heap->exhausted ? *slot : unshared;
}

void walk_call(Walker *walker, Op *op) {
  const Function *function = op->node->function;
  const Graph *body = function->body;
  if (function->is_recursive)
    return;
  if (!walker->work_left) {
    fault_give_up(&walker->inference, GAVE_UP_WORK, place_of_node(op->node));
    return;
  }
  walker_spend(walker, body->inputs.count + function->defaults.count);
  Call call = {.node = op->node,
               .function = function,
               .given = sorted(op->attributes.at, op->attributes.count, op->scratch),
               .defaults = sorted(function->defaults.at, function->defaults.count, op->scratch),
               .caller = walker->inference.situation.call};
  Fact *arguments = ARENA_NEW(op->scratch, Fact, body->inputs.count);
  if (!arguments)
    return;
  for (size_t i = 0; i < body->inputs.count; i++)
    arguments[i] = argument_of(op, i);

  Outcome unshared = {0}, *outcome = outcome_of(walker, &call, arguments, &unshared);
  if (!outcome->results)
    outcome->results = follow(walker, &call, arguments);
  const Fact *results = outcome->results;
  for (size_t i = 0; results && i < body->outputs.count && i < op->node->output_count; i++)
    op->outputs[i] = results[i];
}

void walk_uncalled_function(Walker *walker, const Function *function) {
  walk_body(walker, &(Call){.function = function}, NULL);
}
