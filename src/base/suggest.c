#include "base/suggest.h"

#include "base/limits.h"
#include "base/utf8.h"

enum { MOST_EDITS = 3 };

static bool is_same_letter(char a, char b) {
  return ascii_lower(a) == ascii_lower(b);
}

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static Slice after(Slice slice, size_t skipped) {
  return (Slice){slice.data + skipped, slice.length - skipped};
}

// Insertions, deletions, replacements and swaps between the two, letter case aside; `cap` if no fewer do.
static size_t edits(Slice a, Slice b, size_t cap) {
  while (a.length && b.length && is_same_letter(a.data[0], b.data[0])) {
    a = after(a, 1);
    b = after(b, 1);
  }
  size_t length_gap = a.length > b.length ? a.length - b.length : b.length - a.length;
  if (!a.length || !b.length || length_gap >= cap)
    return smaller(length_gap, cap);
  if (cap == 1)
    return cap;
  size_t rest = edits(after(a, 1), after(b, 1), cap - 1);
  rest = edits(after(a, 1), b, rest);
  rest = edits(a, after(b, 1), rest);
  if (a.length > 1 && b.length > 1 && is_same_letter(a.data[0], b.data[1]) &&
      is_same_letter(a.data[1], b.data[0]))
    rest = edits(after(a, 2), after(b, 2), rest);
  return rest + 1;
}

Suggestion suggestion_for(Slice misspelt) {
  size_t allowed = smaller(misspelt.length / 3, MOST_EDITS);
  bool is_comparable = misspelt.length && misspelt.length <= LIMIT_SUGGESTION_LENGTH;
  return (Suggestion){.misspelt = misspelt, .distance_to_beat = is_comparable ? allowed + 1 : 0};
}

bool suggestion_offer(Suggestion *suggestion, Slice candidate) {
  if (!suggestion->distance_to_beat || !candidate.length)
    return false;
  size_t distance = edits(suggestion->misspelt, candidate, suggestion->distance_to_beat);
  if (distance >= suggestion->distance_to_beat || slice_equals(suggestion->misspelt, candidate))
    return false;
  suggestion->best = candidate;
  suggestion->distance_to_beat = distance;
  return true;
}
