// The differences in what `info` and `targets` say of two models.
#include <inttypes.h>
#include <stdlib.h>

#include "api/diff.h"
#include "base/quantity.h"
#include "json/results.h"

// The worst of the reasons.
static const onnxcheck_reason *deciding_reason(const onnxcheck_verdict *verdict) {
  const onnxcheck_reason *worst = NULL;
  for (int list = 0; list < 2; list++)
    for (const onnxcheck_reason *reason = list ? verdict->run_reasons : verdict->reasons; reason;
         reason = reason->next)
      if (reason->effect > (worst ? worst->effect : ONNXCHECK_LOADS) && !diff_overlooks(reason->rule))
        worst = reason;
  return worst;
}

static onnxcheck_effect effect_of(const onnxcheck_verdict *verdict) {
  return deciding_reason(verdict) ? deciding_reason(verdict)->effect : ONNXCHECK_LOADS;
}

static void compare_fallbacks(Differences *differences, const onnxcheck_verdict *old,
                              const onnxcheck_verdict *new) {
  const onnxcheck_device_use *was = old->device, *is = new->device;
  if (!was || !is || was->on_cpu == is->on_cpu || effect_of(new) == ONNXCHECK_REFUSES ||
      effect_of(old) == ONNXCHECK_REFUSES)
    return;
  text_format(&differences->words, "%s left %zu node%s to the CPU, and now leaves %zu", new->target,
              was->on_cpu, PLURAL(was->on_cpu), is->on_cpu);
  differences_add(differences, TOPIC_TARGETS, "target");
}

// Releases that follow each other, and have changed alike, share a line. Losses come first.
void compare_targets(Differences *differences, const onnxcheck_verdict *all_old,
                     const onnxcheck_verdict *all_new) {
  for (int wants_gains = 0; wants_gains <= 1; wants_gains++) {
    for (const onnxcheck_verdict *old = all_old, *new = all_new; old &&new;
         old = old->next, new = new->next) {
      onnxcheck_effect was = effect_of(old), is = effect_of(new);
      if (strcmp(old->target, new->target) != 0 || was == is || (is < was) != wants_gains)
        continue;
      const onnxcheck_verdict *first = new;
      while (old->next && new->next &&new->next->is_next_release &&
             effect_of(old->next) == was &&effect_of(new->next) == is) {
        old = old->next;
        new = new->next;
      }
      text_format(&differences->words, "%s%s %s%s%s", is == ONNXCHECK_UNSURE ? "may have " : "",
                  wants_gains ? "gained" : "lost", first->target, first == new ? "" : " to ",
                  first == new ? "" : new->target);
      if (deciding_reason(new))
        text_format(&differences->words, ": %s", deciding_reason(new)->clause);
      differences_add(differences, TOPIC_TARGETS, "target");
    }
  }
  for (; all_old && all_new; all_old = all_old->next, all_new = all_new->next)
    compare_fallbacks(differences, all_old, all_new);
}

// One figure of both models.
typedef struct {
  const char *name;
  int64_t of[2];
  size_t position;
} Figure;

typedef struct {
  Map by_name;
  Text name;
} Figures;

static void note_figure(Figures *figures, int side, onnxcheck_bytes domain, onnxcheck_bytes name,
                        int64_t value) {
  Arena *arena = figures->by_name.keys.arena;
  text_clear(&figures->name);
  text_add_slice(&figures->name, slice_of_bytes(domain));
  text_add(&figures->name, domain.length && name.length   ? "."
                           : domain.length || name.length ? ""
                                                          : "ai.onnx");
  text_add_slice(&figures->name, slice_of_bytes(name));
  void **slot = map_slot(&figures->by_name, text_string(&figures->name), figures->name.bytes.count);
  if (slot && !*slot)
    *slot = arena_copy(
        arena, &(Figure){text_shown(arena, text_slice(&figures->name)), {0}, figures->by_name.values.count},
        1, sizeof(Figure));
  if (slot && *slot)
    ((Figure *)*slot)->of[side] = value;
}

static uint64_t change_of(const Figure *figure) {
  return figure->of[1] > figure->of[0] ? (uint64_t)figure->of[1] - (uint64_t)figure->of[0]
                                       : (uint64_t)figure->of[0] - (uint64_t)figure->of[1];
}

static int compare_figures(const void *left, const void *right) {
  const Figure *a = *(void *const *)left, *b = *(void *const *)right;
  return change_of(a) != change_of(b) ? (change_of(a) < change_of(b) ? 1 : -1)
         : a->position < b->position  ? -1
                                      : 1;
}

// Sorts them, the greatest change first, and returns how many have changed. That is the end of it as a map.
static size_t sort_figures(Figures *figures) {
  size_t count = figures->name.heap->exhausted ? 0 : figures->by_name.values.count;
  text_free(&figures->name);
  if (count)
    qsort((void *)figures->by_name.values.at, count, sizeof(void *), compare_figures);
  while (count && !change_of(figures->by_name.values.at[count - 1]))
    count--;
  return count;
}

static Figures figures_new(Arena *arena) {
  return (Figures){map_new(arena), {.heap = arena->heap}};
}

