// The table of `onnxcheck sizes`.
#include "report/report.h"
#include "report/size_words.h"

enum { INDENT = 2, WIDEST_RULE = 56 };

typedef struct {
  Stream *stream;
  size_t name_width, rule_width;
} SizeTable;

static void measure_row(void *context, const char *name, Slice rule, Slice reason) {
  SizeTable *table = context;
  size_t width = (name ? table->name_width : 0) + rule.length + strlen("   ");
  if (reason.length && width > table->rule_width && width <= table->name_width + WIDEST_RULE)
    table->rule_width = width;
}

static void add_row(void *context, const char *name, Slice rule, Slice reason) {
  const SizeTable *table = context;
  Stream *stream = table->stream;
  text_format(&stream->text, "%*s", INDENT, "");
  if (name)
    stream_show_cell(stream, STYLE_BOLD, slice_of(name), table->name_width);
  size_t used = name && table->rule_width > table->name_width ? table->name_width : 0;
  if (reason.length) {
    stream_show_cell(stream, STYLE_PLAIN, rule, table->rule_width - used);
    stream_show(stream, STYLE_FAINT, reason);
  } else {
    stream_show(stream, STYLE_PLAIN, rule);
  }
  text_add(&stream->text, "\n");
  stream_flush_if_full(stream);
}

static void add_closing(Stream *stream, const onnxcheck_sizes *sizes) {
  Text line = {.heap = stream->text.heap};
  sizes_word_closing(&line, sizes);
  text_format(&stream->text, "%*s", INDENT, "");
  stream_fit(stream, STYLE_PLAIN, text_slice(&line), INDENT, INDENT);
  text_add(&stream->text, "\n\n");
  text_free(&line);
}

void sizes_add_text(Stream *stream, const char *path, const onnxcheck_sizes *sizes) {
  SizeTable table = {.stream = stream};
  for (const onnxcheck_variable *variable = sizes->variables; variable; variable = variable->next)
    if (!variable->formula)
      table.name_width = cell_width(table.name_width, slice_of(variable->name));
  sizes_word_rows(stream->text.heap, sizes, measure_row, &table);
  stream_show(stream, STYLE_BOLD, slice_of(path));
  text_add(&stream->text, "\n");
  sizes_word_rows(stream->text.heap, sizes, add_row, &table);
  add_closing(stream, sizes);
}
