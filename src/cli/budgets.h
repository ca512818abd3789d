// The values of --budget.
#pragma once

#include "cli/settings.h"

// macs=2G, or a comma list.
bool parse_budgets(Program *program, Settings *settings, const char *value);
