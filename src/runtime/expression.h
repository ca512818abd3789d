// The predicates of a profile's limits: a small part of Python, over a node's attributes and operands.
// docs/profiles.md describes it.
#pragma once

#include "base/text.h"

typedef enum {
  EXPRESSION_NUMBER,
  EXPRESSION_TEXT,
  EXPRESSION_NAME, // `left`, if any, names the input whose producer has it
  EXPRESSION_CALL,
  EXPRESSION_INDEX,
  EXPRESSION_TUPLE, // `left` is a member, and `right` the rest or NULL
  EXPRESSION_NOT,
  EXPRESSION_OR,
  EXPRESSION_AND,
  EXPRESSION_IN,
  EXPRESSION_NOT_IN,
  EXPRESSION_EQUAL,
  EXPRESSION_UNEQUAL,
  EXPRESSION_AT_MOST,
  EXPRESSION_AT_LEAST,
  EXPRESSION_LESS,
  EXPRESSION_GREATER,
  EXPRESSION_ADD,
  EXPRESSION_SUBTRACT,
  EXPRESSION_MULTIPLY,
  EXPRESSION_MODULO
} ExpressionKind;

typedef enum {
  // Of the node.
  CALL_OPSET,
  CALL_FAULTY,
  CALL_NESTED,
  CALL_FOLLOWER,
  // Of a name.
  CALL_HAS,
  CALL_TYPE,
  CALL_RANK,
  CALL_SHAPE,
  CALL_SIZE,
  CALL_STATIC,
  CALL_CONSTANT,
  CALL_DECLARED,
  CALL_EXTERNAL,
  CALL_OUTER,
  CALL_READERS,
  CALL_SHARED,
  CALL_ID,
  CALL_OP,
  // Of a list.
  CALL_LEN,
  CALL_MIN,
  CALL_MAX,
  CALL_ANY,
  CALL_COUNT
} Callee;

typedef struct Expression {
  ExpressionKind kind;
  Callee callee;
  double number;
  Slice text; // with a NUL after it
  const struct Expression *left, *right;
} Expression;

// NULL with the cause in `error`, or when memory runs out.
const Expression *expression_parse(Arena *arena, const char *text, Text *error);
// The first part for which `test` holds, or NULL.
const Expression *expression_find(const Expression *expression,
                                  bool (*test)(const Expression *part, const void *context),
                                  const void *context);
