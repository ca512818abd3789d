#include "lint/linter.h"

static void report_one(const Linter *linter, const Fold *fold, Place place, Slice name) {
  findings_add(linter->findings, fold->rule, place, "%s '%.*s' %s", fold->noun, (int)name.length, name.data,
               fold->singular);
  findings_help(linter->findings, "%s", fold->help);
}

static void add_shown(const Linter *linter, Fold *fold, Place place, Slice name) {
  if (linter->findings->settings->wants_unfolded) {
    report_one(linter, fold, place, name);
    return;
  }
  if (!fold->count)
    fold->place = place;
  if (fold->count < LIMIT_FOLDED_NAMES)
    fold->names[fold->count] = name;
  fold->count++;
}

void fold_add(const Linter *linter, Fold *fold, Place place, const Name *name) {
  add_shown(linter, fold, place, slice_of(name->text));
}

void fold_add_node(const Linter *linter, Fold *fold, const Node *node) {
  Slice name = slice_of(node->name->text);
  add_shown(linter, fold, place_of_node(node),
            name.length || !node->output_count ? name : slice_of(node_outputs(node)->name->text));
}

static const char *listed_names(Arena *arena, const Fold *fold) {
  Text text = {.heap = arena->heap};
  for (size_t i = 0; i < fold->count && i < LIMIT_FOLDED_NAMES; i++)
    text_format(&text, "%s'%.*s'",
                !i                     ? ""
                : i + 1 == fold->count ? " and "
                                       : ", ",
                (int)fold->names[i].length, fold->names[i].data);
  if (fold->count > LIMIT_FOLDED_NAMES)
    text_format(&text, " and %zu more", fold->count - LIMIT_FOLDED_NAMES);
  return text_finish(&text, arena);
}

void fold_report(const Linter *linter, const Fold *fold) {
  if (!fold->count || !findings_wanted(linter->findings, fold->rule))
    return;
  if (fold->count == 1) {
    report_one(linter, fold, fold->place, fold->names[0]);
  } else {
    findings_add(linter->findings, fold->rule, fold->place, "%zu %ss %s: %s", fold->count, fold->noun,
                 fold->plural, listed_names(linter->scratch, fold));
    findings_help(linter->findings, "%s", fold->help);
  }
  findings_subject(linter->findings, "model");
}
