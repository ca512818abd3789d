#include "cli/notices.h"

Notices notices_new(Program *program) {
  return (Notices){program, map_new(&program->arena), map_new(&program->arena)};
}

void notices_add_sizes(Notices *notices, const Setup *setup, const onnxcheck_result *result) {
  for (size_t i = 0; setup->has_optional_sizes && i < setup->settings.count; i++) {
    const Setting *setting = &setup->settings.at[i];
    if (!setting_is_optional_size(setting))
      continue;
    size_t known = notices->sizes.values.count;
    void **slot = map_slot(&notices->sizes, setting->text, strlen(setting->text));
    if (slot && onnxcheck_size_was_used(result, setting->text))
      *slot = NULL;
    else if (slot && notices->sizes.values.count > known)
      *slot = (void *)setting;
  }
}

void notices_mention_unused_sizes(const Notices *notices) {
  for (size_t i = 0; i < notices->sizes.values.count; i++) {
    const Setting *setting = notices->sizes.values.at[i];
    if (setting)
      complain(notices->program, "warning: the configured %s '%s' fits no model that was checked",
               options[setting->option].name, *setting->text ? setting->text : "(no name)");
  }
}

static bool is_first_mention(Notices *notices, const void *key, size_t size) {
  size_t known = notices->mentioned.values.count;
  return map_slot(&notices->mentioned, key, size) && notices->mentioned.values.count > known;
}

void notices_mention_stand_ins(Notices *notices, const Setup *setup, onnxcheck_checker *checker) {
  const onnxcheck_target *target;
  if (!settings_find(&setup->settings, OPTION_TARGET) ||
      !is_first_mention(notices, &setup, sizeof(const Setup *)) ||
      onnxcheck_list_targets(checker, &target) != ONNXCHECK_OK)
    return;
  for (; target; target = target->next)
    if (target->judged_by && is_first_mention(notices, target->name, strlen(target->name)))
      complain(notices->program, "note: %s has no profile, so it is judged by %s", target->name,
               target->judged_by);
}
