// faulty-library settings|results|ranges|fixes|differences SCHEMAS OPERATORS TARGET MODEL...: fails each
// allocation in turn, of the calls that set a checker up, or of those that check, fix or compare each model
// with the one before. A call must either say that memory ran out or give the whole answer, give that answer
// when it is tried again, and leak nothing.
#include <jansson.h>
#include <onnxcheck.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/macros.h"
#include "inject.h"

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

typedef struct {
  const char *schemas, *operators, *target, *model, *older_model;
  onnxcheck_checker *checker;
  uint64_t digest; // of all the answers
} Session;

static const char *current_model;
static long current_point, live_states;

static _Noreturn void fail(int line, const char *condition) {
  fprintf(stderr, "%s, fault %d at allocation %ld: line %d: %s\n", current_model, (int)injection.fault,
          current_point, line, condition);
  abort();
}

static void note(Session *session, const char *text, size_t length) {
  session->digest = hash_bytes((HashKey){0x9e3779b97f4a7c15U, session->digest}, text, text ? length : 0);
}

static void note_string(Session *session, const char *text) {
  note(session, text, text ? strlen(text) : 0);
}

// Whether to try the call again, now with all the memory that it wants.
static bool ran_out(onnxcheck_status status) {
  if (status != ONNXCHECK_NO_MEMORY)
    return false;
  REQUIRE(injection.fault && injection.countdown < 0);
  injection.fault = FAULT_NONE;
  return true;
}

static bool must_repeat(Session *session, onnxcheck_status status) {
  if (status == ONNXCHECK_NO_MEMORY)
    REQUIRE(strcmp(onnxcheck_error(session->checker), "out of memory") == 0);
  else
    note_string(session, status == ONNXCHECK_OK ? "" : onnxcheck_error(session->checker));
  return ran_out(status);
}

#define CALL(session, function, ...) while (must_repeat(session, function((session)->checker, __VA_ARGS__)))

static void *init_state(onnxcheck_node *node, void *user_data) {
  size_t count;
  (void)onnxcheck_node_ints(node, "axes", &count);
  (void)onnxcheck_node_floats(node, "gains", &count);
  (void)onnxcheck_node_strings(node, "modes", &count);
  REQUIRE(onnxcheck_node_string(node, "mode", NULL));
  live_states++;
  return user_data;
}

static onnxcheck_status infer_node(onnxcheck_node *node, void *state) {
  (void)state;
  onnxcheck_dim dims[] = {onnxcheck_node_combine(node, onnxcheck_node_input_dim(node, 0, 0), '*', 2),
                          onnxcheck_node_input_element(node, 1, 0)};
  onnxcheck_node_set_output(node, 0, 0, dims, 2);
  if (onnxcheck_node_int(node, "factor") == 6)
    onnxcheck_node_fail(node, "has too large a factor", "make it smaller");
  return ONNXCHECK_OK;
}

static void free_state(void *state) {
  (void)state;
  live_states--;
}

static void set_up(Session *session) {
  while (!(session->checker = onnxcheck_new()))
    (void)ran_out(ONNXCHECK_NO_MEMORY);
  for (onnxcheck_feature feature = ONNXCHECK_INFER; feature <= ONNXCHECK_VERDICTS; feature++)
    CALL(session, onnxcheck_enable, feature, true);
  CALL(session, onnxcheck_enable, ONNXCHECK_SIZES, true);
  CALL(session, onnxcheck_enable, ONNXCHECK_UNSAFE, true);
  CALL(session, onnxcheck_add_target, session->target);
  CALL(session, onnxcheck_set_budget, "macs", 1000);
  CALL(session, onnxcheck_set_budget, "memory", 1000);
}

// Each round of a fix would prepare them again.
static void leave_out_descriptions(Session *session) {
  static const onnxcheck_feature features[] = {ONNXCHECK_INFO, ONNXCHECK_VERDICTS, ONNXCHECK_SIZES};
  for (size_t i = 0; i < COUNT_OF(features); i++)
    CALL(session, onnxcheck_enable, features[i], false);
}

// The symbols are the commonest in the cases.
static void set_ranges(Session *session) {
  static const char *const symbols[] = {"n", "seq", "height"};
  for (size_t i = 0; i < COUNT_OF(symbols); i++) {
    CALL(session, onnxcheck_set_dim_range, symbols[i], 1, 600);
    onnxcheck_make_size_optional(session->checker, symbols[i]);
  }
}

static void read_value(Session *session, const onnxcheck_value *value) {
  const char *text;
  size_t length;
  for (onnxcheck_value_part part = ONNXCHECK_VALUE_NAME; part <= ONNXCHECK_VALUE_SUMMARY; part++) {
    while (ran_out(onnxcheck_value_text(value, part, &text, &length)))
      continue;
    note(session, text, length);
  }
  while (ran_out(onnxcheck_value_dim(value, 0, &text, &length)))
    continue;
  note(session, text, length);
  const onnxcheck_graph_node *const *readers;
  while (ran_out(onnxcheck_value_readers(value, &readers, &length)))
    continue;
  session->digest += length;
}

