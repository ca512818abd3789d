// The differences between two models, in words.
#pragma once

#include "diff/match.h"
#include "solve/analysis.h"

// The most important first.
typedef enum {
  TOPIC_BREAKS,
  TOPIC_BUDGETS,
  TOPIC_ERRORS,
  TOPIC_SIZES,
  TOPIC_TARGETS,
  TOPIC_INTERFACE,
  TOPIC_OPSETS,
  TOPIC_WEIGHTS,
  TOPIC_COSTS,
  TOPIC_OPERATORS,
  TOPIC_VALUES,
  TOPIC_CHANGED,
  TOPIC_REMOVED,
  TOPIC_ADDED,
  TOPIC_METADATA,
  TOPIC_COUNT
} Topic;

typedef struct {
  const char *kind, *message;
} Difference;

typedef struct {
  Arena *arena;
  Text words; // of the next one, in any bytes
  VECTOR(Difference) of[TOPIC_COUNT];
} Differences;

// Takes the words.
static inline void differences_add(Differences *differences, Topic topic, const char *kind) {
  Text printable = {.heap = differences->arena->heap};
  text_add_printable(&printable, text_slice(&differences->words));
  text_clear(&differences->words);
  Difference difference = {kind, text_finish(&printable, differences->arena)};
  (void)VECTOR_PUSH(differences->arena, differences->of[topic], difference);
}

// Nodes and their weights.
void compare_nodes(Differences *differences, const Matching *matching, Arena *scratch);
// The defaults and imports of the functions that both models have.
void compare_functions(Differences *differences, const Matching *matching);
// The producer, the doc string and the model's own entries.
void compare_metadata(Differences *differences, const Outline *old, const Outline *new);
// The changes to inputs and outputs that break no caller. `broken` has the addresses of the ports of the
// newer model that do.
void compare_interfaces(Differences *differences, const Model *old, const Model *new, const Map *broken);
// The requirements that one model has and the other has not. With `are_losses_known`, only those that are
// gone.
void compare_sizes(Differences *differences, const Analysis *old, Analysis *new, bool are_losses_known);
