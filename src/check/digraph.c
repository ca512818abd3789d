#include "check/digraph.h"

#include "base/limits.h"

typedef struct Vertex {
  uint32_t first_edge;   // 1 + its index, or 0
  uint32_t pending_edge; // the same, for the next one that the depth-first search follows
  uint32_t number, low;  // Tarjan's, from 1
  uint32_t component;    // from 1; 0 while it is open
  uint32_t caller;       // the vertex from which the depth-first search came
  const Edge *came_by;   // in the search for a cycle
  bool was_searched;     // for a cycle in the component whose number is 1 + this vertex's index
} Vertex;

typedef struct {
  Digraph *digraph;
  uint32_t *open; // a stack of the vertices that have no component yet
  uint32_t open_count, visit_count, component_count;
} Search;

typedef VECTOR(const Edge *) Path;

bool digraph_start(Digraph *digraph, Arena *arena, size_t vertex_count) {
  *digraph = (Digraph){arena, vertex_count, ARENA_NEW(arena, Vertex, vertex_count), {0}};
  return digraph->vertices != NULL;
}

void digraph_add_edge(Digraph *digraph, size_t from, size_t to, const Name *label) {
  Vertex *vertex = &digraph->vertices[from];
  Edge edge = {(uint32_t)from, (uint32_t)to, vertex->first_edge, label};
  if (VECTOR_PUSH(digraph->arena, digraph->edges, edge))
    vertex->first_edge = vertex->pending_edge = (uint32_t)digraph->edges.count;
}

static const Edge *edge_numbered(const Digraph *digraph, uint32_t number) {
  return number ? &digraph->edges.at[number - 1] : NULL;
}

const Edge *digraph_first_edge(const Digraph *digraph, size_t from) {
  return edge_numbered(digraph, digraph->vertices[from].first_edge);
}

const Edge *digraph_next_edge(const Digraph *digraph, const Edge *edge) {
  return edge_numbered(digraph, edge->next);
}

static uint32_t visit(Search *search, uint32_t at, uint32_t caller) {
  Vertex *vertex = &search->digraph->vertices[at];
  vertex->number = vertex->low = ++search->visit_count;
  vertex->caller = caller;
  search->open[search->open_count++] = at;
  return at;
}

static void close_component(Search *search, uint32_t root) {
  search->component_count++;
  uint32_t member;
  do {
    member = search->open[--search->open_count];
    search->digraph->vertices[member].component = search->component_count;
  } while (member != root);
}

static void lower(Vertex *vertex, uint32_t low) {
  if (low < vertex->low)
    vertex->low = low;
}

// Tarjan's algorithm, which closes a component after every one that it leads to.
static void find_components(Search *search, uint32_t root) {
  Vertex *vertices = search->digraph->vertices;
  for (uint32_t at = visit(search, root, root); !vertices[root].component;) {
    Vertex *vertex = &vertices[at];
    const Edge *edge = edge_numbered(search->digraph, vertex->pending_edge);
    if (edge) {
      vertex->pending_edge = edge->next;
      if (!vertices[edge->to].number)
        at = visit(search, edge->to, at);
      else if (!vertices[edge->to].component)
        lower(vertex, vertices[edge->to].number);
      continue;
    }
    if (vertex->low == vertex->number)
      close_component(search, at);
    at = vertex->caller;
    lower(&vertices[at], vertex->low);
  }
}

bool digraph_sort(Digraph *digraph, uint32_t *order) {
  uint32_t *starts = ARENA_NEW(digraph->arena, uint32_t, digraph->count + 1);
  if (!starts)
    return false;
  const Vertex *vertices = digraph->vertices;
  Search search = {.digraph = digraph, .open = order};
  for (uint32_t i = 0; i < digraph->count; i++)
    if (!vertices[i].number)
      find_components(&search, i);

  // A counting sort by component.
  for (size_t i = 0; i < digraph->count; i++)
    starts[vertices[i].component]++;
  for (size_t i = 1; i <= search.component_count; i++)
    starts[i] += starts[i - 1];
  for (uint32_t i = 0; i < digraph->count; i++)
    order[starts[vertices[i].component - 1]++] = i;

  return true;
}

bool digraph_same_component(const Digraph *digraph, size_t a, size_t b) {
  return digraph->vertices[a].component == digraph->vertices[b].component;
}

static void follow_edges(Digraph *digraph, size_t from, Path *queue) {
  for (const Edge *edge = digraph_first_edge(digraph, from); edge; edge = digraph_next_edge(digraph, edge)) {
    Vertex *target = &digraph->vertices[edge->to];
    if (!target->came_by && digraph_same_component(digraph, from, edge->to)) {
      target->came_by = edge;
      (void)VECTOR_PUSH(digraph->arena, *queue, edge);
    }
  }
}

// A breadth-first search. The path runs backwards, from the edge that enters `start`.
static void find_cycle(Digraph *digraph, size_t start, Path *path) {
  const Vertex *vertices = digraph->vertices;
  follow_edges(digraph, start, path);
  for (size_t i = 0; i < path->count && !vertices[start].came_by; i++)
    follow_edges(digraph, path->at[i]->to, path);
  path->count = 0;
  const Edge *edge = vertices[start].came_by;
  while (edge && VECTOR_PUSH(digraph->arena, *path, edge) && edge->from != start)
    edge = vertices[edge->from].came_by;
}

const Name *digraph_add_cycle(Digraph *digraph, size_t start, const char *arrow, Text *text) {
  bool *was_searched = &digraph->vertices[digraph->vertices[start].component - 1].was_searched;
  if (*was_searched)
    return NULL;
  *was_searched = true;

  Path path = {0};
  find_cycle(digraph, start, &path);
  if (path.count) {
    text_format(text, "'%s'", path.at[0]->label->text);
    size_t between = path.count - 1, shown = between < LIMIT_CYCLE_SHOWN ? between : LIMIT_CYCLE_SHOWN;
    for (size_t i = 0; i < shown; i++)
      text_format(text, " %s '%s'", arrow, path.at[between - i]->label->text);
    if (shown < between)
      text_format(text, " %s (%zu more)", arrow, between - shown);
    text_format(text, " %s '%s'", arrow, path.at[0]->label->text);
  }
  return path.count ? path.at[0]->label : NULL;
}
