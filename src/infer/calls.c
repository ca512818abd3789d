// Following calls of local functions, once for each distinct signature.
#include <stdlib.h>

#include "infer/inference.h"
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

bool resolve_attributes(Inference *inference, Op *op) {
  bool has_references = false;
  for (size_t i = 0; i < op->attributes.count; i++)
    has_references |= op->attributes.at[i].reference != NULL;
  if (!has_references)
    return true;
  const Call *call = inference->situation.call;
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
    add_word(signature, UINT64_MAX - list->count);
    add_word(signature, (uintptr_t)list->items);
  }
}

// All that the outcome of a call depends on. Returns false if there is more: a graph may read any outer
// value.
static bool add_signature(Text *signature, const Situation *situation, const Call *call,
                          const Fact *arguments) {
  add_word(signature, (uint64_t)call->function->body->index << 32 | (uint64_t)situation->reach << 2 |
                          (uint64_t)situation->is_trial << 1 | situation->reference_is_silent);
  for (size_t i = 0; i < call->function->body->inputs.count; i++) {
    const Fact *fact = &arguments[i];
    add_word(signature, (uintptr_t)fact->type);
    add_word(signature, (uintptr_t)fact->contents);
    add_word(signature, (uintptr_t)fact->extents);
    add_word(signature,
             (uint64_t)fact->assumptions << 16 | (uint64_t)fact->element_assumptions << 8 | fact->is_absent);
  }
  for (size_t i = 0; i < call->given.count; i++) {
    if (attribute_graph_count(&call->given.at[i]))
      return false;
    add_attribute(signature, &call->given.at[i]);
  }
  return true;
}

// `arguments` is NULL if they are unknown.
static void walk_body(Inference *inference, const Call *call, const Fact *arguments) {
  const Graph *body = call->function->body;
  inference->situation.call = call;
  for (size_t i = 0; i < body->inputs.count; i++)
    if (body->inputs.at[i].value)
      *fact_of(inference, body->inputs.at[i].value) = arguments ? arguments[i] : inference->unknown;
  inference->was_run[body->index] = true;
  inference->open_calls[body->position]++;
  walk_graph(inference, body);
  inference->open_calls[body->position]--;
  inference->situation.call = call->caller;
}

// The facts of a function's values, those in its subgraphs included.
typedef struct {
  Fact *table, *copy;
  size_t count;
} SavedFacts;

// A graph that was passed to a function may call that function, whose first call then needs its facts back.
static SavedFacts save_open_call(Inference *inference, const Function *function, Arena *scratch) {
  if (!inference->open_calls[function->body->position])
    return (SavedFacts){0};
  const Model *model = inference->model;
  size_t first = (size_t)(function->body->values.at - model->values.at), end = first;
  while (end < model->values.count && model->values.at[end].graph->function == function)
    end++;
  inference_spend(inference, end - first);
  Fact *table = inference->table->facts + first;
  return (SavedFacts){table, arena_copy(scratch, table, end - first, sizeof *table), end - first};
}

// The facts of the function's outputs, or NULL past a limit.
static Fact *follow(Inference *inference, const Call *call, const Fact *arguments, Arena *scratch) {
  if (inference->depth >= LIMIT_INFERENCE_DEPTH) {
    fault_give_up(inference, GAVE_UP_DEPTH, place_of_node(call->node));
    return NULL;
  }
  SavedFacts saved = save_open_call(inference, call->function, scratch);
  walk_body(inference, call, arguments);
  const Graph *body = call->function->body;
  Fact *results = ARENA_NEW(inference->arena, Fact, body->outputs.count);
  for (size_t i = 0; results && i < body->outputs.count; i++) {
    const Fact *fact =
        body->outputs.at[i].value ? fact_of(inference, body->outputs.at[i].value) : &inference->unknown;
    results[i] = inference->is_reference ? (Fact){.type = fact->type} : *fact;
    results[i].is_absent = false;
  }
  if (saved.copy)
    memcpy(saved.table, saved.copy, saved.count * sizeof *saved.copy);
  return results;
}

static bool is_unnamed(const Algebra *algebra, Dim dim) {
  return dim_is_known(dim) && dim_origin(algebra, dim) == ORIGIN_UNNAMED;
}

