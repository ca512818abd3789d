#include "lint/linter.h"

static void add_words(Text *text, const Finding *finding) {
  const Lint *lint = finding->words;
  size_t count = finding->place_count;
  if (count == 1) {
    text_format(text, "%s '%s' %s", lint->noun, finding->subject.name, lint->singular);
    return;
  }
  text_format(text, "%zu %ss %s: ", count, lint->noun, lint->plural);
  for (size_t i = 0; finding && i < LIMIT_FOLDED_NAMES; i++, finding = finding->next_place)
    text_format(text, "%s'%s'", !i ? "" : i + 1 == count ? " and " : ", ", finding->subject.name);
  if (count > LIMIT_FOLDED_NAMES)
    text_format(text, " and %zu more", count - LIMIT_FOLDED_NAMES);
}

void lint_add_weighed(const Linter *linter, const Lint *lint, Place place, const Name *name,
                      bool is_trivial) {
  if (!findings_wanted(linter->findings, lint->rule))
    return;
  findings_push(linter->findings,
                &(Finding){.rule = lint->rule,
                           .evidence = {.is_trivial = is_trivial},
                           .subject = {name->text, linter->is_unfolded ? NULL : "model", NULL},
                           .place = place,
                           .cause = linter->is_unfolded ? NULL : lint,
                           .help = lint->help,
                           .add_words = add_words,
                           .words = lint});
}

void lint_add(const Linter *linter, const Lint *lint, Place place, const Name *name) {
  lint_add_weighed(linter, lint, place, name, false);
}

void lint_add_node(const Linter *linter, const Lint *lint, const Node *node) {
  lint_add(linter, lint, place_of_node(node), node_label(node));
}
