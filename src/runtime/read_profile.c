// Reading a profile, but for its operators.
#include "base/suggest.h"
#include "runtime/profile.h"

static const char *const verdict_names[] = {"loads", "unsure", "refuses", NULL}; // from VERDICT_LOADS on
static const char *const pruning_names[] = {[PRUNES_CONSTANTS] = "constants",
                                            [PRUNES_DEAD_CODE] = "dead-code",
                                            [PRUNES_SHAPE_SOURCES] = "shape-sources",
                                            [PRUNES_BRANCHES] = "branches",
                                            NULL};
static const char *const restriction_names[] = {
    [RESTRICTION_POOL_PADS] = "pool-pads-below-kernel",
    [RESTRICTION_AUTO_PAD] = "no-pads-with-auto-pad",
    [RESTRICTION_INVERSE_DFT] = "no-onesided-inverse-dft",
    [RESTRICTION_EXTERNAL_SHAPES] = "no-external-shapes",
    [RESTRICTION_REFERENCE_SHAPES] = "onnx-shape-inference",
    [RESTRICTION_BUFFER_SYMBOLS] = "buffers-by-declared-shape",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_REFLECT_PADS] = "reflect-pads-below-size",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_EMPTY_PART] = "no-empty-split-part",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_EMPTY_CONVOLUTION] = "no-empty-convolution",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_EMPTY_POOL] = "no-empty-pool",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_RESIZE_TO_EMPTY] = "no-resize-to-empty",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_WHOLE_MASK] = "whole-attention-mask",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_WHOLE_POSITIONS] = "whole-rotary-positions",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_ROTARY_ROWS] = "rotary-row-for-each-token",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_TOTAL_LENGTH] = "total-covers-new-tokens",
    [RESTRICTION_KERNEL_LIMITS + KERNEL_ONE_PROMPT] = "one-sequence-for-later-prompts",
    NULL};

static bool is_count(const json_t *number) {
  return json_is_integer(number) && json_integer_value(number) >= 0 &&
         json_integer_value(number) <= INT32_MAX;
}

bool profile_read_count(ProfileReader *reader, const json_t *object, const char *key, int64_t *count) {
  const json_t *member = json_object_get(object, key);
  if (member && !is_count(member))
    return json_file_fail(reader->file, object, key, "'%s' must be a whole number, such as 13", key);
  *count = member ? json_integer_value(member) : *count;
  return true;
}

bool profile_read_words(ProfileReader *reader, const json_t *object, const char *key, Words *words) {
  json_t *list;
  if (!json_file_member(reader->file, object, key, JSON_ARRAY, false, &list))
    return false;
  if (!list)
    return true;
  *words = (Words){ARENA_NEW(reader->arena, const char *, json_array_size(list) + 1), json_array_size(list)};
  for (size_t i = 0; words->at && i < words->count; i++) {
    const char *word = json_string_value(json_array_get(list, i));
    if (!word)
      return json_file_fail_at(reader->file, list, i, "each item of '%s' must be a string", key);
    words->at[i] = arena_string(reader->arena, slice_of(word));
  }
  return words->at && !reader->arena->heap->exhausted;
}

static bool read_text(ProfileReader *reader, const char *key, bool is_required, const char **text) {
  json_t *member;
  if (!json_file_member(reader->file, reader->file->root, key, JSON_STRING, is_required, &member))
    return false;
  if (is_required && !json_string_length(member))
    return json_file_fail(reader->file, reader->file->root, key, "'%s' must not be empty", key);
  *text = member ? text_shown(reader->arena, slice_of(json_string_value(member))) : NULL;
  return true;
}

static int position_of(const char *const *names, const char *name) {
  for (int i = 0; name && names[i]; i++)
    if (strcmp(names[i], name) == 0)
      return i;
  return -1;
}

Restriction restriction_named(const char *name) {
  int position = position_of(restriction_names, name);
  return position < 0 ? RESTRICTION_NONE : (Restriction)position;
}

static bool read_flags(ProfileReader *reader, const char *key, const char *const *names, unsigned *flags) {
  Words words = {0};
  if (!profile_read_words(reader, reader->file->root, key, &words))
    return false;
  *flags = words.at ? 0 : *flags;
  for (size_t i = 0; i < words.count; i++) {
    int position = position_of(names, words.at[i]);
    if (position < 0) {
      json_file_fail_at(reader->file, json_object_get(reader->file->root, key), i,
                        "'%s' cannot hold '%s'; it takes", key, words.at[i]);
      for (size_t j = 0; names[j]; j++)
        text_format(reader->file->error, "%s %s", j ? "," : "", names[j]);
      return false;
    }
    *flags |= 1U << position;
  }
  return true;
}

