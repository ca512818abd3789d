// Names that are read where nothing defines them.
#pragma once

#include "check/checker.h"

// Call it when the main graph or a function has been left. Its values start at `first_value` of the model's.
void report_undefined(Checker *checker, size_t first_value);
