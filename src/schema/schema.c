#include "schema/schema.h"

#include <stdlib.h>

static int compare_with_attribute(const void *name, const void *attribute) {
  return slice_compare(*(const Slice *)name, slice_of(((const AttributeSchema *)attribute)->name));
}

const AttributeSchema *schema_attribute(const Schema *schema, Slice name) {
  if (!schema->attribute_count)
    return NULL;
  return bsearch(&name, schema->attributes, schema->attribute_count, sizeof *schema->attributes,
                 compare_with_attribute);
}
