// The commands that read models: check, shapes and info.
#pragma once

#include "cli/arguments.h"

Status run_on_models(Program *program, Arguments *arguments);
