#pragma once

#include <stdint.h>

#include "base/slice.h"

// The length of the well-formed character that `text` starts with, or 0.
size_t utf8_decode(Slice text, uint32_t *code_point);
bool utf8_is_valid(Slice text);
