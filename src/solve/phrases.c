#include "solve/phrases.h"

#include <inttypes.h>

#include "ir/place.h"

void add_size_text(Text *text, const Solver *solver, size_t variable, int64_t size) {
  text_format(text, "%s%s=%" PRId64, text->bytes.count ? ", " : "", solver->names[variable], size);
}

const char *point_text(const Solver *solver, const int64_t *point) {
  Text text = {.heap = solver->arena->heap};
  for (size_t i = 0; i < solver->count && text.bytes.count < LIMIT_NAME_SHOWN; i++)
    if (point[i] >= 0)
      add_size_text(&text, solver, i, point[i]);
  return text_finish(&text, solver->arena);
}

const char *node_text(Arena *arena, const Node *node) {
  const Name *name = node_label(node);
  const char *text = arena_format(arena, "%s '%s'", node->op_type->text, name->text);
  return text ? text : "";
}

const char *gap_text(Arena *arena, Gap gap) {
  static const char *const reasons[] = {[GAP_NONE] = "",
                                        [GAP_OPERATOR] = "could not be checked",
                                        [GAP_SHAPE] = "has a shape that is not known",
                                        [GAP_VALUES] = "depends on values that are not known",
                                        [GAP_BRANCH] = "may or may not run",
                                        [GAP_LIMIT] = "is past a limit of the analysis"};
  const char *text = gap.kind
                         ? arena_format(arena, "%s %s", gap.node ? node_text(arena, gap.node) : "an input",
                                        reasons[gap.kind])
                         : NULL;
  return text ? text : "";
}

const char *cost_gap_text(Arena *arena, CostGap gap) {
  const char *node = gap.node ? node_text(arena, gap.node) : "an input";
  switch (gap.kind) {
  case COST_GAP_OPERATOR:
    return arena_format(arena, "%s is not counted", node);
  case COST_GAP_SHAPE:
    return arena_format(arena, "a size is not known at %s", node);
  case COST_GAP_DECLARED:
    return arena_format(arena, "a size at %s is only declared, and could not be confirmed", node);
  case COST_GAP_TRIPS:
    return arena_format(arena, "the body of %s is counted once, since it is not known how often it runs",
                        node);
  case COST_GAP_LIMIT:
    return "the formula is too large, and was simplified";
  case COST_GAP_NONE:
    break;
  }
  return NULL;
}

const char *printable_text(Arena *arena, const char *words) {
  Text text = {.heap = arena->heap};
  text_add_printable(&text, slice_if(words));
  return words ? text_finish(&text, arena) : NULL;
}
