// What the fixes share.
#pragma once

#include "fix/fix.h"
#include "ir/place.h"

// For offer(): static, so that it stands for the kind of fix too.
#define SAFE_FIX(name, message) static const onnxcheck_fix name = {message, true}
#define UNSAFE_FIX(name, message) static const onnxcheck_fix name = {message, false}

// mending.c

// Gives the finding the fix. Returns whether its edits are to be made.
bool offer(Mending *mending, Finding *finding, const onnxcheck_fix *fix);
// What is worked out once for a `topic`, such as a fix, and a `scope`: zeroed at first, with `*is_new` set.
// NULL when memory runs out.
void *mending_memo(Mending *mending, const void *topic, const void *scope, size_t size, bool *is_new);
// For edits that serve several findings.
bool is_first_time(Mending *mending, const void *topic, const void *scope);
// The analysis that believes no declared shape which it can do without. NULL without inference.
Analysis *analysis_without_declarations(Mending *mending);
// One that nothing in the model has, and that starts with `stem`.
Slice new_name(Mending *mending, Slice stem);

// Of a graph or function; of the model for NULL.
Edit *edit_of_graph(const Mending *mending, const Graph *graph);
Edit *edit_of_place(const Mending *mending, Place place);
bool place_is_in(Place place, const char *field);

// types.c

// What an analysis knows of a value in every run.
typedef struct {
  const ValueTable *table;
  const Type *type;        // or NULL
  Assumptions assumptions; // with any, its sizes are not written
} Inferred;

// Nothing for a value in a function, where each call may differ.
Inferred inferred_of(const Analysis *analysis, const Value *value);
Shape inferred_shape(Inferred inferred);
// Of the innermost tensor of a declaration that has one.
Edit *edit_of_tensor_type(const Mending *mending, const Graph *graph, const Declaration *declaration);
Edit *edit_of_dim(const Mending *mending, const Graph *graph, const Declaration *declaration, size_t axis);
// A number, a symbol or a formula of symbols; else it is left empty.
void write_dim(Edit *dim, Inferred inferred, int axis);
// In place of all the declared dimensions.
void write_shape(Edit *tensor_type, const DeclaredType *declared, Inferred inferred);
// The kinds and element types, which are all known; and the shape, unless one is declared already.
void write_type(Edit *type, const DeclaredType *declared, Inferred inferred);
// Calls `visit` for the inputs, outputs and value_info of each graph outside the functions.
void visit_declarations(const Model *model,
                        void (*visit)(void *context, const Graph *graph, const Declaration *declaration),
                        void *context);

// sizes.c

// Rewrites each declared size on which two analyses differ, as the second has it.
void follow_sizes(Mending *mending, const Analysis *before, const Analysis *after);

// The fixes of the rules, by file.

void sort_nodes(Mending *mending, Finding *finding);
void give_missing_name(Mending *mending, Finding *finding);
void rename_graph(Mending *mending, Finding *finding);
void rename_node(Mending *mending, Finding *finding);
void copy_output(Mending *mending, Finding *finding);
void remove_weight_input(Mending *mending, Finding *finding);
void strip_metadata(Mending *mending, Finding *finding);

void complete_type(Mending *mending, Finding *finding);
void correct_declaration(Mending *mending, Finding *finding);
void correct_symbols(Mending *mending, Finding *finding);
void free_declared_size(Mending *mending, Finding *finding);
void clear_negative_sizes(Mending *mending, Finding *finding);
void remove_stale_value_info(Mending *mending, Finding *finding);
void merge_value_infos(Mending *mending, Finding *finding);

void add_import(Mending *mending, Finding *finding);
void merge_imports(Mending *mending, Finding *finding);
void respell_default_domain(Mending *mending, Finding *finding);

void admit_initializer(Mending *mending, Finding *finding);
void lower_ir_version(Mending *mending, Finding *finding);

void remove_node(Mending *mending, Finding *finding);
void remove_initializer(Mending *mending, Finding *finding);
void remove_function(Mending *mending, Finding *finding);
void remove_import(Mending *mending, Finding *finding);

void free_batch(Mending *mending, Finding *finding);
