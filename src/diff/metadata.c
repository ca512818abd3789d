// What a model says about itself.
#include <inttypes.h>

#include "diff/diff.h"

static void add_producer(Text *words, const Model *model) {
  text_format(words, "'%s%s%s'", model->producer_name->text, model->producer_version->length ? " " : "",
              model->producer_version->text);
}

static void compare_producers(Differences *differences, const Model *old, const Model *new) {
  if (slice_equals(name_slice(old->producer_name), name_slice(new->producer_name)) &&
      slice_equals(name_slice(old->producer_version), name_slice(new->producer_version)))
    return;
  text_add(&differences->words, "the producer was ");
  add_producer(&differences->words, old);
  text_add(&differences->words, ", and is now ");
  add_producer(&differences->words, new);
  differences_add(differences, TOPIC_METADATA, "metadata");
}

static void compare_labels(Differences *differences, const Model *old, const Model *new) {
  if (!slice_equals(name_slice(old->domain), name_slice(new->domain))) {
    text_format(&differences->words, "the model's domain was '%s', and is now '%s'", old->domain->text,
                new->domain->text);
    differences_add(differences, TOPIC_METADATA, "metadata");
  }
  if (old->model_version != new->model_version) {
    text_format(&differences->words, "model_version was %" PRId64 ", and is now %" PRId64, old->model_version,
                new->model_version);
    differences_add(differences, TOPIC_METADATA, "metadata");
  }
}

// From each key to the Digest of its value.
static Map entries_of(const Outline *outline, Arena *arena) {
  Map entries = map_new(arena);
  for (size_t i = 0; outline->metadata && i < outline->model->notes->metadata.count; i++) {
    const Name *key = outline->model->notes->metadata.at[i].key;
    void **slot = map_slot(&entries, key->bytes, key->length);
    if (slot)
      *slot = (void *)&outline->metadata[i];
  }
  return entries;
}

static void compare_entries(Differences *differences, const Outline *old, const Outline *new) {
  Map entries[] = {entries_of(old, differences->arena), entries_of(new, differences->arena)};
  for (int side = OLD; side <= NEW && !differences->arena->heap->exhausted; side++) {
    for (size_t i = 0; i < entries[side].values.count; i++) {
      const Name *key = entries[side].keys.all.at[i];
      const Digest *own = entries[side].values.at[i],
                   *other = map_get(&entries[!side], key->bytes, key->length);
      if (other && (side == OLD || !contents_differ(*own, *other)))
        continue;
      text_format(&differences->words, "the entry '%s' %s", text_shown(differences->arena, name_slice(key)),
                  other         ? "has changed"
                  : side == NEW ? "is new"
                                : "was removed");
      differences_add(differences, TOPIC_METADATA, "metadata");
    }
  }
}

void compare_metadata(Differences *differences, const Outline *old, const Outline *new) {
  compare_producers(differences, old->model, new->model);
  compare_labels(differences, old->model, new->model);
  if (contents_differ(old->doc, new->doc)) {
    text_add(&differences->words, "the doc string has changed");
    differences_add(differences, TOPIC_METADATA, "metadata");
  }
  compare_entries(differences, old, new);
}
