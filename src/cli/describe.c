#include "cli/describe.h"

#include "report/description.h"
#include "report/escape.h"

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
  return onnxcheck_describe_rules(checker, operand, json);
}

static void show(const Arguments *arguments, Stream *stream, const char *json) {
  static void (*const renderers[COMMAND_COUNT])(Stream *, const json_t *) = {
      [COMMAND_SCHEMA] = schemas_show, [COMMAND_RULES] = rules_list, [COMMAND_EXPLAIN] = rules_explain};
  if (settings_number(&arguments->flags, OPTION_FORMAT) == FORMAT_JSON) {
    escape_encoded_json(&stream->text, slice_of(json));
    text_add(&stream->text, json[strlen(json) - 1] == '\n' ? "" : "\n");
    return;
  }
  json_t *description = description_parse(stream->text.heap, json);
  renderers[arguments->command](stream, description);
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
