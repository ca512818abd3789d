// The commands that print what the library knows: schema, rules, explain, and targets without a model.
#pragma once

#include "cli/arguments.h"
#include "report/stream.h"

bool describe(Program *program, const Arguments *arguments, Stream *stream);