static bool has_unnamed_size(const Algebra *algebra, const Fact *fact) {
  Shape shape = type_shape(type_innermost(fact->type));
  for (int axis = 0; axis < shape.rank; axis++)
    if (is_unnamed(algebra, shape.dims[axis]))
      return true;
  const Contents *contents = fact->contents;
  for (size_t i = 0; contents && !contents->are_reals && i < contents->count; i++)
    if (is_unnamed(algebra, contents->elements[i].integer))
      return true;
  return false;
}

typedef struct {
  Fact *results; // NULL until a call has been followed
  const GraphCost *cost;
  bool has_fault; // which a trial must learn of each time
  // The results may hold a size that depends on the data, as NonZero's does, or a branch needs the
  // requirements.
  bool is_its_own;
} CallOutcome;

static CallOutcome find_outcome(Inference *inference, const Call *call, const Fact *arguments,
                                Arena *scratch) {
  const Algebra *algebra = inference_types(inference)->algebra;
  size_t faults_before = inference->fault_count, fresh_before = algebra_fresh_count(algebra);
  size_t required_before = inference->table->requirements.all.count;
  CallOutcome outcome = {.results = follow(inference, call, arguments, scratch)};
  outcome.cost = outcome.results ? meter_cost_of(inference, call->function->body) : NULL;
  outcome.is_its_own = inference->situation.reach != REACH_ALWAYS &&
                       inference->table->requirements.all.count != required_before;
  outcome.has_fault = inference->fault_count != faults_before;
  bool has_made_sizes = outcome.results && algebra_fresh_count(algebra) != fresh_before;
  for (size_t i = 0; has_made_sizes && i < call->function->body->outputs.count; i++)
    outcome.is_its_own |= has_unnamed_size(algebra, &outcome.results[i]);
  return outcome;
}

// The outcome that calls with this signature share, or else `unshared`.
static CallOutcome *outcome_of(Inference *inference, const Call *call, const Fact *arguments,
                               CallOutcome *unshared) {
  text_clear(&inference->signature);
  if (!add_signature(&inference->signature, &inference->situation, call, arguments))
    return unshared;
  Slice key = text_slice(&inference->signature);
  void **slot = map_slot(&inference->calls, key.data, key.length);
  if (slot && !*slot) {
    inference_spend(inference, key.length / LIMIT_ITEMS_PER_STEP);
    *slot = ARENA_NEW(inference->arena, CallOutcome, 1);
  }
  // A signature that memory did not suffice for may be another function's.
  return slot && *slot && !inference->arena->heap->exhausted ? *slot : unshared;
}

void walk_call(Inference *inference, Op *op) {
  const Function *function = op->node->function;
  const Graph *body = function->body;
  if (function->is_recursive)
    return;
  if (!inference->work_left) {
    fault_give_up(inference, GAVE_UP_WORK, place_of_node(op->node));
    return;
  }
  inference_spend(inference, body->inputs.count + function->defaults.count);
  Call call = {.node = op->node,
               .function = function,
               .given = sorted(op->attributes.at, op->attributes.count, op->scratch),
               .defaults = sorted(function->defaults.at, function->defaults.count, op->scratch),
               .caller = inference->situation.call};
  Fact *arguments = ARENA_NEW(op->scratch, Fact, body->inputs.count);
  if (!arguments)
    return;
  for (size_t i = 0; i < body->inputs.count; i++)
    arguments[i] = argument_of(op, i);

  CallOutcome unshared = {0}, *outcome = outcome_of(inference, &call, arguments, &unshared);
  if (!outcome->results || outcome->is_its_own)
    *outcome = find_outcome(inference, &call, arguments, op->scratch);
  else
    inference->fault_count += outcome->has_fault;
  meter_inner(op, outcome->cost, dim_of(1));
  const Fact *results = outcome->results;
  for (size_t i = 0; results && i < body->outputs.count && i < op->node->output_count; i++)
    op->outputs[i] = results[i];
}

void walk_uncalled_function(Inference *inference, const Function *function) {
  walk_body(inference, &(Call){.function = function}, NULL);
}
