// `onnxcheck info` in Markdown: one table, with a list in some of its cells.
#include <inttypes.h>

#include "base/limits.h"
#include "base/quantity.h"
#include "report/markdown.h"
#include "report/markdown_text.h"

typedef struct {
  Page *page;
  Text *out;
  size_t items, left_out; // of the row
} InfoRow;

static InfoRow begin_row(Page *page, const char *label) {
  text_format(page->draft, "| %s | ", label);
  return (InfoRow){page, page->draft, 0, 0};
}

// False if the cell is full.
static bool begin_item(InfoRow *row, const char *separator) {
  if (row->items == LIMIT_MARKDOWN_ITEMS || row->out->bytes.count > LIMIT_MARKDOWN_TEXT) {
    row->left_out++;
    return false;
  }
  text_add(row->out, row->items++ ? separator : "");
  return true;
}

static void end_row(const InfoRow *row) {
  if (row->left_out)
    text_format(row->out, "<br>and %zu more", row->left_out);
  text_add(row->out, " |\n");
  page_add(row->page, TIER_TABLE, NULL);
}

static void add_count_row(Page *page, const char *label, int64_t count) {
  InfoRow row = begin_row(page, label);
  add_grouped(row.out, count);
  end_row(&row);
}

static void add_versions(Page *page, const onnxcheck_info *info) {
  InfoRow row = begin_row(page, "Producer");
  markdown_add_code(row.out, slice_of_bytes(info->producer_name));
  text_add(row.out, info->producer_name.length ? " " : "not stated ");
  markdown_add_code(row.out, slice_of_bytes(info->producer_version));
  end_row(&row);
  add_count_row(page, "IR version", info->ir_version);
  row = begin_row(page, "Opsets");
  for (const onnxcheck_import *import = info->opsets; import; import = import->next) {
    if (!begin_item(&row, ", "))
      continue;
    markdown_add_code(row.out, import->domain.length ? slice_of_bytes(import->domain) : slice_of("ai.onnx"));
    text_format(row.out, " %" PRId64, import->version);
  }
  end_row(&row);
}

static void add_ports(Page *page, const char *label, const onnxcheck_port *port) {
  InfoRow row = begin_row(page, label);
  for (; port; port = port->next) {
    if (!begin_item(&row, "<br>"))
      continue;
    markdown_add_code(row.out, slice_of_bytes(port->name));
    text_add(row.out, " ");
    markdown_add_code(row.out, slice_of(port->summary));
  }
  end_row(&row);
}

static void add_qualified(Text *out, onnxcheck_bytes domain, onnxcheck_bytes name) {
  markdown_add_code(out, slice_of_bytes(name));
  if (domain.length) {
    text_add(out, " of ");
    markdown_add_code(out, slice_of_bytes(domain));
  }
  text_add(out, " ");
}

static void add_tallies(Page *page, const char *label, const onnxcheck_tally *tally, bool shows_bytes) {
  if (!tally)
    return;
  InfoRow row = begin_row(page, label);
  for (; tally; tally = tally->next) {
    if (!begin_item(&row, shows_bytes ? "<br>" : ", "))
      continue;
    add_qualified(row.out, tally->domain, tally->name);
    (shows_bytes ? add_size : add_grouped)(row.out, shows_bytes ? tally->bytes : tally->count);
    if (shows_bytes)
      text_format(row.out, " in %" PRId64 " tensor%s", tally->count, PLURAL(tally->count));
  }
  end_row(&row);
}

typedef struct {
  const char *label;
  onnxcheck_amount amount;
  int64_t at_sample;
  const char *gap;
  void (*add_number)(Text *out, int64_t number);
} CostFigure;

static void add_figure(Page *page, CostFigure figure, const char *sample) {
  InfoRow row = begin_row(page, figure.label);
  if (figure.amount.number != ONNXCHECK_UNKNOWN) {
    figure.add_number(row.out, figure.amount.number);
  } else {
    markdown_add_code(row.out, slice_if(figure.amount.formula));
    if (figure.at_sample != ONNXCHECK_UNKNOWN && slice_if(sample).length) {
      text_add(row.out, "<br>");
      figure.add_number(row.out, figure.at_sample);
      text_add(row.out, " at ");
      markdown_add_code(row.out, slice_of(sample));
    }
  }
  if (figure.gap) {
    text_add(row.out, "<br>**incomplete**: ");
    markdown_add_prose(row.out, slice_of(figure.gap));
  }
  end_row(&row);
}

static void add_costs(Page *page, const onnxcheck_cost *cost) {
  add_figure(
      page,
      (CostFigure){"Multiply-accumulates", cost->macs, cost->sample_macs, cost->macs_gap, add_magnitude},
      cost->sample);
  add_figure(page,
             (CostFigure){"Peak activation memory", cost->peak_bytes, cost->sample_peak_bytes,
                          cost->memory_gap, add_size},
             cost->sample);
  if (!cost->operators)
    return;
  InfoRow row = begin_row(page, "Costliest operators");
  for (const onnxcheck_operator_cost *part = cost->operators; part; part = part->next) {
    if (!begin_item(&row, "<br>"))
      continue;
    add_qualified(row.out, part->domain, part->name);
    text_format(row.out, "%s%d%%, ", part->percent ? "" : "under ", part->percent ? part->percent : 1);
    if (part->macs.number != ONNXCHECK_UNKNOWN)
      add_magnitude(row.out, part->macs.number);
    else
      markdown_add_code(row.out, slice_if(part->macs.formula));
  }
  end_row(&row);
}

void markdown_add_info(Page *page, const onnxcheck_info *info) {
  text_add(page->draft, "\n| Property | Value |\n| --- | --- |\n");
  add_versions(page, info);
  add_ports(page, "Inputs", info->inputs);
  add_ports(page, "Outputs", info->outputs);
  add_count_row(page, "Nodes", info->nodes);
  if (info->functions)
    add_count_row(page, "Functions", info->functions);
  add_tallies(page, "Operators", info->operators, false);
  add_count_row(page, "Parameters", info->parameters);
  add_tallies(page, "Weights", info->element_types, true);
  add_tallies(page, "External", info->external_files, true);
  if (info->cost)
    add_costs(page, info->cost);
}