// 97.5 MiB -> 24.6 MiB (-75%)
static void add_change(Text *words, int64_t was, int64_t is, void (*add_number)(Text *, int64_t)) {
  double percent = was ? ((double)is - (double)was) * 100 / (double)was : 0;
  bool is_slight = was && percent > -1 && percent < 1;
  (is_slight ? add_grouped : add_number)(words, was);
  text_add(words, " -> ");
  (is_slight ? add_grouped : add_number)(words, is);
  if (is_slight)
    text_add(words, add_number == add_size ? " bytes" : "");
  else if (was && is)
    text_format(words, " (%+.0f%%)", percent);
}

static void compare_versions(Differences *differences, const onnxcheck_info *const infos[static 2]) {
  Figures opsets = figures_new(differences->arena);
  for (int side = 0; side < 2; side++)
    for (const onnxcheck_import *import = infos[side]->opsets; import; import = import->next)
      note_figure(&opsets, side, import->domain, (onnxcheck_bytes){"", 0}, import->version);
  for (size_t i = 0, count = sort_figures(&opsets); i < count; i++) {
    const Figure *opset = opsets.by_name.values.at[i];
    if (opset->of[0] && opset->of[1])
      text_format(&differences->words, "opset of %s: %" PRId64 " -> %" PRId64, opset->name, opset->of[0],
                  opset->of[1]);
    else
      text_format(&differences->words, "opset %" PRId64 " of %s is %s imported", opset->of[opset->of[1] != 0],
                  opset->name, opset->of[1] ? "now" : "no longer");
    differences_add(differences, TOPIC_OPSETS, "opset");
  }
  if (infos[0]->ir_version == infos[1]->ir_version)
    return;
  text_format(&differences->words, "IR version: %" PRId64 " -> %" PRId64, infos[0]->ir_version,
              infos[1]->ir_version);
  differences_add(differences, TOPIC_OPSETS, "opset");
}

static void tell_weights(Differences *differences, const char *name, int64_t was, int64_t is) {
  text_format(&differences->words, "%s: ", name);
  add_change(&differences->words, was, is, add_size);
  differences_add(differences, TOPIC_WEIGHTS, "weight");
}

void compare_contents(Differences *differences, const onnxcheck_info *old, const onnxcheck_info *new) {
  const onnxcheck_info *const infos[] = {old, new};
  compare_versions(differences, infos);
  Figures types = figures_new(differences->arena), operators = figures_new(differences->arena);
  for (int side = 0; side < 2; side++) {
    for (const onnxcheck_tally *tally = infos[side]->element_types; tally; tally = tally->next)
      note_figure(&types, side, tally->domain, tally->name, tally->bytes);
    for (const onnxcheck_tally *tally = infos[side]->operators; tally; tally = tally->next)
      note_figure(&operators, side, tally->domain, tally->name, tally->count);
  }
  size_t count = sort_figures(&types);
  if (count > 1)
    tell_weights(differences, "in all", info_weight_bytes(old), info_weight_bytes(new));
  for (size_t i = 0; i < count; i++) {
    const Figure *type = types.by_name.values.at[i];
    tell_weights(differences, type->name, type->of[0], type->of[1]);
  }
  count = sort_figures(&operators);
  for (size_t i = 0; i < count && i < LIMIT_MEMBERS_SHOWN; i++) {
    const Figure *op = operators.by_name.values.at[i];
    text_format(&differences->words, "%s%s %" PRId64 " -> %" PRId64, i ? ", " : "", op->name, op->of[0],
                op->of[1]);
  }
  if (count > LIMIT_MEMBERS_SHOWN)
    text_format(&differences->words, " and %zu more", count - LIMIT_MEMBERS_SHOWN);
  if (count)
    differences_add(differences, TOPIC_OPERATORS, "node");
}

void compare_costs(Differences *differences, const onnxcheck_cost *old, const onnxcheck_cost *new,
                   bool tells_memory) {
  for (int is_memory = 0; old && new &&is_memory <= tells_memory; is_memory++) {
    int64_t was = is_memory ? old->sample_peak_bytes : old->sample_macs,
            is = is_memory ? new->sample_peak_bytes : new->sample_macs;
    const char *old_gap = is_memory ? old->memory_gap : old->macs_gap,
               *gap = is_memory ? new->memory_gap : new->macs_gap;
    if (was == is || was == ONNXCHECK_UNKNOWN || is == ONNXCHECK_UNKNOWN)
      continue;
    Text *words = &differences->words;
    text_add(words, is_memory ? "peak memory: " : "multiply-accumulates: ");
    add_change(words, was, is, is_memory ? add_size : add_magnitude);
    text_format(words, "%s%s", *new->sample ? " at " : "", new->sample);
    if (*old->sample && strcmp(old->sample, new->sample) != 0)
      text_format(words, "; the older one at %s", old->sample);
    if (gap || old_gap)
      text_format(words, "; the %s figure is incomplete, as %s", gap ? "newer" : "older",
                  gap ? gap : old_gap);
    differences_add(differences, TOPIC_COSTS, "cost");
  }
}
