// The structural check: everything that needs no inference.
#pragma once

#include "diag/findings.h"
#include "ir/model.h"
#include "schema/registry.h"

// Also fills in the fields that the model's structs mark as "set by the structural check", which every later
// pass needs, whatever it finds and whichever rules are off. They are incomplete if memory runs out.
void check_structure(Model *model, const Schemas *schemas, Findings *findings);
