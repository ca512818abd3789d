// What is behind an onnxcheck_result. Once the check is over, nothing here leads to the checker or the file.
#pragma once

#include "api/identity.h"
#include "diag/findings.h"
#include "fix/fix.h"
#include "ir/value_table.h"
#include "runtime/target.h"
#include "solve/comparison.h"
#include "wire/source.h"

struct onnxcheck_diagnostic {
  const Finding *finding;
  const onnxcheck_location *occurrences, *related;
  const char *excerpt;            // or NULL
  const onnxcheck_source *source; // or NULL
  Identity identity;
};

typedef ARRAY(const onnxcheck_graph_node *) Readers;

// What the API needs to show values and graphs, whose handles are the model's own structs. The first two
// arrays are set aside by the check and touched when first needed, so that asking cannot fail and not asking
// costs nothing.
typedef struct ModelView {
  const Model *model;
  const ValueTable *table;
  const Value **listed, **by_name; // those outside functions; all, with each graph's sorted by name
  size_t listed_count;
  bool is_sorted;
  Readers *readers; // by value; NULL until they are asked for
  Text spelling;
  Names texts; // each text that was handed out, once
} ModelView;

struct onnxcheck_result {
  Heap heap;
  Arena arena;
  Source source;
  Model model;
  GivenSizes sizes; // that were used; only the names outlast the check
  ValueTable table;
  Analysis analysis;       // zeroed without inference. Its settings do not outlast the check
  const Analysis *unsized; // of an older model, without the sizes that were set
  Constraints served;      // the same: its simple rule
  Findings findings;
  const struct FixRound *round; // NULL for a mere check, and once that is over
  Mending mending;
  onnxcheck_diagnostic *diagnostics; // one for each finding
  size_t counts[ONNXCHECK_ERROR + 1];
  ModelView view; // zeroed if the file is no model
  const onnxcheck_info *info;
  const onnxcheck_verdict *verdicts;
  const onnxcheck_sizes *accepted;
  const onnxcheck_repair *repair;
  const struct Outline *outline; // under ONNXCHECK_COMPARABLE, or for a comparison
  const onnxcheck_diff *diff;
  const char *info_json, *verdicts_json, *sizes_json;
};

// Turns the worded findings into diagnostics.
void result_add_diagnostics(onnxcheck_result *result, bool wants_excerpts);
// These give their structs in the model's arena, or NULL when memory runs out.
onnxcheck_location *location_of(Arena *arena, Place place, const char *relation);
const onnxcheck_sizes *model_sizes(Analysis *original);
const onnxcheck_cost *model_cost(Analysis *analysis);
// `analysis` is NULL without inference.
const onnxcheck_info *model_info(const Model *model, Analysis *analysis);
const onnxcheck_verdict *model_verdicts(Candidate candidate, const Analysis *analysis);
// NULL for a target that has a profile.
const char *target_judged_by(Arena *arena, const Target *target);

int64_t info_weight_bytes(const onnxcheck_info *info);

void view_start(ModelView *view, const Model *model, const ValueTable *table);

// The API's ways to return a string. `length` may be NULL.
static inline const char *hand_out(Slice text, size_t *length) {
  if (length)
    *length = text.length;
  return text.data;
}

static inline onnxcheck_bytes bytes_of(const Name *name) {
  return (onnxcheck_bytes){name->bytes, name->length};
}

// Lists are built from their last item to their first. Puts a copy of the item, whose `next` is the list, in
// front.
#define PREPEND(arena, list, Item, ...) \
  ((list) = arena_copy(arena, &(Item){.next = (list), __VA_ARGS__}, 1, sizeof(Item)))

// excerpt.c

// Adds printable lines, bounded in number and length, with no newline after the last. `place` has a node.
void excerpt_add(Text *text, const ValueTable *table, Place place);
