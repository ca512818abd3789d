// A changed model that has not been written: stretches of the original, and a few new bytes between them. It
// can be checked and changed again without a weight being read.
#pragma once

#include "wire/source.h"

typedef struct {
  const unsigned char *bytes; // NULL for a stretch of the original
  int64_t from, size;
  int64_t start; // in the whole; set by patchwork_finish()
} Patch;

// Start one with (Patchwork){.original = source}.
typedef struct Patchwork {
  Source *original;
  VECTOR(Patch) patches;
  int64_t size;
} Patchwork;

// All of the original.
Patchwork patchwork_of(Source *original, Arena *arena);
// The bytes are not copied.
void patchwork_add_bytes(Patchwork *patchwork, Arena *arena, const void *bytes, size_t size);
// Adds a part of a finished one, with the same original.
void patchwork_add_part(Patchwork *patchwork, Arena *arena, const Patchwork *from, int64_t start,
                        int64_t end);
void patchwork_finish(Patchwork *patchwork);

// False if the original fails.
bool patchwork_read(const Patchwork *patchwork, int64_t offset, void *bytes, size_t size);
