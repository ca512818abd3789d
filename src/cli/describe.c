#include "cli/describe.h"

#include <stdlib.h>

#include "report/description.h"
#include "report/escape.h"
#include "report/targets.h"

static onnxcheck_status ask_library(onnxcheck_checker *checker, const Arguments *arguments,
                                    const char **json) {
  const Settings *flags = &arguments->flags;
  const char *operand = arguments->operands.count ? arguments->operands.at[0] : NULL;
  onnxcheck_status status = settings_apply(flags, checker);
  if (status != ONNXCHECK_OK)
    return status;
  if (arguments->command == COMMAND_SCHEMA)
    return onnxcheck_describe_schemas(checker, settings_text(flags, OPTION_DOMAIN), operand,
                                      settings_number(flags, OPTION_OPSET), json);
  if (arguments->command == COMMAND_TARGETS)
    return onnxcheck_describe_targets(checker, json);
  return onnxcheck_describe_rules(checker, operand, json);
}

// Indented, because people save and edit schema files.
static void show_json(Stream *stream, const json_t *description) {
  char *json = json_dumps(description, JSON_INDENT(2));
  stream->text.heap->exhausted |= !json;
  escape_encoded_json(&stream->text, slice_of(json ? json : ""));
  text_add(&stream->text, "\n");
  free(json);
}

static void show(const Arguments *arguments, Stream *stream, const char *json) {
  typedef void (*Renderer)(Stream * stream, const json_t *description);
  static const Renderer text_renderers[COMMAND_COUNT] = {[COMMAND_TARGETS] = targets_list,
                                                         [COMMAND_SCHEMA] = schemas_show,
                                                         [COMMAND_RULES] = rules_list,
                                                         [COMMAND_EXPLAIN] = rules_explain};
  json_t *description = description_parse(stream->text.heap, json);
  if (settings_number(&arguments->flags, OPTION_FORMAT) == FORMAT_JSON)
    show_json(stream, description);
  else
    text_renderers[arguments->command](stream, description);
  json_decref(description);
}

bool describe(Program *program, const Arguments *arguments, Stream *stream) {
  onnxcheck_checker *checker = onnxcheck_new();
  if (!checker) {
    program->heap.exhausted = true;
    return false;
  }
  const char *json = NULL;
  bool is_known = ask_library(checker, arguments, &json) == ONNXCHECK_OK;
  if (is_known)
    show(arguments, stream, json);
  else
    program_fail(program, "%s", onnxcheck_error(checker));
  onnxcheck_free(checker);
  return is_known;
}
