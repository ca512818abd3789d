#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "report/report.h"
#include "support.h"

static void require_json(Slice text) {
  json_t *root = json_loadb(text.data, text.length, JSON_ALLOW_NUL, NULL);
  REQUIRE(root);
  json_decref(root);
}

static void read_diagnostic(const onnxcheck_diagnostic *diagnostic) {
  for (onnxcheck_diagnostic_part part = ONNXCHECK_RULE; part <= ONNXCHECK_IDENTITY; part++) {
    Slice text = {0};
    text.data = onnxcheck_diagnostic_text(diagnostic, part, &text.length);
    REQUIRE(part == ONNXCHECK_NODE || part == ONNXCHECK_OPERATOR || !text.data || is_printable(text));
    REQUIRE(part > ONNXCHECK_MESSAGE || text.length);
  }
  REQUIRE(onnxcheck_diagnostic_offset(diagnostic) >= 0);
  for (const onnxcheck_source *at = onnxcheck_diagnostic_source(diagnostic); at; at = at->inner) {
    REQUIRE(at->line > 0 && *at->file && is_printable(slice_of(at->file)));
    REQUIRE(!at->code || is_printable(slice_of(at->code)));
  }
}

static void read_value(const onnxcheck_value *value) {
  Slice text;
  for (onnxcheck_value_part part = ONNXCHECK_VALUE_NAME; part <= ONNXCHECK_VALUE_SUMMARY; part++)
    REQUIRE(onnxcheck_value_text(value, part, &text.data, &text.length) == ONNXCHECK_OK);
  for (int axis = 0; axis < onnxcheck_value_rank(value); axis++) {
    REQUIRE(onnxcheck_value_dim(value, axis, &text.data, &text.length) == ONNXCHECK_OK);
    REQUIRE(onnxcheck_value_size(value, axis) >= ONNXCHECK_UNKNOWN);
  }
}

// What a node reads can be found from its graph, and lists the node among its readers.
static void read_node(const onnxcheck_graph_node *node) {
  const onnxcheck_value *value;
  onnxcheck_bytes name;
  for (size_t i = 0; (name = onnxcheck_graph_node_operand(node, ONNXCHECK_INPUTS, i, &value)).data; i++) {
    if (!value)
      continue;
    REQUIRE(onnxcheck_this_or_ancestor_graph_has(onnxcheck_graph_node_graph(node), name.data, name.length));
    const onnxcheck_graph_node *const *readers;
    size_t count;
    REQUIRE(onnxcheck_value_readers(value, &readers, &count) == ONNXCHECK_OK);
    while (count && readers[count - 1] != node)
      count--;
    REQUIRE(count);
  }
}

static void check_report(int descriptor, bool is_json, Arena *arena) {
  size_t size = (size_t)lseek(descriptor, 0, SEEK_CUR);
  char *text = arena_allocate(arena, size);
  REQUIRE(pread(descriptor, text, size, 0) == (ssize_t)size && lseek(descriptor, 0, SEEK_SET) == 0);
  REQUIRE(is_printable((Slice){text, size}));
  if (is_json)
    require_json((Slice){text, size});
}

typedef struct {
  const Format *format;
  bool is_json, has_values;
  size_t width;
} Presentation;

static void write_report(const Outcome *outcome, Presentation presentation, Arena *arena) {
  static int descriptor = -1;
  if (descriptor < 0)
    descriptor = open(scratch_write("report", "", 0), O_RDWR);
  Stream stream = {.text = {.heap = arena->heap}, .descriptor = descriptor, .width = presentation.width};
  Report report = {.format = presentation.format,
                   .stream = &stream,
                   .arena = arena,
                   .has_values = presentation.has_values};
  report_begin(&report);
  report_add(&report, outcome);
  report_end(&report, &(Summary){.files = 1, .counts = outcome->counts});
  report_free(&report);
  text_free(&stream.text);
  REQUIRE(report.format != &markdown_report || stream.written <= LIMIT_MARKDOWN_BYTES);
  check_report(descriptor, presentation.is_json, arena);
}

// One of the formats that suit any result, and one of those that only this one has something for.
static void write_reports(const Outcome *outcome, size_t variant, Arena *arena) {
  static const Presentation general[] = {{&text_report, .has_values = true},
                                         {&text_report, .has_values = true, .width = 40},
                                         {&json_report, .is_json = true, .has_values = true},
                                         {&sarif_report, .is_json = true},
                                         {.format = &github_report},
                                         {&gitlab_report, .is_json = true},
                                         {.format = &info_text_report},
                                         {&json_report_without_summary, .is_json = true},
                                         {.format = &junit_report},
                                         {.format = &markdown_report},
                                         {&markdown_report, .has_values = true}},
                            differences[] = {{.format = &diff_text_report},
                                             {&diff_json_report, .is_json = true},
                                             {.format = &markdown_report}},
                            verdicts[] = {{&targets_text_report, .width = 40}, {.format = &markdown_report}};
  write_report(outcome, general[variant % COUNT_OF(general)], arena);
  if (outcome_diff(outcome))
    write_report(outcome, differences[variant % COUNT_OF(differences)], arena);
  else if (outcome_verdicts(outcome))
    write_report(outcome, verdicts[variant % COUNT_OF(verdicts)], arena);
}

void exercise_result(const onnxcheck_result *result, size_t variant) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  Outcome outcome = {.path = "model.onnx",
                     .repository_path = "model.onnx",
                     .working_folder = "",
                     .older_path = "old.onnx",
                     .result = result};
  const onnxcheck_diagnostic *diagnostic;
  for (size_t i = 0; (diagnostic = onnxcheck_diagnostic_at(result, i)); i++) {
    read_diagnostic(diagnostic);
    outcome.counts.of[onnxcheck_diagnostic_severity(diagnostic)]++;
    (void)VECTOR_PUSH(&arena, outcome.diagnostics, diagnostic);
  }
  REQUIRE(outcome.counts.of[ONNXCHECK_ERROR] == onnxcheck_count(result, ONNXCHECK_ERROR));
  for (size_t i = 0; i < onnxcheck_value_count(result); i++)
    read_value(onnxcheck_value_at(result, i));
  for (const onnxcheck_difference *each = outcome_diff(&outcome) ? outcome_diff(&outcome)->differences : NULL;
       each; each = each->next)
    REQUIRE(*each->message && is_printable(slice_of(each->message)));
  const onnxcheck_graph *graph;
  for (size_t i = 0; (graph = onnxcheck_graph_at(result, i)); i++)
    for (size_t j = 0; onnxcheck_graph_node_at(graph, j); j++)
      read_node(onnxcheck_graph_node_at(graph, j));
  write_reports(&outcome, variant, &arena);
  REQUIRE(!heap.exhausted);
  arena_free(&arena);
}
