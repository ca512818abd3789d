// A node's operands and attributes against its schema.
#pragma once

#include "check/operator.h"

// Whether they fit; findings say where they do not.
bool check_signature(Checker *checker, const Node *node, const ResolvedOperator *op);
