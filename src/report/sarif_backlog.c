#include "report/sarif_backlog.h"

#include "base/limits.h"

// How many of this severity fit, after the more severe ones.
static size_t room_for(const Backlog *backlog, onnxcheck_severity severity) {
  size_t taken = 0;
  for (onnxcheck_severity worse = ONNXCHECK_ERROR; worse > severity; worse--)
    taken += backlog->held.of[worse];
  return taken < LIMIT_SARIF_RESULTS ? LIMIT_SARIF_RESULTS - taken : 0;
}

bool backlog_admit(Backlog *backlog, onnxcheck_severity severity) {
  bool has_room = backlog->held.of[severity] < room_for(backlog, severity);
  backlog->over_limit.of[severity] += !has_room;
  return has_room;
}

void backlog_add(Backlog *backlog, Arena *arena, onnxcheck_severity severity, Slice json) {
  HeldResult result = {arena_string(arena, json), severity};
  if (result.json && json.length && VECTOR_PUSH(arena, backlog->results, result))
    backlog->held.of[severity]++;
}

void backlog_write(Backlog *backlog, Report *report) {
  Counts written = {0};
  for (size_t i = 0; i < backlog->results.count; i++) {
    const HeldResult *result = &backlog->results.at[i];
    if (written.of[result->severity] == room_for(backlog, result->severity)) {
      backlog->over_limit.of[result->severity]++;
      continue;
    }
    written.of[result->severity]++;
    text_add(&report->stream->text, report->json.has_item ? result->json : result->json + 1);
    report->json.has_item = true;
    stream_flush_if_full(report->stream);
  }
}
