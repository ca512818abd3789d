#include "report/verdict_words.h"

#include "base/limits.h"

typedef struct {
  RemarkHandler handle;
  void *context;
  Text line;
} Remarks;

static void add_remark(Remarks *remarks) {
  remarks->handle(remarks->context, text_slice(&remarks->line));
  text_clear(&remarks->line);
}

// The reasons that decide a verdict, a line each. The row names the target, so they need not.
static void add_reasons(Remarks *remarks, const onnxcheck_reason *reason, onnxcheck_effect effect) {
  size_t count = 0;
  for (; reason; reason = reason->next) {
    if (reason->effect != effect || ++count > LIMIT_REASONS_SHOWN)
      continue;
    if (strcmp(reason->rule->group, "target") != 0)
      text_format(&remarks->line, "%s%s: ", effect == ONNXCHECK_LOADS ? "despite " : "", reason->rule->name);
    text_add(&remarks->line, reason->clause);
    add_remark(remarks);
  }
  if (count > LIMIT_REASONS_SHOWN) {
    text_format(&remarks->line, "and %zu more", count - LIMIT_REASONS_SHOWN);
    add_remark(remarks);
  }
}

static void add_device_use(Remarks *remarks, const onnxcheck_device_use *device) {
  size_t total = device->on_device + device->on_cpu, count = 0;
  text_format(&remarks->line, "%zu%% of the nodes on the device",
              total ? device->on_device * 100 / total : 100);
  const char *shown[LIMIT_REASONS_SHOWN];
  for (const onnxcheck_fallback *fallback = device->fallbacks; fallback; fallback = fallback->next) {
    size_t known = 0;
    while (known < count && strcmp(shown[known], fallback->op) != 0)
      known++;
    if (known < count)
      continue;
    text_format(&remarks->line, "%s%s",
                count ? ", " : "; on the CPU: ", count < COUNT_OF(shown) ? fallback->op : "...");
    if (count == COUNT_OF(shown))
      break;
    shown[count++] = fallback->op;
  }
  if (device->crossings)
    text_format(&remarks->line, " (%zu crossing%s)", device->crossings, PLURAL(device->crossings));
  add_remark(remarks);
}

static bool reasons_agree(const onnxcheck_reason *a, const onnxcheck_reason *b) {
  for (; a && b; a = a->next, b = b->next)
    if (a->effect != b->effect || strcmp(a->clause, b->clause) != 0)
      return false;
  return a == b;
}

const onnxcheck_verdict *verdict_row_end(const onnxcheck_verdict *verdict) {
  const onnxcheck_verdict *next;
  while ((next = verdict->next) && next->is_next_release && !next->device &&
         next->is_verified == verdict->is_verified && reasons_agree(verdict->reasons, next->reasons) &&
         reasons_agree(verdict->run_reasons, next->run_reasons))
    verdict = next;
  return verdict;
}

Slice verdict_row_name(Text *name, const onnxcheck_verdict *first) {
  const onnxcheck_verdict *last = verdict_row_end(first);
  text_clear(name);
  text_add(name, first->target);
  if (last != first)
    text_format(name, " to %s", strrchr(last->target, '-') + 1);
  return text_slice(name);
}

const char *verdict_answer(onnxcheck_effect effect) {
  return effect == ONNXCHECK_LOADS ? "yes" : effect == ONNXCHECK_UNSURE ? "maybe" : "no";
}

void verdict_word_remarks(Heap *heap, const onnxcheck_verdict *verdict, RemarkHandler handle, void *context) {
  Remarks remarks = {handle, context, {.heap = heap}};
  if (verdict->runs == verdict->effect)
    add_reasons(&remarks, verdict->reasons, verdict->effect);
  else
    add_reasons(&remarks, verdict->run_reasons, verdict->runs);
  if (verdict->device && verdict->effect != ONNXCHECK_REFUSES)
    add_device_use(&remarks, verdict->device);
  if (verdict->judged_by) {
    text_format(&remarks.line, "judged by %s", verdict->judged_by);
    add_remark(&remarks);
  }
  text_free(&remarks.line);
}
