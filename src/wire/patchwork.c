#include "wire/patchwork.h"

static void add(Patchwork *patchwork, Arena *arena, Patch patch) {
  patchwork->size += patch.size;
  if (patchwork->patches.count && !patch.bytes) {
    Patch *last = &patchwork->patches.at[patchwork->patches.count - 1];
    if (!last->bytes && last->from + last->size == patch.from) {
      last->size += patch.size;
      return;
    }
  }
  (void)VECTOR_PUSH(arena, patchwork->patches, patch);
}

Patchwork patchwork_of(Source *original, Arena *arena) {
  Patchwork patchwork = {.original = original};
  add(&patchwork, arena, (Patch){.size = original->size});
  return patchwork;
}

void patchwork_add_bytes(Patchwork *patchwork, Arena *arena, const void *bytes, size_t size) {
  if (bytes)
    add(patchwork, arena, (Patch){.bytes = bytes, .size = (int64_t)size});
}

static const Patch *patch_at(const Patchwork *patchwork, int64_t offset) {
  size_t low = 0, high = patchwork->patches.count;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    *(patchwork->patches.at[middle].start <= offset ? &low : &high) = middle;
  }
  return &patchwork->patches.at[low];
}

// What it has of the bytes from `start`, which is in it, up to `end`.
static Patch part_of(const Patch *patch, int64_t start, int64_t end) {
  int64_t skipped = start - patch->start, rest = patch->size - skipped;
  return (Patch){.bytes = patch->bytes ? patch->bytes + skipped : NULL,
                 .from = patch->from + skipped,
                 .size = end - start < rest ? end - start : rest};
}

void patchwork_add_part(Patchwork *patchwork, Arena *arena, const Patchwork *from, int64_t start,
                        int64_t end) {
  for (const Patch *patch = patch_at(from, start); start < end; patch++) {
    Patch part = part_of(patch, start, end);
    add(patchwork, arena, part);
    start += part.size;
  }
}

void patchwork_finish(Patchwork *patchwork) {
  int64_t start = 0;
  for (size_t i = 0; i < patchwork->patches.count; i++) {
    patchwork->patches.at[i].start = start;
    start += patchwork->patches.at[i].size;
  }
}

bool patchwork_read(const Patchwork *patchwork, int64_t offset, void *bytes, size_t size) {
  unsigned char *out = bytes;
  int64_t end = offset + (int64_t)size;
  for (const Patch *patch = patch_at(patchwork, offset); offset < end; patch++) {
    Patch part = part_of(patch, offset, end);
    if (part.bytes)
      memcpy(out, part.bytes, (size_t)part.size);
    else if (!source_read(patchwork->original, part.from, out, (size_t)part.size))
      return false;
    out += part.size;
    offset += part.size;
  }
  return true;
}
