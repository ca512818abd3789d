// What fnmatch() does in the C locale, so that a configuration excludes the same files on every system.
#include <ctype.h>
#include <string.h>

#include "port/files.h"

// At `[:digit:]` or the like, returns what follows it, and otherwise NULL.
static const char *match_class(const char *pattern, unsigned char byte, bool *is_member) {
  static const struct {
    const char *name;
    int (*has)(int);
  } classes[] = {{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
                 {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
                 {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
                 {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit}};
  for (size_t i = 0; i < sizeof classes / sizeof *classes; i++) {
    size_t length = strlen(classes[i].name);
    if (strncmp(pattern, classes[i].name, length) == 0) {
      *is_member |= byte < 0x80 && classes[i].has(byte);
      return pattern + length;
    }
  }
  return NULL;
}

static unsigned char take_literal(const char **pattern) {
  *pattern += **pattern == '\\' && (*pattern)[1];
  return (unsigned char)*(*pattern)++;
}

// From after a `[`, returns what follows the set; or NULL if it is never closed.
static const char *match_set(const char *pattern, unsigned char byte, bool *matches) {
  bool is_negated = *pattern == '!' || *pattern == '^', is_member = false;
  pattern += is_negated;
  for (const char *first = pattern; *pattern != ']' || pattern == first;) {
    if (!*pattern)
      return NULL;
    const char *after_class = match_class(pattern, byte, &is_member);
    if (after_class) {
      pattern = after_class;
      continue;
    }
    unsigned char low = take_literal(&pattern), high = low;
    if (pattern[0] == '-' && pattern[1] && pattern[1] != ']') {
      pattern++;
      high = take_literal(&pattern);
    }
    is_member |= low <= byte && byte <= high;
  }
  *matches = is_member != is_negated;
  return pattern + 1;
}

// Returns the rest of the pattern if its first item matches, and otherwise NULL.
static const char *match_item(const char *pattern, unsigned char byte) {
  if (!*pattern || strcmp(pattern, "\\") == 0)
    return NULL;
  if (*pattern == '?')
    return pattern + 1;
  bool matches = false;
  const char *after_set = *pattern == '[' ? match_set(pattern + 1, byte, &matches) : NULL;
  if (after_set)
    return matches ? after_set : NULL;
  return take_literal(&pattern) == byte ? pattern : NULL;
}

bool name_matches(const char *pattern, const char *name) {
  // After a mismatch, the latest `*` takes one more byte. Earlier ones never need to.
  const char *retry_pattern = NULL, *retry_name = NULL;
  while (*name) {
    if (*pattern == '*') {
      retry_pattern = ++pattern;
      retry_name = name;
    } else if ((pattern = match_item(pattern, (unsigned char)*name))) {
      name++;
    } else if (retry_pattern) {
      pattern = retry_pattern;
      name = ++retry_name;
    } else {
      return false;
    }
  }
  return !pattern[strspn(pattern, "*")];
}
