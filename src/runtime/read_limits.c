// Reading the limits of one operator in a profile.
#include "runtime/profile.h"

typedef struct {
  const ProfileReader *reader;
  const TargetOperator *op;
} LimitOwner;

static bool has_member(const Schema *schema, const char *name) {
  return schema_attribute(schema, slice_of(name)) || schema_operand_named(&schema->inputs, name) ||
         schema_operand_named(&schema->outputs, name);
}

static bool is_misspelt(const Expression *part, const void *context) {
  const LimitOwner *owner = context;
  return part->kind == EXPRESSION_NAME && !part->left &&
         !profile_some_version_has(owner->reader, owner->op, part->text.data, has_member);
}

// Whether it starts with "faulty() and".
static bool needs_fault(const Expression *predicate) {
  while (predicate->kind == EXPRESSION_AND)
    predicate = predicate->left;
  return predicate->kind == EXPRESSION_CALL && predicate->callee == CALL_FAULTY;
}

static bool read_string(ProfileReader *reader, const json_t *object, const char *key, bool is_required,
                        const char **string) {
  json_t *member;
  if (!json_file_member(reader->file, object, key, JSON_STRING, is_required, &member))
    return false;
  *string = member ? arena_string(reader->arena, slice_of(json_string_value(member))) : NULL;
  return !member || *string;
}

static bool read_predicate(ProfileReader *reader, const TargetOperator *op, const json_t *object,
                           Limit *limit) {
  Text cause = {.heap = reader->arena->heap};
  limit->predicate = expression_parse(reader->arena, limit->when, &cause);
  if (!limit->predicate)
    json_file_fail(reader->file, object, "when", "cannot read this predicate: %s", text_string(&cause));
  text_free(&cause);
  if (!limit->predicate)
    return false;
  limit->is_of_fault = needs_fault(limit->predicate);
  const Expression *misspelt = expression_find(limit->predicate, is_misspelt, &(LimitOwner){reader, op});
  return !misspelt ||
         json_file_fail(reader->file, object, "when",
                        "%s has no attribute or operand '%s'; `onnxcheck schema %s` shows its own",
                        op->name.data, misspelt->text.data, op->name.data);
}

static bool read_stage(ProfileReader *reader, const json_t *object, Limit *limit) {
  static const char *const stages[] = {[STAGE_LOAD] = "load", [STAGE_RUN] = "run", [STAGE_DEVICE] = "device"};
  const char *name;
  if (!read_string(reader, object, "fails", true, &name) || !name)
    return false;
  while (limit->stage < STAGE_DEVICE && strcmp(name, stages[limit->stage]) != 0)
    limit->stage++;
  if (strcmp(name, stages[limit->stage]) != 0)
    return json_file_fail(reader->file, object, "fails", "'fails' must be \"load\", \"run\" or \"device\"");
  return limit->stage != STAGE_DEVICE || reader->target->fallback || reader->target->is_builtin ||
         json_file_fail(reader->file, object, "fails", "only a profile with a 'fallback' has a device");
}

static bool read_limit(ProfileReader *reader, const TargetOperator *op, const json_t *object, Limit *limit) {
  static const char *const keys[] = {"restriction", "when", "fails", "unsure", "what",
                                     "help",        "at",   "level", NULL};
  json_t *unsure;
  // The first key is for restrictions.json alone.
  if (!json_file_check_keys(reader->file, object, keys + !reader->target->is_builtin) ||
      !json_file_member(reader->file, object, "unsure", JSON_TRUE, false, &unsure))
    return false;
  limit->is_unsure = json_is_true(unsure);
  limit->restriction = restriction_named(json_string_value(json_object_get(object, "restriction")));
  return read_string(reader, object, "when", true, &limit->when) &&
         read_predicate(reader, op, object, limit) && read_stage(reader, object, limit) &&
         read_string(reader, object, "what", false, &limit->what) &&
         read_string(reader, object, "help", false, &limit->help) &&
         read_string(reader, object, "at", false, &limit->at) &&
         read_string(reader, object, "level", false, &limit->level);
}

bool profile_read_limits(ProfileReader *reader, const json_t *operators, const json_t *list,
                         TargetOperator *op) {
  op->limits.count = json_array_size(list);
  op->limits.at = ARENA_NEW(reader->arena, Limit, op->limits.count + 1);
  bool is_list = json_is_array(list);
  for (size_t i = 0; is_list && i < op->limits.count; i++)
    is_list = json_is_object(json_array_get(list, i));
  if (!is_list)
    return json_file_fail(
        reader->file, operators, op->name.data,
        "the limits of '%s' must be a list, such as [{\"when\": \"group > 1\", \"fails\": \"load\"}]",
        op->name.data);
  for (size_t i = 0; op->limits.at && i < op->limits.count; i++)
    if (!read_limit(reader, op, json_array_get(list, i), &op->limits.at[i]))
      return false;
  return op->limits.at != NULL;
}
