#include "schema/registry.h"

#include <stdlib.h>

#include "schema/builtin.h"
#include "schema/custom.h"

typedef struct {
  Slice domain, name;
  int64_t opset;
} Query;

// The built-in and the custom schemas are two sorted lists. NULL stands for the built-in one.
static size_t list_count(const CustomSchemas *list) {
  return list ? list->sorted.count : builtin.schema_count;
}

static const Schema *list_at(const CustomSchemas *list, size_t index) {
  return list ? list->sorted.at[index] : &builtin.schemas[index];
}

// As slice_compare, without measuring the string first.
static int compare_with_string(Slice slice, const char *string) {
  for (size_t i = 0; i < slice.length; i++) {
    if (!string[i])
      return 1;
    if (slice.data[i] != string[i])
      return (unsigned char)slice.data[i] - (unsigned char)string[i];
  }
  return string[slice.length] ? -1 : 0;
}

static int compare_operator(const Query *query, const Schema *schema) {
  int order = compare_with_string(query->domain, schema->domain);
  return order ? order : compare_with_string(query->name, schema->name);
}

// Where the first schema that sorts after the query is.
static size_t index_after(const CustomSchemas *list, const Query *query) {
  size_t low = 0, high = list_count(list);
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    const Schema *schema = list_at(list, middle);
    int order = compare_operator(query, schema);
    if (order > 0 || (order == 0 && query->opset >= schema->since))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// The schema at `index`, if there is one and it is a version of the operator.
static const Schema *version_at(const CustomSchemas *list, const Query *query, size_t index) {
  const Schema *schema = index < list_count(list) ? list_at(list, index) : NULL;
  return schema && compare_operator(query, schema) == 0 ? schema : NULL;
}

static const Schema *in_force(const CustomSchemas *list, const Query *query) {
  size_t after = index_after(list, query);
  return after ? version_at(list, query, after - 1) : NULL;
}

static const Schema *next_version(const CustomSchemas *list, const Query *query) {
  for (size_t index = index_after(list, query);; index++) {
    const Schema *schema = version_at(list, query, index);
    if (!schema || schema->origin != SCHEMA_RUNTIME_ONLY)
      return schema;
  }
}

const Schema *schemas_find(const Schemas *schemas, Slice domain, Slice name, int64_t opset) {
  Query query = {schema_domain_key(domain), name, opset};
  const Schema *custom = schemas->custom ? in_force(schemas->custom, &query) : NULL;
  return custom && custom->origin == SCHEMA_CUSTOM ? custom : in_force(NULL, &query);
}

const Schema *schemas_next(const Schemas *schemas, Slice domain, Slice name, int64_t opset) {
  Query query = {schema_domain_key(domain), name, opset};
  const Schema *next = next_version(NULL, &query);
  const Schema *custom = schemas->custom ? next_version(schemas->custom, &query) : NULL;
  return custom && (!next || custom->since <= next->since) ? custom : next;
}

static int compare_with_domain(const void *name, const void *domain) {
  return compare_with_string(*(const Slice *)name, ((const Domain *)domain)->name);
}

static const Domain *find_domain(const Domain *domains, size_t count, Slice name) {
  return count ? bsearch(&name, domains, count, sizeof *domains, compare_with_domain) : NULL;
}

const Domain *schemas_domain(const Schemas *schemas, Slice domain) {
  Slice name = schema_domain_key(domain);
  const CustomSchemas *custom = schemas->custom;
  const Domain *found = custom ? find_domain(custom->domains.at, custom->domains.count, name) : NULL;
  return found ? found : find_domain(builtin.domains, builtin.domain_count, name);
}

size_t schemas_count(const Schemas *schemas) {
  return builtin.schema_count + (schemas->custom ? schemas->custom->by_id.count : 0);
}

const Schema *schemas_at(const Schemas *schemas, size_t id) {
  return id < builtin.schema_count ? &builtin.schemas[id]
                                   : schemas->custom->by_id.at[id - builtin.schema_count];
}
