// Making a finding's message and help from its parts.
#include "api/conclude.h"

#include "base/limits.h"
#include "ir/place.h"

static void add_calls(Text *text, const Related *related) {
  for (int shown = 0; related; related = related->next) {
    const Node *call = related->place.node;
    if (related->relation != RELATED_CALL)
      continue;
    if (shown == LIMIT_CALLS_SHOWN) {
      text_add(text, ", and so on");
      return;
    }
    text_format(text, "%s function '%s', called from ", shown++ ? " in" : "; in", call->function->name->text);
    place_add_path(text, related->place);
    if (call->name->length)
      text_format(text, " '%s'", call->name->text);
  }
}

static void add_likes(Text *text, const Finding *first) {
  size_t shown = 0, count = first->place_count - 1;
  for (const Finding *like = first->next_place; like && shown < LIMIT_FOLDED_NAMES - 1;
       like = like->next_place) {
    const char *name = like->place.node && !like->place.steps[0].field ? node_label(like->place.node)->text
                                                                       : like->subject.name;
    text_format(text, "%s'%s'",
                !shown               ? " (the same in "
                : shown + 1 == count ? " and "
                                     : ", ",
                name ? name : "");
    shown++;
  }
  if (count > shown)
    text_format(text, " and %zu more", count - shown);
  text_add(text, shown ? ")" : "");
}

static void add_clause(Text *text, const Finding *finding) {
  static const char *const provisos[] = {
      [PROVISO_NONE] = "",
      [PROVISO_RUNS] = "if this branch or body runs, ",
      [PROVISO_CALLED] = "if the function is ever called, ",
      [PROVISO_DECLARED] = "if the declared shapes that lead here are right, ",
      [PROVISO_DEFAULT] = "unless the caller overrides an input's default, ",
      [PROVISO_UNCHANGED] = "unless a later release of ONNX allows it, "};
  text_add(text, provisos[finding->judgement.proviso]);
  if (finding->sizes)
    text_format(text, "at %s, ", finding->sizes);
  if (finding->stopped)
    text_format(text, "%s fails where ", finding->stopped);
  if (finding->add_words)
    finding->add_words(text, finding);
  else
    text_add(text, finding->statement);
  add_calls(text, finding->related);
  const char *verb = finding->rule == RULE_TARGET_CANNOT_RUN ? "run" : "load";
  if (finding->unless)
    text_format(text, ", so the model %ss only if %s", verb, finding->unless);
  else if (finding->evidence.is_uncertain)
    text_format(text, ", so the model may not %s", verb);
  if (finding->place_count > 1 && finding->places)
    text_format(text, " (%u %s)", finding->place_count, finding->places);
  else if (finding->likeness)
    add_likes(text, finding);
  if (finding->judgement.ruling == RULING_RAISED)
    text_format(text, ", and %s refuses that", finding->target);
}

static void add_help(Text *text, const Finding *finding) {
  Ruling ruling = finding->judgement.ruling;
  if (ruling == RULING_LOWERED || (ruling == RULING_OVERLOOKED && !finding->help))
    text_format(text, "%s accepts this, but ONNX does not, and other tools may not", finding->target);
  else if (ruling == RULING_OVERLOOKED)
    text_format(text, "%s (%s overlooks this)", finding->help, finding->target);
  else if (ruling == RULING_RAISED && finding->rule == RULE_VENDOR_SCHEMA_MISMATCH &&
           !finding->has_suggestion)
    text_add(text, "remove it, or deploy on the runtime that the model was made for");
  else if (finding->common_help && finding->place_count > 1)
    text_add(text, finding->common_help);
  else if (finding->help)
    text_add(text, finding->help);
}

// NULL if there are no words. Clears them.
static const char *printable(Arena *arena, Text *words) {
  Text clean = {.heap = arena->heap};
  text_add_printable(&clean, text_slice(words));
  text_clear(words);
  return clean.bytes.count ? text_finish(&clean, arena) : NULL;
}

void findings_word(Findings *findings) {
  Arena *arena = findings->arena;
  Text words = {.heap = arena->heap};
  for (size_t i = 0; i < findings->all.count && !arena->heap->exhausted; i++) {
    Finding *finding = findings->all.at[i];
    add_clause(&words, finding);
    finding->message = finding->clause = printable(arena, &words);
    if (finding->speaker && finding->clause)
      finding->message = arena_format(arena, "%s %s", finding->speaker, finding->clause);
    add_help(&words, finding);
    finding->help = printable(arena, &words);
  }
  text_free(&words);
}
