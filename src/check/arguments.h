// What each call passes, against what the function declares and its body needs.
#pragma once

#include "check/checker.h"

// `order` has the position of each function after those that it calls.
void check_arguments(Checker *checker, const uint32_t *order);
