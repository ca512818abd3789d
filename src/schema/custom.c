#include "schema/custom.h"

#include "schema/builtin.h"
#include "schema/schema_file.h"

int schema_compare(const Schema *a, const Schema *b) {
  int order = strcmp(a->domain, b->domain);
  order = order ? order : strcmp(a->name, b->name);
  return order ? order : (a->since > b->since) - (a->since < b->since);
}

static const Schema *enrol(CustomSchemas *custom, const NewSchema *added, Schema *copy) {
  if (added->restated)
    return added->restated;
  *copy = added->schema;
  copy->id = (uint32_t)(builtin.schema_count + custom->by_id.count);
  return custom->by_id.at[custom->by_id.count++] = copy;
}

// In place: the old schemas first move to the end, out of the way.
static void merge(CustomSchemas *custom, NewSchema *const *added, Schema *copies, size_t count) {
  const Schema **sorted = custom->sorted.at;
  size_t old = count, end = count + custom->sorted.count, merged = 0;
  memmove(sorted + old, sorted, custom->sorted.count * sizeof(const Schema *));
  for (size_t i = 0; i < count; i++) {
    const Schema *schema = enrol(custom, added[i], &copies[i]);
    while (old < end && schema_compare(sorted[old], schema) < 0)
      sorted[merged++] = sorted[old++];
    old += old < end && schema_compare(sorted[old], schema) == 0;
    sorted[merged++] = schema;
  }
  while (old < end)
    sorted[merged++] = sorted[old++];
  custom->sorted.count = merged;
}

static void list_domains(CustomSchemas *custom) {
  custom->domains.count = 0;
  Domain *domain = NULL;
  for (size_t i = 0; i < custom->sorted.count; i++) {
    const Schema *schema = custom->sorted.at[i];
    if (!domain || strcmp(domain->name, schema->domain) != 0) {
      const Domain *known = schemas_domain(&(Schemas){0}, slice_of(schema->domain));
      domain = &custom->domains.at[custom->domains.count++];
      *domain = known ? *known : (Domain){schema->domain, 0, SCHEMA_CUSTOM};
    }
    // One operator does not tell us what else a newer standard opset holds.
    if (domain->origin != SCHEMA_STANDARD && schema->since > domain->newest)
      domain->newest = schema->since;
  }
}

bool schemas_add(Schemas *schemas, const SchemaList *list, Arena *arena) {
  size_t count = list->count;
  if (!count)
    return true;
  if (!schemas->custom)
    schemas->custom = ARENA_NEW(arena, CustomSchemas, 1);
  CustomSchemas *custom = schemas->custom;
  Schema *copies = arena_allocate_items(arena, count, sizeof *copies);
  if (!custom || !copies || !VECTOR_RESERVE(arena, custom->by_id, custom->by_id.count + count) ||
      !VECTOR_RESERVE(arena, custom->sorted, custom->sorted.count + count) ||
      !VECTOR_RESERVE(arena, custom->domains, custom->domains.count + count))
    return false;
  merge(custom, list->at, copies, count);
  list_domains(custom);
  return true;
}
