// The syntax of Einsum's equation.
#pragma once

#include "infer/op.h"

// For arrays that are indexed by a letter.
enum { LETTERS = 128 };

// Without its spaces.
typedef struct {
  Slice inputs; // the terms that have not been taken
  Slice output; // it has no data if the output is implicit
} Equation;

// One operand's part of the equation, such as "b...ij".
typedef struct {
  Slice text;
  int letter_count;
  int ellipsis; // how many letters come before it; -1 if there is none
  bool is_malformed;
} Subscripts;

Equation equation_read(const Op *op);
Subscripts equation_take_input(Equation *equation);
Subscripts subscripts_read(Slice text);

static inline bool is_subscript(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// The axis of the letter that has so many before it. After the ellipsis, it counts from the end.
static inline int subscripts_axis(Subscripts term, int before) {
  return term.ellipsis >= 0 && before >= term.ellipsis ? before - term.letter_count : before;
}
