// What each command does, once its arguments have been read.
#pragma once

#include "cli/arguments.h"
#include "report/stream.h"

// commands.c

Status run_command(Program *program, const Arguments *arguments);
// All that the program does. It uses getopt, so it is for one call.
Status run_command_line(int count, char **words);

// run.c

Status run_on_models(Program *program, const Arguments *arguments);

// diff.c

Status run_diff(Program *program, const Arguments *arguments);

// describe.c

bool describe(Program *program, const Arguments *arguments, Stream *stream);

// help.c

void help_show_program(Stream *stream);
void help_show_command(Stream *stream, CommandId command);

// manual.c

void manual_write(Text *out);

// completions.c

void completions_write(Text *out, Generated shell);
