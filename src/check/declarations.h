// A graph's inputs, outputs and value_info, and the types that they declare.
#pragma once

#include "check/graph.h"

// Also binds them. Call it when the graph's nodes have been walked.
void check_declarations(Checker *checker, OpenGraph *walk);
void check_attribute_type(Checker *checker, const Attribute *attribute, const DeclaredType *type,
                          Place place);
