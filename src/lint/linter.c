#include "lint/linter.h"

void fold_add(Fold *fold, Place place, const Name *name) {
  if (!fold->count)
    fold->place = place;
  if (fold->count < LIMIT_FOLDED_NAMES)
    fold->names[fold->count] = name;
  fold->count++;
}

static const char *listed_names(Arena *arena, const Fold *fold) {
  Text text = {.heap = arena->heap};
  for (size_t i = 0; i < fold->count && i < LIMIT_FOLDED_NAMES; i++)
    text_format(&text, "%s'%s'", !i ? "" : i + 1 == fold->count ? " and " : ", ", fold->names[i]->text);
  if (fold->count > LIMIT_FOLDED_NAMES)
    text_format(&text, " and %zu more", fold->count - LIMIT_FOLDED_NAMES);
  return text_finish(&text, arena);
}

bool fold_report(const Linter *linter, const Fold *fold, RuleId rule, const char *noun, const char *singular,
                 const char *plural) {
  if (!fold->count || !findings_wanted(linter->findings, rule))
    return false;
  const char *names = listed_names(linter->scratch, fold);
  if (fold->count == 1)
    findings_add(linter->findings, rule, fold->place, "%s %s %s", noun, names, singular);
  else
    findings_add(linter->findings, rule, fold->place, "%zu %ss %s: %s", fold->count, noun, plural, names);
  findings_subject(linter->findings, "model");
  return true;
}

const Name *node_label(const Node *node) {
  return node->name->length || !node->output_count ? node->name : node_outputs(node)->name;
}
