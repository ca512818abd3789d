#include "runtime/profile.h"

#include <stdlib.h>

int target_operator_compare(const void *left, const void *right) {
  const TargetOperator *a = left, *b = right;
  int order = slice_compare(a->domain, b->domain);
  return order ? order : slice_compare(a->name, b->name);
}

const TargetOperator *target_own_entry(const Target *target, Table table, Slice domain, Slice name) {
  const TargetOperator wanted = {.domain = schema_domain_key(domain), .name = name};
  TargetOperators entries = target->tables[table];
  return entries.count ? bsearch(&wanted, entries.at, entries.count, sizeof wanted, target_operator_compare)
                       : NULL;
}

const OpsetRange *target_opsets(const Target *target, Slice domain) {
  for (; target; target = target->base)
    for (size_t i = 0; i < target->opsets.count; i++)
      if (slice_is(schema_domain_key(domain), target->opsets.at[i].domain))
        return &target->opsets.at[i];
  return NULL;
}

bool words_have(Words words, const Name *name) {
  for (size_t i = 0; i < words.count; i++)
    if (name_is(name, words.at[i]))
      return true;
  return false;
}
