#include "lint/linter.h"

static void report_one(const Linter *linter, const Fold *fold, Place place, const char *name) {
  findings_add(linter->findings, fold->rule, place, "%s '%s' %s", fold->noun, name, fold->singular);
  findings_help(linter->findings, "%s", fold->help);
}

void fold_add(const Linter *linter, Fold *fold, Place place, const Name *name) {
  if (linter->findings->settings->wants_unfolded) {
    report_one(linter, fold, place, name->text);
    return;
  }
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

void fold_report(const Linter *linter, const Fold *fold) {
  if (!fold->count || !findings_wanted(linter->findings, fold->rule))
    return;
  if (fold->count == 1) {
    report_one(linter, fold, fold->place, fold->names[0]->text);
  } else {
    findings_add(linter->findings, fold->rule, fold->place, "%zu %ss %s: %s", fold->count, fold->noun,
                 fold->plural, listed_names(linter->scratch, fold));
    findings_help(linter->findings, "%s", fold->help);
  }
  findings_subject(linter->findings, "model");
}

const Name *node_label(const Node *node) {
  return node->name->length || !node->output_count ? node->name : node_outputs(node)->name;
}
