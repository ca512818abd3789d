#include "schema/custom.h"

#include <stdlib.h>

#include "schema/builtin.h"

CustomSchemas *custom_schemas_of(Schemas *schemas, Heap *heap) {
  if (!schemas->custom)
    schemas->custom = heap_array(heap, 1, sizeof *schemas->custom);
  CustomSchemas *custom = schemas->custom;
  if (custom) {
    custom->heap.exhausted = false;
    custom->arena.heap = &custom->heap;
  }
  return custom;
}

void schemas_free(Schemas *schemas) {
  CustomSchemas *custom = schemas->custom;
  if (!custom)
    return;
  free(custom->by_id.at);
  free(custom->sorted.at);
  free(custom->domains.at);
  arena_free(&custom->arena);
  free(custom);
  schemas->custom = NULL;
}

int schema_compare(const Schema *a, const Schema *b) {
  int order = strcmp(a->domain, b->domain);
  order = order ? order : strcmp(a->name, b->name);
  return order ? order : (a->since > b->since) - (a->since < b->since);
}

static const Schema *enrol(CustomSchemas *custom, NewSchema *added) {
  if (added->restated)
    return added->restated;
  added->schema.id = (uint32_t)(builtin.schema_count + custom->by_id.count);
  custom->by_id.at[custom->by_id.count++] = &added->schema;
  return &added->schema;
}

// In place: the old schemas first move to the end, out of the way.
static void merge(CustomSchemas *custom, NewSchema *const *added, size_t count) {
  const Schema **sorted = custom->sorted.at;
  size_t old = count, end = count + custom->sorted.count, merged = 0;
  memmove(sorted + old, sorted, custom->sorted.count * sizeof(const Schema *));
  for (size_t i = 0; i < count; i++) {
    const Schema *schema = enrol(custom, added[i]);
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

bool custom_schemas_add(CustomSchemas *custom, NewSchema *const *added, size_t count) {
  if (!count)
    return true;
  if (!VECTOR_RESERVE(&custom->heap, custom->by_id, custom->by_id.count + count) ||
      !VECTOR_RESERVE(&custom->heap, custom->sorted, custom->sorted.count + count) ||
      !VECTOR_RESERVE(&custom->heap, custom->domains, custom->domains.count + count))
    return false;
  merge(custom, added, count);
  list_domains(custom);
  return true;
}
