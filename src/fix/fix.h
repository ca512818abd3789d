// Fixes. Each rides on a finding, and says what it would do whether or not it is to be done.
#pragma once

#include "runtime/catalog.h"
#include "solve/analysis.h"
#include "wire/edit.h"

// Set the members of the first group, and zero the others. All that it makes is in the model's arena.
typedef struct {
  const Model *model;
  const Findings *findings; // judged, and not yet folded
  Analysis *analysis;       // NULL without inference
  const Schemas *schemas;
  const Catalog *targets;
  Edit *edits; // NULL if the fixes are only to be named
  bool allows_unsafe;

  VECTOR(const Finding *) applied;
  Analysis *without_declarations; // see analysis_without_declarations()
  Map memos, new_names;
} Mending;

bool rule_has_fix(RuleId rule);
// Gives the finding its fix, if it has one, and adds the edits if they are wanted.
void mend(Mending *mending, Finding *finding);
// Adds the edits that declare the sizes which the analysis was given.
void write_set_sizes(Mending *mending);
