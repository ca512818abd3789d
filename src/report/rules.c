// `onnxcheck rules` and `onnxcheck explain` for people.
#include "report/describe.h"
#include "report/phrases.h"

enum { SEVERITY_WIDTH = 9, LABEL_WIDTH = 11 };

void rules_list(Stream *stream, const char *name) {
  const onnxcheck_rule *rule;
  size_t width = 0;
  for (size_t i = 0; (rule = onnxcheck_rule_at(name, i)); i++)
    width = cell_width(width, slice_of(rule->name));
  size_t what_column = strlen("  ") + width + SEVERITY_WIDTH;
  for (size_t i = 0; (rule = onnxcheck_rule_at(name, i)); i++) {
    if (!i || strcmp(rule->group, onnxcheck_rule_at(name, i - 1)->group) != 0) {
      text_add(&stream->text, i ? "\n" : "");
      stream_show(stream, STYLE_BOLD, slice_of(rule->group));
      text_add(&stream->text, "\n");
    }
    text_add(&stream->text, "  ");
    stream_show_cell(stream, STYLE_PLAIN, slice_of(rule->name), width);
    stream_show_cell(stream, severity_style(rule->severity), slice_of(severity_name(rule->severity)),
                     SEVERITY_WIDTH);
    stream_fit(stream, STYLE_PLAIN, slice_of(rule->what), what_column, what_column);
    text_add(&stream->text, "\n");
  }
}

void rules_explain(Stream *stream, const char *name) {
  const onnxcheck_rule *rule;
  for (size_t i = 0; (rule = onnxcheck_rule_at(name, i)); i++) {
    const char *const parts[][2] = {{"  What", rule->what},
                                    {"  Why", rule->why},
                                    {"  Example", rule->example},
                                    {"  Remedy", rule->remedy}};
    text_add(&stream->text, i ? "\n" : "");
    stream_show(stream, STYLE_BOLD, slice_of(rule->name));
    text_add(&stream->text, " (");
    stream_show(stream, severity_style(rule->severity), slice_of(severity_name(rule->severity)));
    text_format(&stream->text, ", group %s)\n\n", rule->group);
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
      stream_show_cell(stream, STYLE_BOLD, slice_of(parts[part][0]), LABEL_WIDTH);
      stream_wrap(stream, slice_if(parts[part][1]), LABEL_WIDTH);
    }
  }
}
