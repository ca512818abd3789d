// `onnxcheck info` for people.
#include <inttypes.h>

#include "report/phrases.h"

enum { LABEL_WIDTH = 14 };

// Only the first row of a list has the label.
static void begin_row(Stream *stream, const char *label, bool is_first) {
  stream_flush_if_full(stream);
  text_add(&stream->text, "\n  ");
  stream_show_cell(stream, STYLE_BOLD, slice_of(is_first ? label : ""), LABEL_WIDTH);
}

static void add_count_row(Stream *stream, const char *label, int64_t count) {
  begin_row(stream, label, true);
  add_grouped(&stream->text, count);
}

static void add_versions(Stream *stream, const onnxcheck_info *info) {
  begin_row(stream, "Producer", true);
  stream_show(stream, STYLE_PLAIN,
              info->producer_name.length ? slice_of_bytes(info->producer_name) : slice_of("not stated"));
  text_add(&stream->text, info->producer_version.length ? " " : "");
  stream_show(stream, STYLE_PLAIN, slice_of_bytes(info->producer_version));
  add_count_row(stream, "IR version", info->ir_version);
  for (const onnxcheck_import *import = info->opsets; import; import = import->next) {
    begin_row(stream, "Opsets", import == info->opsets);
    stream_show(stream, STYLE_PLAIN,
                import->domain.length ? slice_of_bytes(import->domain) : slice_of("ai.onnx"));
    text_format(&stream->text, " %" PRId64, import->version);
  }
}

static void add_ports(Stream *stream, const char *label, const onnxcheck_port *ports) {
  size_t width = 0;
  for (const onnxcheck_port *port = ports; port; port = port->next)
    width = cell_width(width, slice_of_bytes(port->name));
  for (const onnxcheck_port *port = ports; port; port = port->next) {
    begin_row(stream, label, port == ports);
    stream_show_cell(stream, STYLE_PLAIN, slice_of_bytes(port->name), width);
    stream_show(stream, STYLE_PLAIN, slice_of(port->summary));
  }
}

typedef enum { SHOW_COUNT, SHOW_BYTES, SHOW_BOTH } Shown;

static void add_tallies(Stream *stream, const char *label, const onnxcheck_tally *tallies, Shown shown) {
  size_t width = 0;
  for (const onnxcheck_tally *tally = tallies; tally; tally = tally->next)
    width = cell_width(width, slice_of_bytes(tally->name));
  for (const onnxcheck_tally *tally = tallies; tally; tally = tally->next) {
    begin_row(stream, label, tally == tallies);
    stream_show_cell(stream, STYLE_PLAIN, slice_of_bytes(tally->name), width);
    if (shown == SHOW_COUNT)
      add_grouped(&stream->text, tally->count);
    else
      add_size(&stream->text, tally->bytes);
    if (shown == SHOW_BOTH)
      text_format(&stream->text, " in %" PRId64 " tensor%s", tally->count, PLURAL(tally->count));
    if (tally->domain.length) {
      text_add(&stream->text, "  ");
      stream_show(stream, STYLE_FAINT, slice_of_bytes(tally->domain));
    }
  }
}

static void add_file(Report *report, const Outcome *outcome) {
  Stream *stream = report->stream;
  const onnxcheck_info *info = outcome_info(outcome);
  if (!text_begin_table(report, outcome, info))
    return;
  stream_show(stream, STYLE_BOLD, slice_of(outcome->path));
  add_versions(stream, info);
  add_ports(stream, "Inputs", info->inputs);
  add_ports(stream, "Outputs", info->outputs);
  add_count_row(stream, "Nodes", info->nodes);
  if (info->functions)
    add_count_row(stream, "Functions", info->functions);
  add_tallies(stream, "Operators", info->operators, SHOW_COUNT);
  add_count_row(stream, "Parameters", info->parameters);
  add_tallies(stream, "Weights", info->element_types, SHOW_BYTES);
  add_tallies(stream, "External", info->external_files, SHOW_BOTH);
  text_add(&stream->text, "\n");
}

const Format info_text_report = {.add = add_file};
