// The sink that every pass reports to.
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "diag/rules.h"

// One step of a location path: `field`, or `field[index]`.
typedef struct {
  const char *field; // static; NULL for no step
  int32_t index;     // PLACE_NO_INDEX for a singular field
} PlaceStep;

enum { PLACE_NO_INDEX = -1, PLACE_STEPS = 3 };

// Where a finding is: the model, a graph in it or a node of that graph, and then some steps further in.
// ir/place.h makes places and spells them.
typedef struct {
  const struct Graph *graph;
  const struct Node *node;
  PlaceStep steps[PLACE_STEPS];
  uint32_t offset; // of the record in the file
} Place;

typedef struct {
  RuleId rule;
  Severity severity; // the rule's, unless a pass or the user has changed it
  Place place;
  const char *message;       // printable, like help
  const char *help;          // or NULL
  const char *subject;       // or NULL: see findings_subject()
  const struct Graph *scope; // the graph that the subject is in; NULL for the whole model
  size_t sequence;
  bool has_suggestion; // the help names what was probably meant
} Finding;

// What the user asked for. Zeroed, it leaves every rule as it is, and notes off.
typedef struct {
  bool is_set[RULE_COUNT];
  Severity severity[RULE_COUNT];
  bool wants_notes;
  bool wants_unfolded; // a finding for each occurrence of a lint
} SeveritySettings;

typedef struct {
  Arena *arena;
  const SeveritySettings *settings;
  VECTOR(Finding) all;
  bool was_last_dropped;
} Findings;

// False if the rule's findings would be dropped, so that a pass can skip the work.
bool findings_wanted(const Findings *findings, RuleId rule);

// A message is a lower-case clause without a full stop, with names in single quotes. Its arguments may hold
// any bytes: it is made printable here.
void findings_add(Findings *findings, RuleId rule, Place place, const char *format, ...) COLD PRINTF_LIKE(4);
// Says what to do about the finding that was added last.
void findings_help(Findings *findings, const char *format, ...) PRINTF_LIKE(2);
void findings_vhelp(Findings *findings, const char *format, va_list arguments) VPRINTF_LIKE(2);
// For a finding that stands for many places, or for none: names what it is about, such as an operator.
// Baselines then know the finding that was added last by this, whichever place comes first.
void findings_subject(Findings *findings, const char *format, ...) PRINTF_LIKE(2);
// The finding that was added last, or NULL if it was dropped.
Finding *findings_last(Findings *findings);

// Applies the user's severities and sorts the findings into model order.
void findings_finish(Findings *findings);
void findings_free(Findings *findings);
