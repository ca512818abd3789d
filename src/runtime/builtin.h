// The profiles that are compiled in. A check needs few of their operators, so each entry of their tables is a
// text of its own, which the targets that agree on it share.
#pragma once

#include "runtime/profile.h"

// Each runtime's releases are together, oldest first.
size_t builtin_count(void);
const char *builtin_name(size_t index);
// The profile without its tables.
Slice builtin_header(size_t index);
const uint16_t *builtin_row(size_t index);
// Has the limits that the named restrictions stand for.
const uint16_t *builtin_restrictions(void);

// Entries are numbered from 1, below the count. 0 if the row has none for the operator.
size_t builtin_entry(const uint16_t *row, Table table, Slice domain, Slice name);
size_t builtin_entry_count(void);
// A profile's tables with that one entry.
Slice builtin_entry_text(size_t entry);
