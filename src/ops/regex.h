// Finds the mistakes in a regular expression that RE2's syntax rules out. It errs towards finding none.
#pragma once

#include "base/slice.h"

typedef struct {
  const char *what; // NULL if there is no flaw
  size_t offset;
  bool is_other_dialect; // engines that backtrack take it
} RegexFlaw;

RegexFlaw regex_find_flaw(Slice pattern);
