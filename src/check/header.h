// The model's own fields.
#pragma once

#include "check/checker.h"

void check_header(Checker *checker);
// Whether the IR version has all that the model uses. Call it when the rest has been checked.
void check_features(Checker *checker);
