// Temporary files.
#pragma once

#include "cli/settings.h"

// Several checkers may read a setting's file, so this puts copies in the place of those that are pipes.
bool spool_piped_settings(Program *program, Settings *settings);
