// Ordering a directed graph and finding its cycles, in linear time and without recursion.
#pragma once

#include "base/names.h"
#include "base/text.h"

typedef struct {
  uint32_t from, to;
  uint32_t next; // 1 + the next edge from the same vertex, or 0
  const Name *label;
} Edge;

typedef struct {
  Arena *arena;
  size_t count;
  struct Vertex *vertices;
  VECTOR(Edge) edges;
} Digraph;

// False when memory runs out.
bool digraph_start(Digraph *digraph, Arena *arena, size_t vertex_count);
void digraph_add_edge(Digraph *digraph, size_t from, size_t to, const Name *label);
// The edges from a vertex; NULL after the last.
const Edge *digraph_first_edge(const Digraph *digraph, size_t from);
const Edge *digraph_next_edge(const Digraph *digraph, const Edge *edge);

// Lists each vertex after those that it has an edge to. Vertices that reach each other are one component, and
// are listed together in rising order. False when memory runs out. What follows needs a sorted graph.
bool digraph_sort(Digraph *digraph, uint32_t *order);
bool digraph_same_component(const Digraph *digraph, size_t a, size_t b);
// Adds the labels along the shortest cycle through `start`, from the one that enters it and back to that one.
// Returns that label, or NULL if there is no cycle or the component's cycle was asked for before.
const Name *digraph_add_cycle(Digraph *digraph, size_t start, const char *arrow, Text *text);
