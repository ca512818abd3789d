// Telling a report's entries apart, for the viewers that drop those which look alike.
#pragma once

#include "report/report.h"

// How often, this time included, the report has met `key` in a file of this path.
size_t report_repetition(Report *report, const char *path, Slice key);
// Writes a member that is unique in the report, and stays the same when other nodes are added or moved.
// `diagnostic` is NULL for the file's failure.
void write_fingerprint(Report *report, const char *member, const Outcome *outcome,
                       const onnxcheck_diagnostic *diagnostic);
