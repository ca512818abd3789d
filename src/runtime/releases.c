#include "runtime/releases.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "runtime/builtin.h"

// Of "onnxruntime-1.26", "onnxruntime".
static Slice runtime_of(const char *name) {
  const char *dash = strrchr(name, '-');
  return dash ? (Slice){name, (size_t)(dash - name)} : slice_of(name);
}

size_t release_named(const char *name) {
  for (size_t i = 0; i < builtin_count(); i++) {
    if (!slice_starts_with(slice_of(name), builtin_name(i)))
      continue;
    const char *rest = name + strlen(builtin_name(i));
    if (!*rest || (rest[0] == '.' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]))
      return i;
  }
  return builtin_count();
}

void release_add_known(Text *text, const char *misspelt) {
  Suggestion suggestion = suggestion_for(runtime_of(misspelt));
  Slice runtime = {0};
  for (size_t i = 0; i < builtin_count(); i++) {
    Slice candidate = runtime_of(builtin_name(i));
    if (slice_equals(candidate, suggestion.misspelt) || suggestion_offer(&suggestion, candidate))
      runtime = candidate;
  }
  const char *separator = "; the built-in ones are ";
  for (size_t i = 0; i < builtin_count(); i++) {
    if (!runtime.data || slice_equals(runtime, runtime_of(builtin_name(i)))) {
      text_format(text, "%s%s", separator, builtin_name(i));
      separator = ", ";
    }
  }
}

static bool is_older(const char *a, const char *b) {
  for (a = strrchr(a, '-'), b = strrchr(b, '-'); a && b; a = strchr(a + 1, '.'), b = strchr(b + 1, '.')) {
    long left = strtol(a + 1, NULL, 10), right = strtol(b + 1, NULL, 10);
    if (left != right)
      return left < right;
  }
  return false;
}

void release_respell(Text *name, const char *typed) {
  for (size_t signs; *typed; typed += signs ? signs : 1) {
    signs = strspn(typed, "=@_ ");
    if (typed[signs])
      text_format(name, "%c", signs ? '-' : ascii_lower(*typed));
  }
}

size_t release_after(size_t index) {
  bool has_next = index + 1 < builtin_count() &&
                  slice_equals(runtime_of(builtin_name(index)), runtime_of(builtin_name(index + 1)));
  return has_next ? index + 1 : builtin_count();
}

// Two or three numbers. A longer minor number is a slip of the finger.
static bool is_release(const char *text) {
  static const size_t most_digits[] = {4, 2, 3};
  for (size_t i = 0; i < COUNT_OF(most_digits); i++) {
    size_t digits = strspn(text, "0123456789");
    if (!digits || digits > most_digits[i] || (text[digits] && text[digits] != '.'))
      return false;
    if (!text[digits])
      return i > 0;
    text += digits + 1;
  }
  return false;
}

Neighbours release_neighbours(const char *name) {
  Neighbours neighbours = {builtin_count(), builtin_count()};
  Slice runtime = runtime_of(name);
  for (size_t i = 0; name[runtime.length] && is_release(name + runtime.length + 1) && i < builtin_count();
       i++) {
    if (!slice_equals(runtime, runtime_of(builtin_name(i))))
      continue;
    if (is_older(builtin_name(i), name))
      neighbours.older = i;
    else if (neighbours.newer == builtin_count())
      neighbours.newer = i;
  }
  return neighbours;
}
