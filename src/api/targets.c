// The targets that a checker knows, as the API shows them.
#include "api/checker.h"
#include "api/result.h"

const char *target_judged_by(Arena *arena, const Target *target) {
  if (target->older && target->newer)
    return arena_format(arena, "%s and %s", target->older->name, target->newer->name);
  return target->older ? target->older->name : target->newer ? target->newer->name : NULL;
}

// Those of the layer and its bases that the target has not replaced.
static const onnxcheck_opsets *list_opsets(Arena *arena, const Target *target, const Target *layer) {
  const onnxcheck_opsets *list = layer->base ? list_opsets(arena, target, layer->base) : NULL;
  for (size_t i = layer->opsets.count; i--;) {
    const OpsetRange *range = &layer->opsets.at[i];
    if (target_opsets(target, slice_of(range->domain)) == range)
      PREPEND(arena, list, onnxcheck_opsets, range->domain, range->oldest ? range->oldest : 1, range->newest);
  }
  return list;
}

onnxcheck_status onnxcheck_list_targets(onnxcheck_checker *checker, const onnxcheck_target **targets) {
  Arena *arena = &checker->descriptions;
  arena_reset(arena);
  *targets = NULL;
  const Target *target;
  for (size_t i = catalog_count(&checker->targets); i-- && (target = catalog_listed(&checker->targets, i));)
    PREPEND(arena, *targets, onnxcheck_target, target->name, target->description, target->release,
            target->is_verified, target->newest_ir, list_opsets(arena, target, target),
            target_judged_by(arena, target));
  *targets = checker->heap.exhausted ? NULL : *targets;
  return checker_conclude(checker, ONNXCHECK_OK);
}
