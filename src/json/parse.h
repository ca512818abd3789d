// JSON text to jansson's values. jansson's own parser ignores a failure to grow its token buffer, and then
// drops text or reads past the buffer. The cure, another allocator, is the whole process's to choose.
#pragma once

#include <jansson.h>

#include "base/text.h"

// `text` is UTF-8. Returns NULL when memory runs out, or with the cause and the offset to blame.
json_t *json_parse(const Text *text, Text *cause, size_t *offset);
