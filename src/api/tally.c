#include "api/tally.h"

#include "ir/place.h"

typedef struct {
  size_t errors, all;
  const Finding *last;
} TallyEntry;

FindingTally tally_new(Arena *arena) {
  return (FindingTally){map_new(arena)};
}

static TallyEntry *entry_for(FindingTally *tally, Slice key) {
  void **slot = map_slot(&tally->kinds, key.data, key.length);
  if (slot && !*slot)
    *slot = ARENA_NEW(tally->kinds.keys.arena, TallyEntry, 1);
  return slot ? *slot : NULL;
}

// Fixes move and rename nodes and graphs, but not values.
static void add_kind(Text *key, const Finding *finding) {
  const Node *node = finding->place.node;
  const Declaration *declaration = place_declaration(finding->place);
  text_format(key, "%d %s ", (int)finding->judgement.rule, node ? node->op_type->text : "");
  if (node)
    text_add(key, node->output_count ? node_outputs(node)->name->text : "");
  else if (declaration && !finding->place.graph->parent && !finding->place.graph->function)
    text_add(key, declaration->name->text);
}

void tally_findings(FindingTally *tally, const Findings *findings, const SeveritySettings *severities) {
  Text key = {.heap = findings->arena->heap};
  for (size_t i = 0; i < findings->all.count; i++) {
    const Finding *finding = findings->all.at[i];
    onnxcheck_severity own = finding->judgement.severity,
                       set = severity_as_set(severities, finding->judgement.rule, own);
    if (own < ONNXCHECK_ERROR && set < ONNXCHECK_WARNING)
      continue;
    text_clear(&key);
    add_kind(&key, finding);
    TallyEntry *entry = entry_for(tally, text_slice(&key));
    if (entry)
      *entry = (TallyEntry){entry->errors + (own == ONNXCHECK_ERROR || set == ONNXCHECK_ERROR),
                            entry->all + 1, finding};
  }
  text_free(&key);
}

void tally_allow_warnings(FindingTally *allowed, const FindingTally *other) {
  for (size_t i = 0; i < other->kinds.values.count; i++) {
    const TallyEntry *more = other->kinds.values.at[i];
    TallyEntry *entry = entry_for(allowed, name_slice(other->kinds.keys.all.at[i]));
    if (entry && more && more->all > entry->all)
      entry->all = more->all;
  }
}

const Finding *tally_excess(const FindingTally *tally, const FindingTally *allowed) {
  const Finding *warning = NULL;
  for (size_t i = 0; i < tally->kinds.values.count; i++) {
    const Name *key = tally->kinds.keys.all.at[i];
    const TallyEntry *entry = tally->kinds.values.at[i],
                     *limit = map_get(&allowed->kinds, key->bytes, key->length);
    if (entry && entry->errors > (limit ? limit->errors : 0))
      return entry->last;
    if (entry && !warning && entry->all > (limit ? limit->all : 0))
      warning = entry->last;
  }
  return warning;
}
