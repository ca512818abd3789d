// Completion scripts for shells.
#pragma once

#include "cli/options.h"

void completions_write(Text *out, Generated shell);
