// Definitions and uses of values.
#pragma once

#include "check/graph.h"

// Makes room for the values of all graphs. False when memory runs out.
bool reserve_values(Model *model);
// Makes all the graph's values, and brings its inputs and initializers into scope.
void make_values(Checker *checker, OpenGraph *walk);
void define_outputs(Checker *checker, const OpenGraph *walk, const Node *node);
void bind_inputs(Checker *checker, OpenGraph *walk, const Node *node);
// The value that a use reads; NULL if there is none, which report_undefined() will say.
Value *bind_use(Checker *checker, OpenGraph *walk, Use use);

const Name *use_name(Use use);
Place place_of_use(Use use);
