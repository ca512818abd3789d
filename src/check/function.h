// The model's own functions: finding them, and checking their signatures and bodies.
#pragma once

#include "check/checker.h"

// An attribute that a function declares.
typedef struct Parameter {
  const Name *name;
  const Attribute *default_value; // or NULL
  // What the body demands of it, as check_calls() works out.
  AttributeType needed_type;     // ATTRIBUTE_UNDEFINED if any will do
  bool must_be_passed;           // the body cannot do without it, and no default of that type stands in
  struct Parameter *next_needed; // the function's next one that must be passed
} Parameter;

void index_functions(Checker *checker);
// `domain` is a domain_key(). With NULL for `overload`, the first function of that name.
const Function *function_named(const Checker *checker, const Name *domain, const Name *name,
                               const Name *overload);
Parameter *function_parameter(const Checker *checker, const Function *function, const Name *name);
// Gives the last finding help about an attribute that the function does not declare.
void help_with_parameter(Checker *checker, const Function *function, const Name *unknown);

void check_function(Checker *checker, Function *function);
