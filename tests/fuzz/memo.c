// Inference must find the same with infer/memo.h as without.
#include "check/check.h"
#include "ops/operators.h"
#include "support.h"
#include "wire/load.h"

static void add_bytes(Text *seen, const void *bytes, size_t size) {
  text_add_slice(seen, (Slice){bytes, bytes ? size : 0});
}

static void add_fact(Text *seen, const ValueTable *table, const Fact *fact) {
  type_add_text(seen, table->types.algebra, fact->type);
  text_format(seen, " %u %u\n", fact->assumptions, fact->element_assumptions);
  Shape shape = type_shape(fact->type);
  add_bytes(seen, shape.rank > 0 ? shape.dims : NULL, (size_t)shape.rank * sizeof(Dim));
  add_bytes(seen, fact->extents, sizeof *fact->extents);
  // A tensor's are read only when they are needed.
  if (fact->contents && !fact->tensor)
    add_bytes(seen, fact->contents, sizeof(Contents) + fact->contents->count * sizeof(ContentsElement));
}

static void add_inference(Text *seen, const Model *model, const Schemas *schemas, bool runs_every_rule) {
  Arena *arena = model->arena;
  Map none = map_new(arena);
  InferSettings settings = {.sizes = {none, none, none},
                            .find_rules = operator_rules,
                            .rules = ARENA_NEW(arena, OperatorRules, schemas_count(schemas)),
                            .schemas = schemas,
                            .runs_every_rule = runs_every_rule};
  ValueTable table = {0};
  Findings findings = findings_new(arena);
  infer_model(model, &settings, &table, &findings);
  REQUIRE(!arena->heap->exhausted);
  for (size_t i = 0; i < model->values.count; i++)
    add_fact(seen, &table, &table.facts[i]);
  for (size_t i = 0; i < findings.all.count; i++)
    text_format(seen, "%d at %u\n", findings.all.at[i]->rule, findings.all.at[i]->place.offset);
  text_format(seen, "%zu requirements, gap %d", table.requirements.all.count, table.requirements.gap.kind);
}

void compare_with_memo_off(const uint8_t *data, size_t size) {
  Heap heap = {0};
  Arena arena = {.heap = &heap};
  Text memoised = {.heap = &heap}, unmemoised = {.heap = &heap};
  Findings findings = findings_new(&arena);
  Schemas schemas = {0};
  Source source;
  Model model;
  source_open_buffer(&source, data, size);
  if (model_load(&model, model_layout(&arena), &source, &arena, &findings)) {
    check_structure(&model, &schemas, &findings);
    add_inference(&memoised, &model, &schemas, false);
    add_inference(&unmemoised, &model, &schemas, true);
  }
  REQUIRE(slice_equals(text_slice(&memoised), text_slice(&unmemoised)));
  text_free(&memoised);
  text_free(&unmemoised);
  source_close(&source);
  arena_free(&arena);
}
