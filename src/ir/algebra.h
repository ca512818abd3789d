// Arithmetic on dimensions. Results are simplified to one normal form, so that dim_same() sees equality.
// A result is unknown if an operand is, on overflow, on division by zero, and past LIMIT_EXPRESSION_SIZE.
// A symbol stands for a size: an integer up to ALGEBRA_LARGEST_SIZE, from 0 unless it is a variable.
#pragma once

#include "base/names.h"
#include "base/text.h"
#include "ir/dim.h"

// Exporters write this or more to mean "to the end", so no real dimension reaches it.
#define ALGEBRA_LARGEST_SIZE (INT32_MAX - 1)

typedef struct Algebra Algebra;

// Both ends are included. A `low` of -UNBOUNDED or a `high` of UNBOUNDED says nothing.
typedef struct {
  int64_t low, high;
} Bounds;
#define UNBOUNDED INT64_MAX

// NULL when memory runs out.
Algebra *algebra_new(Arena *arena);
// Whether a result was dropped for its size since the last call.
bool algebra_take_overflow(Algebra *algebra);

// What a dimension's symbols are, from the most telling to the least. An expression has its worst symbol's.
typedef enum {
  ORIGIN_INPUT,    // a variable: a dynamic size of the main graph's inputs; also any number
  ORIGIN_DECLARED, // a dim_param that only another declaration mentions
  ORIGIN_UNNAMED,  // a size with no name: it tracks equality, and users see it as unknown
} Origin;

// One name is one symbol, of the kind that it was first made as. Variables are numbered by the caller.
Dim dim_variable(Algebra *algebra, Slice name, size_t index, Bounds bounds);
Dim dim_declared(Algebra *algebra, Slice name);
// A new unnamed symbol.
Dim dim_fresh(Algebra *algebra);
// How many of those have been made.
size_t algebra_fresh_count(const Algebra *algebra);
// It changes with each fresh symbol and each new assumption, after which the same steps may give another
// result.
uint64_t algebra_revision(const Algebra *algebra);
// ORIGIN_UNNAMED for an unknown dimension.
Origin dim_origin(const Algebra *algebra, Dim dim);

// Reads a dim_param that is an expression, such as "seq + past" or "(height + 1)//2". `resolve` gives each
// identifier's value. Returns false if the text is no such expression, or `resolve` returns unknown.
typedef Dim (*ResolveSymbol)(void *context, Slice identifier);
bool dim_parse(Algebra *algebra, Slice text, ResolveSymbol resolve, void *context, Dim *dim);

Dim dim_add(Algebra *algebra, Dim a, Dim b);
Dim dim_subtract(Algebra *algebra, Dim a, Dim b);
Dim dim_multiply(Algebra *algebra, Dim a, Dim b);
Dim dim_floor_divide(Algebra *algebra, Dim a, Dim b);
Dim dim_ceil_divide(Algebra *algebra, Dim a, Dim b);
// With the sign of `b`, as in Python.
Dim dim_modulo(Algebra *algebra, Dim a, Dim b);
Dim dim_min(Algebra *algebra, Dim a, Dim b);
Dim dim_max(Algebra *algebra, Dim a, Dim b);

// Whether it holds for every size of the symbols. False means "not proved".
bool dim_always_at_least(Algebra *algebra, Dim a, Dim b);
bool dim_always_differs(Algebra *algebra, Dim a, Dim b);
// From now on, this very expression counts as that large. Nothing follows for its symbols: exporters reuse
// them for unrelated sizes, so a size of n - 2 does not show that another tensor's n is not 1.
void dim_assume_at_least(Algebra *algebra, Dim dim, int64_t lowest);

// algebra_rewrite.c

#define NO_VARIABLE SIZE_MAX
// Its index if it is a variable and nothing more.
size_t dim_as_variable(const Algebra *algebra, Dim dim);
// Once for each time that a variable occurs.
typedef void VisitVariable(void *context, size_t variable);
void dim_visit_variables(const Algebra *algebra, Dim dim, VisitVariable *visit, void *context);
bool dim_has_variable(const Algebra *algebra, Dim dim, size_t variable);
// Works it out again in `to`, with `values` for the variables. Without those, it copies the symbols.
Dim dim_substitute(Algebra *to, const Algebra *from, Dim dim, const Dim *values);
// A simpler formula that is the same wherever `dim` is at least `lowest`.
Dim dim_where_at_least(Algebra *algebra, Dim dim, int64_t lowest);
// A step of the variable that goes through each division by a number exactly; 0 past LIMIT_PERIOD.
int64_t dim_period(const Algebra *algebra, Dim dim, size_t variable);
// Keeps their ratio. False if either is unknown or becomes so.
bool dim_cancel(Algebra *algebra, Dim *a, Dim *b);

// In Python syntax, with a symbol's exact bytes; "?" if its origin is ORIGIN_UNNAMED.
void dim_add_text(Text *text, const Algebra *algebra, Dim dim);
