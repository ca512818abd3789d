// Tells unsorted nodes from cycles, and finds an order that works.
#pragma once

#include "check/graph.h"

// For a graph with early uses, once it has been walked. Sets Graph.order.
void order_nodes(Checker *checker, const OpenGraph *walk);
