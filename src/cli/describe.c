// The commands that print what the library knows: schema, rules, explain, and targets without a model.
#include "cli/commands.h"

#include "report/describe.h"

static onnxcheck_status show(onnxcheck_checker *checker, const Arguments *arguments, Stream *stream) {
  const Settings *flags = &arguments->flags;
  const char *operand = arguments->operands.count ? arguments->operands.at[0] : NULL,
             *domain = settings_text(flags, OPTION_DOMAIN);
  int64_t opset = settings_number(flags, OPTION_OPSET);
  bool is_json = settings_number(flags, OPTION_FORMAT) == FORMAT_JSON;
  const char *json = NULL;
  const onnxcheck_schema *schemas = NULL;
  const onnxcheck_target *targets = NULL;
  onnxcheck_status status;
  if (arguments->command == COMMAND_SCHEMA)
    status = is_json ? onnxcheck_describe_schemas(checker, domain, operand, opset, &json)
                     : onnxcheck_list_schemas(checker, domain, operand, opset, &schemas);
  else if (arguments->command == COMMAND_TARGETS)
    status = is_json ? onnxcheck_describe_targets(checker, &json) : onnxcheck_list_targets(checker, &targets);
  else
    status = onnxcheck_describe_rules(checker, operand, &json); // which also says why a name is unknown
  if (status != ONNXCHECK_OK)
    return status;
  if (is_json)
    text_add(&stream->text, json);
  else if (schemas)
    schemas_show(stream, schemas);
  else if (targets)
    targets_list(stream, targets);
  else
    (arguments->command == COMMAND_RULES ? rules_list : rules_explain)(stream, operand);
  return status;
}

bool describe(Program *program, const Arguments *arguments, Stream *stream) {
  onnxcheck_checker *checker = program_new_checker(program);
  bool is_shown = checker && settings_apply(&arguments->flags, checker) == ONNXCHECK_OK &&
                  show(checker, arguments, stream) == ONNXCHECK_OK;
  if (checker && !is_shown)
    program_fail(program, "%s", onnxcheck_error(checker));
  onnxcheck_free(checker);
  return is_shown;
}
