// Nodes of one graph that have the same name.
#pragma once

#include "check/checker.h"

void check_node_names(Checker *checker, const Graph *graph);
