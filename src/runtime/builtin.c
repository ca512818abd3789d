#include "runtime/builtin.h"

#include <stdlib.h>

// Free of pointers, so that the tables cost nothing until they are read.
typedef struct {
  uint32_t start, length; // in `profile_texts`
} EmbeddedText;

typedef struct {
  char name[32];
  EmbeddedText header;
} EmbeddedProfile;

typedef struct {
  EmbeddedText domain, name;
} EmbeddedOperator;

// Defines `profile_texts`, `profiles`, `entries`, `operators` in sorted order, and `rows`: for each profile
// and then for the restrictions, an entry for each operator and table.
#include "runtime/profiles.gen.h"

static Slice text_at(EmbeddedText text) {
  return (Slice){profile_texts + text.start, text.length};
}

size_t builtin_count(void) {
  return COUNT_OF(profiles);
}

const char *builtin_name(size_t index) {
  return profiles[index].name;
}

Slice builtin_header(size_t index) {
  return text_at(profiles[index].header);
}

const uint16_t *builtin_row(size_t index) {
  return rows[index];
}

const uint16_t *builtin_restrictions(void) {
  return rows[COUNT_OF(profiles)];
}

static int compare_operator(const void *wanted, const void *item) {
  const EmbeddedOperator *op = item;
  return target_operator_compare(wanted,
                                 &(TargetOperator){.domain = text_at(op->domain), .name = text_at(op->name)});
}

size_t builtin_entry(const uint16_t *row, Table table, Slice domain, Slice name) {
  const TargetOperator wanted = {.domain = schema_domain_key(domain), .name = name};
  const EmbeddedOperator *op = bsearch(&wanted, operators, COUNT_OF(operators), sizeof *op, compare_operator);
  return op ? row[(size_t)(op - operators) * TABLE_COUNT + table] : 0;
}

size_t builtin_entry_count(void) {
  return COUNT_OF(entries);
}

Slice builtin_entry_text(size_t entry) {
  return text_at(entries[entry]);
}
