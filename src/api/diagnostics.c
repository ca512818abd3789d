// A result's diagnostics.
#include "api/result.h"
#include "api/source_lines.h"
#include "ir/place.h"
#include "json/results.h"

onnxcheck_location *location_of(Arena *arena, Place place, const char *relation) {
  const Node *node = place.node;
  onnxcheck_location location = {.path = place_path(arena, place),
                                 .node =
                                     node && node->name->length ? bytes_of(node->name) : (onnxcheck_bytes){0},
                                 .op = node ? bytes_of(node->op_type) : (onnxcheck_bytes){0},
                                 .offset = place.offset,
                                 .relation = relation};
  return arena_copy(arena, &location, 1, sizeof location);
}

// Returns the list's new end.
static const onnxcheck_location **append(const onnxcheck_location **end, onnxcheck_location *location) {
  *end = location;
  return location ? &location->next : end;
}

static void add_locations(Arena *arena, onnxcheck_diagnostic *diagnostic) {
  static const char *const relations[] = {[RELATED_DEFINITION] = "definition",
                                          [RELATED_DECLARATION] = "declaration",
                                          [RELATED_CALL] = "call",
                                          [RELATED_REQUIREMENT] = "requirement"};
  const onnxcheck_location **end = &diagnostic->occurrences;
  for (const Finding *finding = diagnostic->finding; finding; finding = finding->next_place)
    end = append(end, location_of(arena, finding->place, NULL));
  end = &diagnostic->related;
  for (const Related *related = diagnostic->finding->related; related; related = related->next)
    end = append(end, location_of(arena, related->place, relations[related->relation]));
}

void result_add_diagnostics(onnxcheck_result *result, bool wants_excerpts) {
  size_t count = result->findings.all.count;
  result->diagnostics = count ? ARENA_NEW(&result->arena, onnxcheck_diagnostic, count) : NULL;
  if (!result->diagnostics)
    return;
  Arena scratch = {.heap = &result->heap};
  Map taken = map_new(&scratch);
  SourceLines lines = source_lines_new(&result->model, &scratch);
  Text text = {.heap = &result->heap};
  for (size_t i = 0; i < count && !result->heap.exhausted; i++) {
    const Finding *finding = result->findings.all.at[i];
    onnxcheck_diagnostic *diagnostic = &result->diagnostics[i];
    result->counts[finding->judgement.severity]++;
    diagnostic->finding = finding;
    diagnostic->identity = identity_of(&result->model, finding, &taken);
    add_locations(&result->arena, diagnostic);
    diagnostic->source = source_lines_find(&lines, finding);
    if (wants_excerpts && finding->place.node) {
      excerpt_add(&text, &result->table, finding->place);
      diagnostic->excerpt = text_finish(&text, &result->arena);
    }
  }
  source_lines_free(&lines);
  arena_free(&scratch);
}

size_t onnxcheck_count(const onnxcheck_result *result, onnxcheck_severity severity) {
  return (unsigned)severity < COUNT_OF(result->counts) ? result->counts[severity] : 0;
}

const onnxcheck_diagnostic *onnxcheck_diagnostic_at(const onnxcheck_result *result, size_t index) {
  return index < result->findings.all.count ? &result->diagnostics[index] : NULL;
}

onnxcheck_severity onnxcheck_diagnostic_severity(const onnxcheck_diagnostic *diagnostic) {
  return diagnostic->finding->judgement.severity;
}

int64_t onnxcheck_diagnostic_offset(const onnxcheck_diagnostic *diagnostic) {
  return diagnostic->finding->place.offset;
}

static Slice part_of(const onnxcheck_diagnostic *diagnostic, onnxcheck_diagnostic_part part) {
  const Finding *finding = diagnostic->finding;
  switch (part) {
  case ONNXCHECK_RULE:
    return slice_of(rule_get(finding->judgement.rule)->name);
  case ONNXCHECK_MESSAGE:
    return slice_of(finding->message);
  case ONNXCHECK_HELP:
    return slice_if(finding->help);
  case ONNXCHECK_PATH:
    return slice_of(diagnostic->occurrences->path);
  case ONNXCHECK_NODE:
    return slice_of_bytes(diagnostic->occurrences->node);
  case ONNXCHECK_OPERATOR:
    return slice_of_bytes(diagnostic->occurrences->op);
  case ONNXCHECK_EXCERPT:
    return slice_if(diagnostic->excerpt);
  case ONNXCHECK_IDENTITY:
    return slice_of(diagnostic->identity.hex);
  }
  return (Slice){0};
}

const char *onnxcheck_diagnostic_text(const onnxcheck_diagnostic *diagnostic, onnxcheck_diagnostic_part part,
                                      size_t *length) {
  return hand_out(part_of(diagnostic, part), length);
}

const onnxcheck_location *onnxcheck_diagnostic_occurrences(const onnxcheck_diagnostic *diagnostic) {
  return diagnostic->occurrences;
}

const onnxcheck_location *onnxcheck_diagnostic_related(const onnxcheck_diagnostic *diagnostic) {
  return diagnostic->related;
}

const onnxcheck_source *onnxcheck_diagnostic_source(const onnxcheck_diagnostic *diagnostic) {
  return diagnostic->source;
}

const onnxcheck_fix *onnxcheck_diagnostic_fix(const onnxcheck_diagnostic *diagnostic) {
  const onnxcheck_fix *fix = diagnostic->finding->fix;
  for (const Finding *finding = diagnostic->finding; fix && finding; finding = finding->next_place)
    fix = finding->fix && (finding->fix->is_safe || !fix->is_safe) ? fix : finding->fix;
  return fix;
}
