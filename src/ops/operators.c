#include "ops/operators.h"

typedef struct {
  const Family *family;
  bool computes_elements;
} Listing;

static const Listing listings[] = {
#define FAMILY(name) {&name##_family, false},
#define ELEMENTS(name) {&name##_family, true},
#include "ops/families.def"
};

static const Operator *find(const Schema *schema, bool computes_elements) {
  if (schema->origin == SCHEMA_CUSTOM)
    return NULL;
  for (size_t i = 0; i < COUNT_OF(listings); i++) {
    const Family *family = listings[i].family;
    if (listings[i].computes_elements != computes_elements || strcmp(family->domain, schema->domain) != 0)
      continue;
    for (const Operator *entry = family->operators; entry < family->operators + family->count; entry++)
      if (entry->name[0] == schema->name[0] && strcmp(entry->name, schema->name) == 0)
        return entry;
  }
  return NULL;
}

const Operator *operator_rule(const Schema *schema) {
  return find(schema, false);
}

const Operator *operator_elements(const Schema *schema) {
  return find(schema, true);
}
