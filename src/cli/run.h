// The commands that read models: check, shapes, info, and targets with a model.
#pragma once

#include "cli/arguments.h"

Status run_on_models(Program *program, const Arguments *arguments);
