// "Did you mean": the offered name that is nearest to a misspelt one, if any is near enough.
#pragma once

#include "base/slice.h"

typedef struct {
  Slice misspelt;
  Slice best; // data is NULL while nothing is near enough
  size_t distance_to_beat;
} Suggestion;

Suggestion suggestion_for(Slice misspelt);
// Returns true if the candidate is the best so far. Of equally near ones, the first wins.
bool suggestion_offer(Suggestion *suggestion, Slice candidate);
