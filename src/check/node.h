// One node, apart from its values and what its attributes hold.
#pragma once

#include "check/checker.h"

// Sets the node's schema, function, opset and is_faulty.
void check_node(Checker *checker, Node *node);
// Whether an attribute has a name, a type and no value of another type; a finding says what it lacks.
bool check_attribute_form(Checker *checker, const Attribute *attribute, Place place);

static inline bool attribute_is_well_formed(const Attribute *attribute) {
  return attribute->name->length && attribute->has_type && !(attribute->fields & ~(1U << attribute->type));
}
