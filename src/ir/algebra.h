// Arithmetic on dimensions. Results are simplified to one normal form, so that dim_same() sees equality.
// A result is unknown if an operand is, on overflow, on division by zero, and past LIMIT_EXPRESSION_SIZE.
// A symbol stands for a size: an integer from 0 to ALGEBRA_LARGEST_SIZE.
#pragma once

#include "base/names.h"
#include "base/text.h"
#include "ir/dim.h"

// Exporters write this or more to mean "to the end", so no real dimension reaches it.
#define ALGEBRA_LARGEST_SIZE (INT32_MAX - 1)

typedef struct Algebra Algebra;

// NULL when memory runs out.
Algebra *algebra_new(Arena *arena);
// Whether a result was dropped for its size since the last call.
bool algebra_take_overflow(Algebra *algebra);

// What a dimension's symbols are, from the most telling to the least. An expression has its worst symbol's.
typedef enum {
  ORIGIN_INPUT,    // a dim_param of the main graph's inputs; also any number
  ORIGIN_DECLARED, // a dim_param that only another declaration mentions
  ORIGIN_UNNAMED,  // a size with no name: it tracks equality, and users see it as unknown
} Origin;

// One name is one symbol, with the origin that it was first given.
Dim dim_symbol(Algebra *algebra, const Name *name, Origin origin);
// A new unnamed symbol.
Dim dim_fresh(Algebra *algebra);
// How many of those have been made.
size_t algebra_fresh_count(const Algebra *algebra);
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
// From now on, this very expression counts as not negative. Nothing follows for its symbols: exporters reuse
// them for unrelated sizes, so a size of n - 2 does not show that another tensor's n is not 1.
void dim_assume_size(Algebra *algebra, Dim dim);

// In Python syntax, with a symbol's exact bytes; "?" if its origin is ORIGIN_UNNAMED.
void dim_add_text(Text *text, const Algebra *algebra, Dim dim);
