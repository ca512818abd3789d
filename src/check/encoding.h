// Strings that must be UTF-8.
#pragma once

#include "check/checker.h"

// False if a string of the list is not UTF-8; then `position` says which, and `shown` spells it.
bool strings_are_utf8(Checker *checker, List strings, size_t *position, const char **shown);
void check_attribute_strings(Checker *checker, const Node *node, const Attribute *attribute);
