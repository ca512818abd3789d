// Findings about a file that is meant to be a model, but that protobuf cannot read to its end.
#pragma once

#include "diag/findings.h"
#include "wire/layout.h"
#include "wire/source.h"

// `model` is the layout of ModelProto.
void damage_report_flaw(Source *source, const Layout *model, Flaw flaw, uint32_t offset, Findings *findings);
void damage_report_trailing_bytes(const Source *source, uint32_t offset, Findings *findings);
void damage_report_size(const Source *source, Findings *findings);
