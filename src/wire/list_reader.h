// Reads a List from memory or from the file, in constant memory.
#pragma once

#include "ir/model.h"

typedef struct ListReader ListReader;

// The size of one of the items that List.items holds.
size_t list_item_size(List list);

// The reader lives in `scratch`. NULL when memory runs out; reading from NULL yields nothing.
ListReader *list_open(const Model *model, List list, Arena *scratch);
// Copies the next items, of the list's own kind (not strings), and returns how many: fewer than `most` only
// at the end, or when the source fails.
size_t list_read(ListReader *reader, void *items, size_t most);
// The next string, valid until the next call; false at the end.
bool list_read_string(ListReader *reader, Slice *string);

// All the items, as List.items would hold them: in place if they are in memory, else read into `arena`.
// NULL only when memory runs out or the source fails.
const void *list_items(const Model *model, List list, Arena *arena);
// The same for a list of bytes; empty on failure.
Slice list_bytes(const Model *model, List list, Arena *arena);
