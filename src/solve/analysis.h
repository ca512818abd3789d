// Inference and solving together, and the findings that need both. A conclusion about particular sizes is
// confirmed by analysing the model again at those sizes.
#pragma once

#include "solve/phrases.h"
#include "solve/solution.h"

typedef struct Analysis {
  const Model *model;
  InferSettings settings;
  ValueTable *table;
  Findings *findings;
  const Solution *earlier; // that a refinement builds on; or NULL
  int depth;               // of refinements
  size_t first_finding;    // those before it are the structural check's
  Solution solution;
  Finding *error; // the first that inference or solving has found, and no later pass; or NULL

  struct Analysis *unsized; // see analysis_unsized()
  struct Analysis *split;   // if the model works only where one symbol stands for several sizes; else NULL
  struct Analysis *emptied; // if it works only while an input, such as a cache, is empty; else NULL
} Analysis;

// analysis.c

// Set the members before `first_finding`, and zero the others.
void analyse_sizes(Analysis *analysis);
// These three return NULL when memory runs out. The second starts from the original's solution.
Analysis *analysis_with(const Analysis *original, InferSettings settings);
Analysis *analysis_after(const Analysis *original, InferSettings settings);
// The same model with some variables set: a negative size leaves one free.
Analysis *analysis_at(const Analysis *analysis, const int64_t *point);
bool analysis_has_set_sizes(const Analysis *analysis);
// Without the sizes that the user has set; itself if there are none. NULL when memory runs out.
Analysis *analysis_unsized(Analysis *analysis);
// Whether nothing shows that it fails at every size. It takes NULL.
bool analysis_may_run(const Analysis *analysis);
// For one that has not been judged yet.
bool finding_is_error(const Finding *finding);
// Sets `error`, after findings were added or changed.
void analysis_find_error(Analysis *analysis);
// Negative sizes for all the variables, or NULL when memory runs out.
int64_t *free_point(const Analysis *analysis);
// The one size that the user has set for a variable of analysis_unsized(), or -1.
int64_t size_set_for(const Analysis *analysis, const Variable *variable);

// dead_ends.c

// For a model whose requirements no sizes meet: reports that, unless there is a way in which it runs.
void settle_dead_end(Analysis *analysis);

// refine.c

// Where a rank or a formula was lost, analyses the model again with what is known by now, and takes that
// over.
void refine_analysis(Analysis *analysis);

// blame.c

// Gives the finding the sizes of the point that are to blame, and the nearest that work. False if none are.
// If there are `suspects`, it looks only at them and at the variables that they are related to.
bool blame_point(Solution *solution, const int64_t *point, VariableList suspects, Finding *finding);
// Folds the errors of one rule that the same sizes of the user's cause into one, which names them.
void blame_set_sizes(Analysis *analysis);

// caches.c

// By variable: whether the length of a cache may be 0 wherever the rule holds otherwise. NULL when memory
// runs out.
Truth *caches_may_be_empty(Analysis *analysis, const ServingRule *rule);

// ranges.c

// Proves the ranges that the user has asked about, or reports the smallest size that fails.
void check_ranges(Analysis *analysis);