static void check(Session *session) {
  onnxcheck_result *result;
  CALL(session, onnxcheck_check_file, session->model, &result) REQUIRE(!result && !live_states);
  if (!result)
    return;
  const onnxcheck_diagnostic *diagnostic;
  for (size_t i = 0; (diagnostic = onnxcheck_diagnostic_at(result, i)); i++) {
    session->digest += onnxcheck_diagnostic_severity(diagnostic);
    for (onnxcheck_diagnostic_part part = ONNXCHECK_RULE; part <= ONNXCHECK_IDENTITY; part++)
      note_string(session, onnxcheck_diagnostic_text(diagnostic, part, NULL));
    for (const onnxcheck_location *at = onnxcheck_diagnostic_occurrences(diagnostic); at; at = at->next)
      note_string(session, at->path);
    for (const onnxcheck_location *at = onnxcheck_diagnostic_related(diagnostic); at; at = at->next)
      note_string(session, at->path);
    for (const onnxcheck_source *at = onnxcheck_diagnostic_source(diagnostic); at; at = at->inner) {
      note_string(session, at->file);
      note_string(session, at->code);
    }
  }
  for (size_t i = 0; i < onnxcheck_value_count(result); i++)
    read_value(session, onnxcheck_value_at(result, i));
  note_string(session, onnxcheck_result_info(result));
  note_string(session, onnxcheck_result_verdicts(result));
  note_string(session, onnxcheck_result_sizes(result));
  const onnxcheck_diff *diff = onnxcheck_diff_of(result);
  for (const onnxcheck_difference *each = diff ? diff->differences : NULL; each; each = each->next)
    note_string(session, each->message);
  onnxcheck_result_free(result);
}

static void compare(Session *session) {
  onnxcheck_result *older;
  CALL(session, onnxcheck_enable, ONNXCHECK_COMPARABLE, true);
  CALL(session, onnxcheck_check_file, session->older_model, &older) REQUIRE(!older);
  CALL(session, onnxcheck_enable, ONNXCHECK_COMPARABLE, false);
  CALL(session, onnxcheck_compare_with, older);
  check(session);
  CALL(session, onnxcheck_compare_with, NULL);
  onnxcheck_result_free(older);
}

static void fix(Session *session) {
  onnxcheck_result *result;
  CALL(session, onnxcheck_fix_file, session->model, NULL, &result) REQUIRE(!result && !live_states);
  const onnxcheck_repair *repair = result ? onnxcheck_repair_of(result) : NULL;
  for (const onnxcheck_change *change = repair ? repair->applied : NULL; change; change = change->next) {
    note_string(session, change->fix->message);
    note_string(session, change->name);
  }
  for (const onnxcheck_change *change = repair ? repair->withheld : NULL; change; change = change->next)
    note_string(session, change->reason);
  onnxcheck_result_free(result);
}

static void use_settings(Session *session) {
  const char *json;
  set_up(session);
  CALL(session, onnxcheck_set_severity, "undefined-nam", ONNXCHECK_OFF);
  CALL(session, onnxcheck_set_input_shape, "x", (const int64_t[]){4, 6}, 2);
  CALL(session, onnxcheck_set_dim, "batch", 4);
  CALL(session, onnxcheck_set_dim_range, "seq", 1, 8);
  onnxcheck_make_size_optional(session->checker, "seq");
  CALL(session, onnxcheck_set_input_value, "flag", (const int64_t[]){1}, 1);
  onnxcheck_make_size_optional(session->checker, "flag");
  CALL(session, onnxcheck_set_input_ranges, "z", &(onnxcheck_range){"rows", 1, 8}, 1);
  onnxcheck_make_size_optional(session->checker, "z");
  CALL(session, onnxcheck_add_target, "onnxruntim");
  CALL(session, onnxcheck_add_schemas, session->model);
  CALL(session, onnxcheck_add_schemas, session->schemas);
  CALL(session, onnxcheck_add_operator, session->operators, init_state, infer_node, free_state, session);
  CALL(session, onnxcheck_set_interface, session->model);
  CALL(session, onnxcheck_describe_schemas, "com.example", NULL, 0, &json);
  note_string(session, json);
  CALL(session, onnxcheck_describe_schemas, NULL, "Rellu", 0, &json);
  CALL(session, onnxcheck_describe_rules, "deep", &json);
  note_string(session, json);
  CALL(session, onnxcheck_describe_targets, &json);
  note_string(session, json);
  check(session);
  onnxcheck_free(session->checker);
}

// Returns the number of allocations.
static long fail_each_allocation(Session *session, void (*work)(Session *), Fault fault) {
  session->digest = 0;
  work(session); // which also lets the checker grow what it keeps
  uint64_t expected = session->digest;
  long kept = injection.live_allocations;
  for (current_point = 0;; current_point++) {
    session->digest = 0;
    injection.countdown = current_point;
    injection.fault = fault;
    work(session);
    injection.fault = FAULT_NONE;
    REQUIRE(session->digest == expected);
    REQUIRE(!live_states);
    REQUIRE(work != use_settings || injection.live_allocations == kept);
    if (injection.countdown >= 0)
      return current_point;
  }
}

int main(int count, char **words) {
  REQUIRE(count > 5);
  json_set_alloc_funcs(malloc, free); // a shared jansson is not wrapped
  void (*work)(Session *) = strcmp(words[1], "settings") == 0      ? use_settings
                            : strcmp(words[1], "fixes") == 0       ? fix
                            : strcmp(words[1], "differences") == 0 ? compare
                                                                   : check;
  Session session = {.schemas = words[2], .operators = words[3], .target = words[4]};
  if (work != use_settings)
    set_up(&session);
  if (work == fix)
    leave_out_descriptions(&session);
  if (strcmp(words[1], "ranges") == 0)
    set_ranges(&session);
  long points = 0;
  for (int i = work == compare ? 6 : 5; i < count; i++) {
    session.older_model = words[i - 1];
    current_model = session.model = words[i];
    for (Fault fault = FAULT_ALLOCATION; fault <= FAULT_MEMORY; fault++)
      points += fail_each_allocation(&session, work, fault);
  }
  if (work != use_settings)
    onnxcheck_free(session.checker);
  REQUIRE(!injection.live_allocations);
  printf("%ld\n", points);
  return 0;
}
