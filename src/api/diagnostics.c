// A result's diagnostics.
#include "api/excerpt.h"
#include "api/result.h"
#include "ir/place.h"

static const char *kept(Arena *arena, Text *text) {
  const char *copy = arena_string(arena, text_slice(text));
  text_clear(text);
  return copy;
}

void result_add_diagnostics(onnxcheck_result *result, bool wants_excerpts) {
  size_t count = result->findings.all.count;
  result->diagnostics = count ? ARENA_NEW(&result->arena, onnxcheck_diagnostic, count) : NULL;
  if (!result->diagnostics)
    return;
  Arena scratch = {.heap = &result->heap};
  Map taken = map_new(&scratch);
  Text text = {.heap = &result->heap};
  for (size_t i = 0; i < count && !result->heap.exhausted; i++) {
    const Finding *finding = &result->findings.all.at[i];
    onnxcheck_diagnostic *diagnostic = &result->diagnostics[i];
    result->counts[finding->severity]++;
    diagnostic->finding = finding;
    diagnostic->identity = identity_of(&result->model, finding, &taken);
    place_add_path(&text, finding->place);
    diagnostic->path = kept(&result->arena, &text);

    if (wants_excerpts && finding->place.node) {
      excerpt_add(&text, &result->table, finding->place);
      diagnostic->excerpt = kept(&result->arena, &text);
    }
  }
  text_free(&text);
  map_free(&taken);
  arena_free(&scratch);
}

size_t onnxcheck_count(const onnxcheck_result *result, onnxcheck_severity severity) {
  return (unsigned)severity < COUNT_OF(result->counts) ? result->counts[severity] : 0;
}

const onnxcheck_diagnostic *onnxcheck_diagnostic_at(const onnxcheck_result *result, size_t index) {
  return index < result->findings.all.count ? &result->diagnostics[index] : NULL;
}

onnxcheck_severity onnxcheck_diagnostic_severity(const onnxcheck_diagnostic *diagnostic) {
  return (onnxcheck_severity)diagnostic->finding->severity;
}

int64_t onnxcheck_diagnostic_offset(const onnxcheck_diagnostic *diagnostic) {
  return diagnostic->finding->place.offset;
}

static Slice slice_if(const char *string) {
  return string ? slice_of(string) : (Slice){0};
}

static Slice part_of(const onnxcheck_diagnostic *diagnostic, onnxcheck_diagnostic_part part) {
  const Finding *finding = diagnostic->finding;
  const Node *node = finding->place.node;
  switch (part) {
  case ONNXCHECK_RULE:
    return slice_of(rule_get(finding->rule)->name);
  case ONNXCHECK_MESSAGE:
    return slice_of(finding->message);
  case ONNXCHECK_HELP:
    return slice_if(finding->help);
  case ONNXCHECK_PATH:
    return slice_of(diagnostic->path);
  case ONNXCHECK_NODE:
    return node && node->name->length ? name_slice(node->name) : (Slice){0};
  case ONNXCHECK_OPERATOR:
    return node ? name_slice(node->op_type) : (Slice){0};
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
