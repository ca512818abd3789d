// Carrying a change of sizes into the declarations.
#include "fix/mending.h"

typedef struct {
  Mending *mending;
  const Analysis *before, *after;
  Text old_size, new_size;
} Following;

static Slice spell(Text *text, Inferred inferred, int axis) {
  text_clear(text);
  dim_add_text(text, inferred.table->types.algebra, shape_dim(inferred_shape(inferred), axis));
  return text_slice(text);
}

static void follow(void *context, const Graph *graph, const Declaration *declaration) {
  Following *following = context;
  const DeclaredType *declared = declared_innermost(declaration->type);
  Inferred before = inferred_of(following->before, declaration->value),
           after = inferred_of(following->after, declaration->value);
  Shape shape = inferred_shape(after);
  if (!declared || shape.rank == RANK_UNKNOWN || after.assumptions & ASSUMES_DEFAULT)
    return;
  if (!declared->has_shape && inferred_shape(before).rank == RANK_UNKNOWN && graph->role == GRAPH_MAIN)
    write_shape(edit_of_tensor_type(following->mending, graph, declaration), NULL, after);
  for (int axis = 0; declared->dims.count == (size_t)shape.rank && axis < shape.rank; axis++) {
    const DeclaredDim *dim = &declared->dims.at[axis];
    Slice size = spell(&following->new_size, after, axis);
    bool is_declared = dim->has_size ? dim_is(shape.dims[axis], dim->size)
                                     : dim->symbol && slice_equals(name_slice(dim->symbol), size);
    // What is assumed rests on the model's own symbols, so it follows from the sizes too.
    if (!is_declared && !slice_equals(size, spell(&following->old_size, before, axis)))
      write_dim(edit_of_dim(following->mending, graph, declaration, (size_t)axis),
                (Inferred){after.table, after.type, 0}, axis);
    else if (!dim->has_size && dim_is_number(shape.dims[axis]) && !after.assumptions)
      write_dim(edit_of_dim(following->mending, graph, declaration, (size_t)axis), after, axis);
  }
}

void follow_sizes(Mending *mending, const Analysis *before, const Analysis *after) {
  Heap *heap = mending->model->arena->heap;
  Following following = {mending, before, after, {.heap = heap}, {.heap = heap}};
  if (before && after)
    visit_declarations(mending->model, follow, &following);
  text_free(&following.old_size);
  text_free(&following.new_size);
}

void write_set_sizes(Mending *mending) {
  Analysis *sized = analysis_without_declarations(mending);
  if (sized && analysis_has_set_sizes(sized))
    follow_sizes(mending, analysis_unsized(sized), sized);
}
