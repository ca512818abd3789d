// Large numbers, for people.
#pragma once

#include <stdint.h>

#include "base/text.h"

// 25,557,032
void add_grouped(Text *out, int64_t number);
// 97.5 MiB
void add_size(Text *out, int64_t bytes);
// 4.09G
void add_magnitude(Text *out, int64_t number);
