// Saying what a file is, once it has failed to load as a model.
#pragma once

#include "diag/findings.h"
#include "wire/source.h"

// These return true if they know the file, and have added a finding.
bool identify_by_signature(Source *source, Findings *findings);
// For a source of at most LIMIT_MODEL_BYTES.
bool identify_other_protobuf(Source *source, Findings *findings);

// Adds a finding for a file that nothing else explains.
void identify_as_unknown(Source *source, Findings *findings);
// Adds the finding "the file is `what`, not an ONNX model". Returns true.
bool identify_as(Findings *findings, const char *what, const char *remedy);
bool identify_is_text(Source *source);
