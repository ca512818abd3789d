// A dimension, or an element of a small integer tensor: unknown, a number, or an expression over symbols.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { DIM_UNKNOWN, DIM_NUMBER, DIM_EXPRESSION } DimKind;

// Unknown when zeroed. It has no padding, and equal dimensions have equal bytes, so it can be hashed.
typedef struct {
  int64_t number;      // DIM_NUMBER; an expression's constant term
  uint32_t expression; // DIM_EXPRESSION: the other terms, interned by ir/algebra.h
  uint32_t kind;       // DimKind
} Dim;

static inline Dim dim_unknown(void) {
  return (Dim){0};
}

static inline Dim dim_of(int64_t number) {
  return (Dim){.number = number, .kind = DIM_NUMBER};
}

static inline bool dim_is_known(Dim dim) {
  return dim.kind != DIM_UNKNOWN;
}

static inline bool dim_is_number(Dim dim) {
  return dim.kind == DIM_NUMBER;
}

static inline bool dim_is(Dim dim, int64_t number) {
  return dim.kind == DIM_NUMBER && dim.number == number;
}

// True only if both are known and are the same number or expression.
static inline bool dim_same(Dim a, Dim b) {
  return a.kind != DIM_UNKNOWN && a.kind == b.kind && a.number == b.number && a.expression == b.expression;
}
