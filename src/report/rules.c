// `onnxcheck rules` and `onnxcheck explain` for people.
#include "report/description.h"

enum { SEVERITY_WIDTH = 9, LABEL_WIDTH = 11 };

static Style rule_style(const json_t *rule) {
  Slice severity = description_member(rule, "severity");
  return slice_is(severity, "error")     ? STYLE_ERROR
         : slice_is(severity, "warning") ? STYLE_WARNING
                                         : STYLE_NOTE;
}

void rules_list(Stream *stream, const json_t *description) {
  const json_t *rules = json_object_get(description, "rules");
  size_t width = description_width(rules, "name");
  size_t what_column = strlen("  ") + width + SEVERITY_WIDTH;
  Slice group = {0};
  for (size_t i = 0; i < json_array_size(rules); i++) {
    const json_t *rule = json_array_get(rules, i);
    if (!slice_equals(group, description_member(rule, "group"))) {
      group = description_member(rule, "group");
      text_add(&stream->text, i ? "\n" : "");
      stream_show(stream, STYLE_BOLD, group);
      text_add(&stream->text, "\n");
    }
    text_add(&stream->text, "  ");
    stream_show_cell(stream, STYLE_PLAIN, description_member(rule, "name"), width);
    stream_show_cell(stream, rule_style(rule), description_member(rule, "severity"), SEVERITY_WIDTH);
    stream_fit(stream, STYLE_PLAIN, description_member(rule, "what"), what_column, what_column);
    text_add(&stream->text, "\n");
  }
}

void rules_explain(Stream *stream, const json_t *description) {
  static const struct {
    const char *label, *key;
  } parts[] = {{"  What", "what"}, {"  Why", "why"}, {"  Example", "example"}, {"  Remedy", "remedy"}};
  const json_t *rules = json_object_get(description, "rules");
  for (size_t i = 0; i < json_array_size(rules); i++) {
    const json_t *rule = json_array_get(rules, i);
    text_add(&stream->text, i ? "\n" : "");
    stream_show(stream, STYLE_BOLD, description_member(rule, "name"));
    text_add(&stream->text, " (");
    stream_show(stream, rule_style(rule), description_member(rule, "severity"));
    text_format(&stream->text, ", group %s)\n\n", description_member(rule, "group").data);
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
      stream_show_cell(stream, STYLE_BOLD, slice_of(parts[part].label), LABEL_WIDTH);
      stream_wrap(stream, description_member(rule, parts[part].key), LABEL_WIDTH);
    }
  }
}
