// Telling a report's entries apart, for the viewers that drop those which look alike.
#include "report/report.h"

#include <inttypes.h>
#include <stdio.h>

// FNV-1a, which unlike the tables' hash is the same in every run and release.
static uint64_t digest(const char *path, Slice key) {
  uint64_t hash = 0xcbf29ce484222325;
  Slice parts[] = {{path, strlen(path) + 1}, key};
  for (size_t part = 0; part < COUNT_OF(parts); part++)
    for (size_t at = 0; at < parts[part].length; at++)
      hash = (hash ^ (unsigned char)parts[part].data[at]) * 0x100000001b3;
  return hash;
}

size_t report_repetition(Report *report, const char *path, Slice key) {
  uint64_t hash = digest(path, key);
  void **slot = map_slot(&report->repetitions, &hash, sizeof hash);
  if (slot && !*slot)
    *slot = ARENA_NEW(report->arena, size_t, 1);
  size_t *count = slot ? *slot : NULL;
  return count ? ++*count : 0;
}

void write_fingerprint(Report *report, const char *member, const Outcome *outcome,
                       const onnxcheck_diagnostic *diagnostic) {
  Text *key = &report->scratch;
  text_clear(key);
  if (diagnostic) {
    text_add_slice(key, diagnostic_part(diagnostic, ONNXCHECK_RULE));
    text_add(key, " ");
    text_add_slice(key, diagnostic_part(diagnostic, ONNXCHECK_IDENTITY));
  }
  const char *path = outcome->repository_path;
  char fingerprint[40];
  (void)snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64 ":%zu", digest(path, text_slice(key)),
                 report_repetition(report, path, text_slice(key)));
  write_string(&report->json, member, fingerprint);
}
