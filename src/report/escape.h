// Keeping any bytes as plain text in a terminal, a CI log or XML. A byte that is not UTF-8 becomes the
// four characters \xNN everywhere.
#pragma once

#include "base/text.h"

// For terminals and logs: printable, on one line, and never a command to a CI runner.
void escape_text(Text *out, Slice bytes);
// For an attribute's value or an element's content.
void escape_xml(Text *out, Slice bytes);
// A relative reference, or for an absolute path a file: URI.
void escape_file_uri(Text *out, const char *path);

// Replaces each of `characters`, from the offset `start` on, by the spelling at the same position.
void escape_characters(Text *out, size_t start, const char *characters, const char *const *spellings);
// Does so for the characters of XML's markup.
void escape_markup(Text *out, size_t start);
