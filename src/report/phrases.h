// What several formats say in the same way.
#pragma once

#include "report/report.h"

Style severity_style(onnxcheck_severity severity);

// These add printable text.

// graph.node[12] '/stem/conv'; nothing for the file as a whole.
void add_place(Text *out, const onnxcheck_diagnostic *diagnostic);
// net.py:42  return a + skip
void add_source(Report *report, Text *out, const onnxcheck_source *source);
// The message, place, source and help, for a format that has no field for each.
void add_whole_message(Report *report, Text *out, const onnxcheck_diagnostic *diagnostic,
                       const char *separator);
// The same, into the scratch text, and after the model's path if the finding is shown in another file.
void add_anchored_message(Report *report, const Outcome *outcome, const onnxcheck_diagnostic *diagnostic,
                          const char *separator);
// 2 errors and 1 warning
void add_counts(Text *out, const Counts *counts);
// 2 errors and 1 warning in 3 files
void add_summary(Text *out, const Summary *summary);

// 2 findings can be fixed with `onnxcheck fix`; nothing if none can
void add_fixable(Text *out, const Summary *summary);
