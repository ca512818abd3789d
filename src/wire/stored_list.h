// Where a list that stays in the file is: one stretch for each part of the message that holds it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct StoredList {
  const struct StoredList *next;
  uint32_t start, end; // the bytes themselves, or else whole fields, perhaps with others between them
  uint8_t field_number;
  bool is_int32;
} StoredList;
