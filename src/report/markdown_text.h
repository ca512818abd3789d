// Keeping any bytes as text in Markdown. GitHub and GitLab look for mentions, references and emoji after they
// have undone escapes, so only a code span keeps those out. Neither function may start a line.
#pragma once

#include "base/text.h"

// One code span, for a name, a path or a formula. Nothing for no bytes.
void markdown_add_code(Text *out, Slice bytes);
// Ordinary words stay as they are, and all others go into code spans.
void markdown_add_prose(Text *out, Slice bytes);
