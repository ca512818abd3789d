// Changes to inputs and outputs that callers may use, but need not.
#include "diff/diff.h"
#include "ir/declaration_text.h"

typedef struct {
  Differences *differences;
  const Map *broken;
  const char *noun;
  bool *is_paired; // by position in the newer model
  const Declaration *first;
  const Declaration *last_old; // that has a namesake
  bool is_reordered;
} PortChanges;

// Symbols are only names.
static bool are_alike(const DeclaredType *a, const DeclaredType *b) {
  for (; a && b; a = a->inner, b = b->inner) {
    if (a->kind != b->kind || a->element != b->element || a->has_shape != b->has_shape ||
        a->dims.count != b->dims.count)
      return false;
    for (size_t axis = 0; axis < a->dims.count; axis++) {
      const DeclaredDim *was = &a->dims.at[axis], *is = &b->dims.at[axis];
      if ((declared_dim_is_fixed(was) ? was->size : -1) != (declared_dim_is_fixed(is) ? is->size : -1))
        return false;
    }
  }
  return !a && !b;
}

// A weight that is listed as an input changes with its node.
static bool is_worth_telling(const PortChanges *changes, const Declaration *port) {
  int64_t count;
  bool is_weight = port->value && port->value->kind == VALUE_INPUT && port->value->initializer &&
                   tensor_count(port->value->initializer, &count) && count > LIMIT_COMPARED_ITEMS;
  return !is_weight && !map_get(changes->broken, (const void *)&port, sizeof(const Declaration *));
}

static void compare_port(void *context, const Declaration *old, const Declaration *new) {
  PortChanges *changes = context;
  Differences *differences = changes->differences;
  changes->is_paired[new - changes->first] = slice_equals(name_slice(old->name), name_slice(new->name));
  if (changes->is_paired[new - changes->first]) {
    changes->is_reordered |= changes->last_old && old < changes->last_old;
    changes->last_old = old;
  }
  if (!changes->is_paired[new - changes->first] || are_alike(old->type, new->type) ||
      !is_worth_telling(changes, new))
    return;
  text_format(&differences->words, "%s '%s' was %s, and is now %s", changes->noun, new->name->text,
              declared_text(differences->arena, old->type), declared_text(differences->arena, new->type));
  differences_add(differences, TOPIC_INTERFACE, changes->noun);
}

void compare_interfaces(Differences *differences, const Model *old, const Model *new, const Map *broken) {
  for (int are_inputs = 1; are_inputs >= 0; are_inputs--) {
    const Declaration *ports = are_inputs ? new->graph->inputs.at : new->graph->outputs.at;
    size_t count = are_inputs ? new->graph->inputs.count : new->graph->outputs.count;
    PortChanges changes = {differences, broken, are_inputs ? "input" : "output",
                           ARENA_NEW(differences->arena, bool, count), .first = ports};
    if (!changes.is_paired)
      return;
    visit_ports((GraphPair){{old->graph, new->graph}}, are_inputs, differences->arena, compare_port,
                &changes);
    if (changes.is_reordered && !are_inputs) {
      text_add(&differences->words,
               "the outputs come in another order, which matters to callers who take them by position");
      differences_add(differences, TOPIC_INTERFACE, changes.noun);
    }

    for (size_t i = 0; i < count; i++) {
      if (changes.is_paired[i] || !is_worth_telling(&changes, &ports[i]) ||
          (are_inputs && input_is_weight(new, &ports[i])))
        continue;
      text_format(&differences->words, "%s '%s' is new, as %s", changes.noun, ports[i].name->text,
                  declared_text(differences->arena, ports[i].type));
      differences_add(differences, TOPIC_INTERFACE, changes.noun);
    }
  }
}