static bool read_elements(ProfileReader *reader) {
  Words words = {0};
  if (!profile_read_words(reader, reader->file->root, "elements", &words))
    return false;
  uint64_t elements = 0;
  for (size_t i = 0; i < words.count; i++) {
    Element element = element_named(slice_of(words.at[i]));
    if (!element)
      return json_file_fail_at(reader->file, json_object_get(reader->file->root, "elements"), i,
                               "'%s' is no element type; spell it as ONNX does: float, float16, double, int8",
                               words.at[i]);
    elements |= UINT64_C(1) << element;
  }
  reader->target->elements = words.at ? elements : reader->target->elements;
  return true;
}

static bool read_range(ProfileReader *reader, const json_t *opsets, const char *domain, OpsetRange *range) {
  const json_t *value = json_object_get(opsets, domain);
  bool is_pair = json_array_size(value) == 2;
  const json_t *oldest = json_array_get(value, 0), *newest = is_pair ? json_array_get(value, 1) : value;
  if (!is_count(newest) ||
      (is_pair && (!is_count(oldest) || json_integer_value(oldest) > json_integer_value(newest))))
    return json_file_fail(reader->file, opsets, domain,
                          "the opsets of '%s' must be the newest, such as 17, or the oldest and the newest, "
                          "such as [11, 17]",
                          domain);
  *range = (OpsetRange){arena_string(reader->arena, schema_domain_key(slice_of(domain))),
                        json_integer_value(oldest), json_integer_value(newest)};
  return range->domain != NULL;
}

static bool read_opsets(ProfileReader *reader) {
  json_t *opsets, *value;
  const char *domain;
  if (!json_file_member(reader->file, reader->file->root, "opsets", JSON_OBJECT, false, &opsets))
    return false;
  Target *target = reader->target;
  target->opsets.count = 0;
  target->opsets.at = ARENA_NEW(reader->arena, OpsetRange, json_object_size(opsets) + 1);
  if (!target->opsets.at)
    return false;
  json_object_foreach(opsets, domain, value) {
    if (!read_range(reader, opsets, domain, &target->opsets.at[target->opsets.count++]))
      return false;
  }
  return true;
}

static bool refuse_rule(ProfileReader *reader, const json_t *faults, const char *name) {
  Suggestion suggestion = suggestion_for(slice_of(name));
  for (RuleId id = 0; id < RULE_COUNT; id++)
    suggestion_offer(&suggestion, slice_of(rule_get(id)->name));
  if (suggestion.best.data)
    return json_file_fail(reader->file, faults, name, "unknown rule '%s'; did you mean '%s'?", name,
                          suggestion.best.data);
  return json_file_fail(reader->file, faults, name, "unknown rule '%s'; `onnxcheck rules` lists them", name);
}

static bool read_faults(ProfileReader *reader) {
  json_t *faults, *value;
  const char *name;
  if (!json_file_member(reader->file, reader->file->root, "faults", JSON_OBJECT, false, &faults))
    return false;
  json_object_foreach(faults, name, value) {
    RuleId rule = rule_named(slice_of(name));
    int position = position_of(verdict_names, json_string_value(value));
    if (rule == RULE_COUNT)
      return refuse_rule(reader, faults, name);
    if (position < 0)
      return json_file_fail(reader->file, faults, name, "'%s' must be \"loads\", \"unsure\" or \"refuses\"",
                            name);
    reader->target->verdicts[rule] = (uint8_t)(VERDICT_LOADS + position);
    reader->target->is_users_verdict[rule] = !reader->target->is_builtin;
  }
  return true;
}

bool profile_read(ProfileReader *reader) {
  static const char *const keys[] = {
      "version", "extends",   "name",     "description", "release", "verified",
      "ir",      "opsets",    "elements", "prunes",      "removes", "restrictions",
      "faults",  "operators", "limits",   "fallback",    NULL};
  JsonFile *file = reader->file;
  Target *target = reader->target;
  json_t *verified, *operators;
  if (!json_file_check_keys(file, file->root, keys) || !read_text(reader, "name", true, &target->name) ||
      !read_text(reader, "description", false, &target->description) ||
      !read_text(reader, "release", false, &target->release) ||
      !json_file_member(file, file->root, "verified", JSON_TRUE, false, &verified) ||
      !json_file_member(file, file->root, "operators", JSON_OBJECT, !target->base || target->hides_base,
                        &operators))
    return false;
  target->is_verified = json_is_true(verified);
  return profile_read_count(reader, file->root, "ir", &target->newest_ir) && read_opsets(reader) &&
         read_elements(reader) && read_flags(reader, "prunes", pruning_names, &target->prunings) &&
         profile_read_words(reader, file->root, "removes", &target->removable) &&
         read_flags(reader, "restrictions", restriction_names, &target->restrictions) &&
         read_faults(reader) && profile_read_tables(reader);
}
