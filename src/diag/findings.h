// The sink that every pass reports to. It keeps all: api/conclude.h judges, folds, filters and words them.
#pragma once

#include <stdint.h>

#include "base/map.h"
#include "base/text.h"
#include "diag/judge.h"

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

// What a finding is about. Baselines know it by this, and never by its words: see api/identity.h.
typedef struct {
  const char *name;          // of the thing at fault, where the place does not name it; or NULL
  const char *key;           // for a finding that stands for many places or for none; else NULL
  const struct Graph *scope; // the graph that the key holds in; NULL for the whole model
} Subject;

// Another place that has a part in a finding.
typedef enum { RELATED_DEFINITION, RELATED_DECLARATION, RELATED_CALL, RELATED_REQUIREMENT } Relation;

typedef struct Related {
  Relation relation;
  Place place;
  struct Related *next;
} Related;

// What a pass has found at one place.
typedef struct Finding {
  RuleId rule;
  Evidence evidence;
  Subject subject;
  Place place;
  Related *related;         // calls come innermost first
  const onnxcheck_fix *fix; // or NULL: see fix/fix.h
  const void *cause;        // the findings of one cause are folded into the first; or NULL
  const void *likeness;     // the same for findings that a baseline must know one by one

  // Unless the structural check sees it used: the value, or else the function that the finding is in.
  bool is_harmless_unused;
  const struct Value *value;
  bool is_superseded;   // by a target's finding of the rule `successor`
  uint8_t kernel_limit; // KernelLimit, with `stopped`
  RuleId successor;
  struct Finding *restated; // the finding that a target's says again, as a failure; or NULL

  // The pass's words, in any bytes. A statement is a lower-case clause, with names in single quotes.
  const char *statement, *help;
  const char *common_help; // in place of `help`, once several are folded; or NULL
  bool has_suggestion;     // the help names what was probably meant
  const char *speaker;     // the target that the statement is said of; or NULL
  const char *target;      // that refuses it, or that all accept it
  const char *stopped;     // the target whose kernel fails on it; or NULL
  const char *sizes;       // at which it shows, as "seq=513", if the user did not give just those; or NULL
  const char *unless;      // what the target's optimiser would have to do; or NULL
  const char *places;      // what to call them in a count, as "nodes"; NULL for no count
  // In place of the statement, for words that depend on all the places.
  void (*add_words)(Text *text, const struct Finding *finding);
  const void *words;

  // What becomes of it.
  Judgement judgement;
  uint32_t sequence, place_count;
  struct Finding *next_place;
  const char *message, *clause; // printable. The clause is the message without its speaker
} Finding;

// Start one with findings_new().
typedef struct {
  Arena *arena;
  // Whether nothing would read a finding of the rule, so that a costly search can be skipped. May be NULL.
  bool (*is_needless)(const void *reader, RuleId rule);
  const void *reader;
  VECTOR(Finding *) all;
  Map causes, likenesses; // to the first finding of each
  Finding spare;          // stands in when memory has run out
} Findings;

Findings findings_new(Arena *arena);

static inline bool findings_wanted(const Findings *findings, RuleId rule) {
  return !findings->is_needless || !findings->is_needless(findings->reader, rule);
}

// These never return NULL.
Finding *findings_push(Findings *findings, const Finding *finding);
Finding *findings_add(Findings *findings, RuleId rule, Place place, const char *format, ...) COLD
    PRINTF_LIKE(4);
Finding *findings_vadd(Findings *findings, RuleId rule, Place place, const char *format, va_list arguments)
    VPRINTF_LIKE(4);
Finding *findings_last(Findings *findings);

// These complete the last finding.
void findings_help(Findings *findings, const char *format, ...) PRINTF_LIKE(2);
void findings_vhelp(Findings *findings, const char *format, va_list arguments) VPRINTF_LIKE(2);
void findings_about(Findings *findings, const char *name);
void findings_key(Findings *findings, const char *format, ...) PRINTF_LIKE(2);
void findings_relate(Findings *findings, Relation relation, Place place);

// For a fault of a node whose opset is newer than any that is known.
void findings_allow_for_later_opset(Finding *finding);
// Findings with the same key are one fault in several nodes, as in each layer of a model.
void findings_liken(Findings *findings, Slice key);

// One fault that may show in many places. It has no padding.
typedef struct {
  const void *name, *qualifier, *scope;
  uint64_t detail;
  uint32_t rule, variant;
} Cause;

// If the cause has a finding, adds one like it at this place, which saves finding its words again.
bool findings_repeat(Findings *findings, Cause cause, Place place);
// Makes the last finding the first of its cause.
void findings_lead(Findings *findings, Cause cause, const char *places);
