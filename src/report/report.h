// Reports, written file by file as results come, so that none is held whole unless its size is bounded.
#pragma once

#include "base/map.h"
#include "report/outcome.h"
#include "report/stream.h"
#include "json/results.h"

typedef struct {
  const struct Format *format;
  Stream *stream;
  Arena *arena;
  bool has_values, is_quiet;

  // Of the current file: what fits under the cap, in model order, and what does not.
  Diagnostics shown;
  Counts omitted;

  // For the formats' own use.
  JsonWriter json;
  bool is_after_table;
  Text scratch;
  VECTOR(Outcome) unchecked; // that have to wait for the end
  Names rules;               // that were shown
  Map repetitions;           // see report_repetition
  Map local_files;           // see source_files.h
  Text anchor_path;
  struct Page *page;       // see page.h
  struct Backlog *backlog; // see sarif_backlog.h
} Report;

typedef struct Format {
  size_t default_cap;
  bool wants_excerpts, wants_repository_paths;
  void (*begin)(Report *report); // may be NULL, like `end`
  void (*add)(Report *report, const Outcome *outcome);
  void (*end)(Report *report, const Summary *summary);
} Format;

extern const Format text_report, json_report, sarif_report, github_report, gitlab_report, junit_report;
extern const Format diff_text_report, diff_json_report;
extern const Format info_text_report, targets_text_report, json_report_without_summary;
// For every command: it shows what the outcome has.
extern const Format markdown_report;

// For the text of `info` and `targets`. A file with no `content` gets its diagnostics in place of a table,
// and then this returns false.
bool text_begin_table(Report *report, const Outcome *outcome, const void *content);

// Set the members of the first group, and zero the others.
void report_begin(Report *report);
void report_add(Report *report, const Outcome *outcome);
void report_end(Report *report, const Summary *summary);
void report_free(Report *report);
// The `end` of a format that has nothing after its list.
void end_json(Report *report, const Summary *summary);

// values.c

void values_add_text(Stream *stream, const Outcome *outcome);
// The member "values". `result` may be NULL.
void values_write(Report *report, const onnxcheck_result *result);

// sizes.c

void sizes_add_text(Stream *stream, const char *path, const onnxcheck_sizes *sizes);

// repair.c

void repair_add_text(Stream *stream, const Outcome *outcome);
// Its members.
void repair_write(JsonWriter *json, const Outcome *outcome);

// fingerprint.c

// How often, this time included, the report has met `key` in a file of this path.
size_t report_repetition(Report *report, const char *path, Slice key);
// Writes a member that is unique in the report, and stays the same when other nodes are added or moved.
// `diagnostic` is NULL for the file's failure.
void write_fingerprint(Report *report, const char *member, const Outcome *outcome,
                       const onnxcheck_diagnostic *diagnostic);
