// Local paths and stack traces in doc strings and metadata.
#include "lint/linter.h"
#include "lint/stored_tensors.h"
#include "wire/list_reader.h"

typedef struct {
  const Linter *linter;
  Arena buffer;
} Leaks;

// A long text is searched piece by piece. A piece goes on for the longest marker or sample past its last
// place.
enum { PIECE = 32 << 10, OVERLAP = LIMIT_EXCERPT_WORD };

static bool starts_with_marker(Slice text) {
  static const char *const markers[] = {"/home/",      "/Users/",   "/root/",  "/tmp/",
                                        "/mnt/",       "/opt/",     "/usr/",   "/var/",
                                        "/workspace/", "/content/", "File \"", "Traceback (most recent call"};
  bool is_drive = text.data[0] >= 'A' && text.data[0] <= 'Z';
  if (is_drive && slice_starts_with((Slice){text.data + 1, text.length - 1}, ":\\"))
    return true;
  for (size_t i = 0; i < COUNT_OF(markers); i++)
    if (text.data[0] == markers[i][0] && slice_starts_with(text, markers[i]))
      return true;
  return false;
}

// The piece from the first of its `places` where a marker starts a word, and so is not inside a URL; else
// empty. `before` is the byte before the piece.
static Slice find_marker(Slice piece, size_t places, char before) {
  for (size_t at = 0; at < places; before = piece.data[at++]) {
    char first = piece.data[at];
    Slice rest = {piece.data + at, piece.length - at};
    if ((first == '/' || (first >= 'A' && first <= 'Z')) && strchr(" \t\r\n\"'(=[,", before) &&
        starts_with_marker(rest))
      return rest;
  }
  return (Slice){0};
}

// The result is in `buffer`.
static Slice find_in_list(const Model *model, List list, Arena *buffer) {
  size_t capacity = list.count < PIECE ? list.count + 1 : PIECE, kept = 0;
  char *bytes = arena_allocate(buffer, capacity), before = ' ';
  ListReader *reader = bytes ? list_open(model, list, buffer) : NULL;
  while (reader) {
    size_t length = kept + list_read(reader, bytes + kept, capacity - kept);
    size_t places = length < capacity ? length : length - OVERLAP;
    Slice found = find_marker((Slice){bytes, length}, places, before);
    if (found.length || places == length)
      return found;
    before = bytes[places - 1];
    kept = OVERLAP;
    memmove(bytes, bytes + places, kept);
  }
  return (Slice){0};
}

static void add_words(Text *text, const Finding *finding) {
  const char *sample = finding->words;
  if (finding->place_count == 1)
    text_format(text, "metadata holds a local path or a stack trace: %s", sample);
  else
    text_format(text, "%u pieces of metadata hold local paths or stack traces, such as: %s",
                finding->place_count, sample);
}

static void search_text(Leaks *leaks, List list, Place place) {
  if (!list.count)
    return;
  arena_reset(&leaks->buffer);
  Slice found = find_in_list(leaks->linter->model, list, &leaks->buffer);
  Findings *findings = leaks->linter->findings;
  Cause cause = {.rule = RULE_LEAKY_METADATA};
  if (!found.length || findings_repeat(findings, cause, place))
    return;
  Slice line = {found.data, 0};
  while (line.length < found.length && found.data[line.length] != '\n' && line.length < LIMIT_EXCERPT_WORD)
    line.length++;
  findings_push(findings,
                &(Finding){.rule = RULE_LEAKY_METADATA,
                           .subject.key = "model",
                           .place = place,
                           .help = "clear doc_string and metadata_props before you publish the model",
                           .add_words = add_words,
                           .words = text_shown(findings->arena, line)});
  findings_lead(findings, cause, NULL);
}

static void search_notes(Leaks *leaks, const Notes *notes, Place place) {
  if (!notes)
    return;
  search_text(leaks, notes->doc, place_field(place, "doc_string"));
  for (size_t i = 0; i < notes->metadata.count; i++)
    search_text(leaks, notes->metadata.at[i].value, place_item(place, "metadata_props", i));
}

static void search_declarations(Leaks *leaks, const Graph *graph, const Declaration *declarations,
                                size_t count) {
  for (size_t i = 0; i < count; i++)
    if (declarations[i].notes)
      search_notes(leaks, declarations[i].notes, place_of_declaration(graph, &declarations[i]));
}

static void search_graph(Leaks *leaks, const Graph *graph) {
  search_notes(leaks, graph->notes, place_of_graph(graph));
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.at[i].extras)
      search_notes(leaks, graph->nodes.at[i].extras->notes, place_of_node(&graph->nodes.at[i]));
  search_declarations(leaks, graph, graph->inputs.at, graph->inputs.count);
  search_declarations(leaks, graph, graph->outputs.at, graph->outputs.count);
  search_declarations(leaks, graph, graph->value_infos.at, graph->value_infos.count);
}

static void search_tensor(void *leaks, const StoredTensor *stored) {
  search_notes(leaks, stored->tensor->notes, stored->place);
}

void lint_metadata(const Linter *linter) {
  if (!findings_wanted(linter->findings, RULE_LEAKY_METADATA))
    return;
  const Model *model = linter->model;
  Leaks leaks = {.linter = linter, .buffer = {.heap = linter->scratch->heap}};
  search_notes(&leaks, model->notes, place_of_model());
  for (size_t i = 0; i < model->graphs.count; i++)
    search_graph(&leaks, model->graphs.at[i]);
  visit_stored_tensors(model, search_tensor, &leaks);
  arena_free(&leaks.buffer);
}
