// Bytes that something else owns. They may hold NULs and need not end in one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
  const char *data;
  size_t length;
} Slice;

static inline Slice slice_of(const char *string) {
  return (Slice){string, strlen(string)};
}

// No bytes for NULL.
static inline Slice slice_if(const char *string) {
  return string ? slice_of(string) : (Slice){0};
}

static inline bool slice_equals(Slice a, Slice b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool slice_is(Slice slice, const char *string) {
  return slice_equals(slice, slice_of(string));
}

static inline bool slice_starts_with(Slice slice, const char *prefix) {
  size_t length = strlen(prefix);
  return slice.length >= length && slice_equals((Slice){slice.data, length}, (Slice){prefix, length});
}

// Orders as strcmp does.
static inline int slice_compare(Slice a, Slice b) {
  size_t shared = a.length < b.length ? a.length : b.length;
  int order = shared ? memcmp(a.data, b.data, shared) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}
