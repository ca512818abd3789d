// Calls of the model's own functions: recursion, and arguments against what the body needs.
#pragma once

#include "check/checker.h"

// Call it when every graph has been walked. Sets is_recursive, and is_faulty of the calls.
void check_calls(Checker *checker);
