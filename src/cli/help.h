// The program's account of itself.
#pragma once

#include "cli/options.h"
#include "report/stream.h"

// `command` is COMMAND_COUNT for the program as a whole.
void help_show(Stream *stream, CommandId command);
// The man page, for scdoc.
void help_write_manual(Text *out);
