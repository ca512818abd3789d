// Exporters write the same few attributes, types, entries and ends of nodes over and over. A small cache
// finds a message that had the same bytes, so that it is decoded and stored only once.
#pragma once

#include "wire/record.h"

enum { LONGEST_REPEAT = 96, REPEAT_SLOTS = 512 };

typedef struct Repeat {
  const void *loaded;      // what the message became; NULL until the caller sets it
  Part part;               // where that was
  struct Repeat *follower; // the entry that was found after this one last time, or NULL
  unsigned char bytes[LONGEST_REPEAT];
} Repeat;

typedef struct {
  Repeat *slots[REPEAT_SLOTS];
  Repeat *last; // found, or NULL
} Repeats;

// The entry for the message's bytes, or NULL if it is long or split. An entry is taken over by the next
// message that falls on it, so fill it in through repeats_remember().
Repeat *repeats_find(Repeats *repeats, Decoder *decoder, const Part *part);

static inline void repeats_remember(Repeat *repeat, const Part *part, const void *loaded) {
  if (repeat && repeat->part.start == part->start)
    repeat->loaded = loaded;
}
