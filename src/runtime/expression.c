#include "runtime/expression.h"

#include "base/limits.h"

static const char *const callees[CALL_COUNT] = {[CALL_OPSET] = "opset",
                                                [CALL_FAULTY] = "faulty",
                                                [CALL_NESTED] = "nested",
                                                [CALL_FOLLOWER] = "follower",
                                                [CALL_HAS] = "has",
                                                [CALL_TYPE] = "type",
                                                [CALL_RANK] = "rank",
                                                [CALL_SHAPE] = "shape",
                                                [CALL_SIZE] = "size",
                                                [CALL_STATIC] = "static",
                                                [CALL_CONSTANT] = "constant",
                                                [CALL_DECLARED] = "declared",
                                                [CALL_EXTERNAL] = "external",
                                                [CALL_OUTER] = "outer",
                                                [CALL_READERS] = "readers",
                                                [CALL_SHARED] = "shared",
                                                [CALL_ID] = "id",
                                                [CALL_OP] = "op",
                                                [CALL_LEN] = "len",
                                                [CALL_MIN] = "min",
                                                [CALL_MAX] = "max",
                                                [CALL_ANY] = "any"};

// A sign comes before those that it starts with.
static const char *const signs[] = {
    [EXPRESSION_OR] = "or",         [EXPRESSION_AND] = "and",     [EXPRESSION_IN] = "in",
    [EXPRESSION_NOT_IN] = "not in", [EXPRESSION_EQUAL] = "==",    [EXPRESSION_UNEQUAL] = "!=",
    [EXPRESSION_AT_MOST] = "<=",    [EXPRESSION_AT_LEAST] = ">=", [EXPRESSION_LESS] = "<",
    [EXPRESSION_GREATER] = ">",     [EXPRESSION_ADD] = "+",       [EXPRESSION_SUBTRACT] = "-",
    [EXPRESSION_MULTIPLY] = "*",    [EXPRESSION_MODULO] = "%"};

// After a failure nothing is taken any more, so every rule returns at once.
typedef struct {
  Arena *arena;
  const char *rest;
  Text *error;
  bool has_failed;
} ExpressionParser;

static const Expression *parse_or(ExpressionParser *parser);

static const Expression *fail(ExpressionParser *parser, const char *wanted) {
  if (!parser->has_failed && *parser->rest)
    text_format(parser->error, "expected %s at \"%.20s\"", wanted, parser->rest);
  else if (!parser->has_failed)
    text_format(parser->error, "expected %s at the end", wanted);
  parser->has_failed = true;
  parser->rest = "";
  return NULL;
}

static const Expression *make(ExpressionParser *parser, Expression expression) {
  return parser->has_failed ? NULL : arena_copy(parser->arena, &expression, 1, sizeof expression);
}

static const Expression *join(ExpressionParser *parser, ExpressionKind kind, const Expression *left,
                              const Expression *right) {
  return make(parser, (Expression){.kind = kind, .left = left, .right = right});
}

static bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static bool is_in_word(char byte) {
  return is_digit(byte) || byte == '_' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static void advance(ExpressionParser *parser, size_t length) {
  parser->rest += length;
  parser->rest += strspn(parser->rest, " ");
}

static bool take(ExpressionParser *parser, const char *token) {
  size_t length = strlen(token);
  if (strncmp(parser->rest, token, length) != 0 || (is_in_word(*token) && is_in_word(parser->rest[length])))
    return false;
  advance(parser, length);
  return true;
}

static void expect(ExpressionParser *parser, const char *token, const char *wanted) {
  if (!take(parser, token))
    fail(parser, wanted);
}

static Slice take_text(ExpressionParser *parser, size_t start, size_t length) {
  const char *text = arena_string(parser->arena, (Slice){parser->rest + start, length});
  advance(parser, 2 * start + length);
  return text ? (Slice){text, length} : slice_of("");
}

// Not with strtod(), which goes by the locale.
static double take_number(ExpressionParser *parser) {
  double number = 0, scale = take(parser, "-") ? -1 : 1;
  if (!is_digit(*parser->rest))
    fail(parser, "a number");
  for (; is_digit(*parser->rest); parser->rest++)
    number = number * 10 + (*parser->rest - '0');
  for (parser->rest += *parser->rest == '.'; is_digit(*parser->rest); parser->rest++) {
    number = number * 10 + (*parser->rest - '0');
    scale *= 10;
  }
  advance(parser, 0);
  return number / scale;
}

static const Expression *parse_literal(ExpressionParser *parser) {
  if (*parser->rest != '\'')
    return make(parser, (Expression){.kind = EXPRESSION_NUMBER, .number = take_number(parser)});
  size_t length = strcspn(parser->rest + 1, "'");
  if (!parser->rest[1 + length])
    return fail(parser, "a string that ends");
  return make(parser, (Expression){.kind = EXPRESSION_TEXT, .text = take_text(parser, 1, length)});
}

static const Expression *parse_name(ExpressionParser *parser) {
  const Expression *name = NULL;
  do {
    size_t length = 0;
    while (is_in_word(parser->rest[length]))
      length++;
    if (!length || is_digit(*parser->rest))
      return fail(parser, "the name of an attribute or operand");
    name = make(parser,
                (Expression){.kind = EXPRESSION_NAME, .text = take_text(parser, 0, length), .left = name});
  } while (take(parser, "."));
  return name;
}

static const Expression *parse_call(ExpressionParser *parser) {
  Callee callee = 0;
  while (callee < CALL_COUNT && !take(parser, callees[callee]))
    callee++;
  if (callee == CALL_COUNT)
    return fail(parser, "a function such as has, type, rank or max");
  expect(parser, "(", "'('");
  const Expression *argument = callee >= CALL_LEN   ? parse_or(parser)
                               : callee >= CALL_HAS ? parse_name(parser)
                                                    : NULL;
  expect(parser, ")", "')'");
  return make(parser, (Expression){.kind = EXPRESSION_CALL, .callee = callee, .left = argument});
}

static const Expression *parse_atom(ExpressionParser *parser) {
  if (take(parser, "(")) {
    const Expression *inner = parse_or(parser);
    expect(parser, ")", "')'");
    return inner;
  }
  const char *end = parser->rest;
  if (*end == '\'' || *end == '-' || is_digit(*end))
    return parse_literal(parser);
  while (is_in_word(*end))
    end++;
  return *end == '(' ? parse_call(parser) : parse_name(parser);
}

static const Expression *parse_item(ExpressionParser *parser) {
  const Expression *list = parse_atom(parser);
  if (!take(parser, "["))
    return list;
  double index = take_number(parser);
  expect(parser, "]", "']'");
  return make(parser, (Expression){.kind = EXPRESSION_INDEX, .number = index, .left = list});
}

// Operators of one precedence, from the left.
static const Expression *parse_chain(ExpressionParser *parser, ExpressionKind first, ExpressionKind last,
                                     const Expression *(*parse_part)(ExpressionParser *)) {
  const Expression *left = parse_part(parser);
  for (ExpressionKind kind = first; kind <= last;) {
    bool is_taken = take(parser, signs[kind]);
    if (is_taken)
      left = join(parser, kind, left, parse_part(parser));
    kind = is_taken ? first : kind + 1;
  }
  return left;
}

static const Expression *parse_product(ExpressionParser *parser) {
  return parse_chain(parser, EXPRESSION_MULTIPLY, EXPRESSION_MODULO, parse_item);
}

static const Expression *parse_sum(ExpressionParser *parser) {
  return parse_chain(parser, EXPRESSION_ADD, EXPRESSION_SUBTRACT, parse_product);
}

static const Expression *parse_tuple(ExpressionParser *parser) {
  const Expression *tuple = NULL;
  expect(parser, "(", "a tuple, such as (1, 2),");
  do
    tuple = join(parser, EXPRESSION_TUPLE, parse_literal(parser), tuple);
  while (take(parser, ",") && *parser->rest != ')');
  expect(parser, ")", "')'");
  return tuple;
}

static const Expression *parse_comparison(ExpressionParser *parser) {
  const Expression *left = parse_sum(parser);
  for (ExpressionKind kind = EXPRESSION_IN; kind <= EXPRESSION_GREATER; kind++)
    if (take(parser, signs[kind]))
      return join(parser, kind, left, kind <= EXPRESSION_NOT_IN ? parse_tuple(parser) : parse_sum(parser));
  return left;
}

static const Expression *parse_not(ExpressionParser *parser) {
  return take(parser, "not") ? join(parser, EXPRESSION_NOT, parse_not(parser), NULL)
                             : parse_comparison(parser);
}

// These two group from the right, so that the first test can settle a long chain at once.
static const Expression *parse_and(ExpressionParser *parser) {
  const Expression *left = parse_not(parser);
  return take(parser, signs[EXPRESSION_AND]) ? join(parser, EXPRESSION_AND, left, parse_and(parser)) : left;
}

static const Expression *parse_or(ExpressionParser *parser) {
  const Expression *left = parse_and(parser);
  return take(parser, signs[EXPRESSION_OR]) ? join(parser, EXPRESSION_OR, left, parse_or(parser)) : left;
}

const Expression *expression_parse(Arena *arena, const char *text, Text *error) {
  // This also bounds the depth of every recursion over it.
  if (strlen(text) > LIMIT_PREDICATE_BYTES) {
    text_format(error, "it is longer than %d bytes", LIMIT_PREDICATE_BYTES);
    return NULL;
  }
  ExpressionParser parser = {arena, text, error, false};
  advance(&parser, 0);
  const Expression *expression = parse_or(&parser);
  if (*parser.rest)
    fail(&parser, "'and', 'or' or the end");
  return parser.has_failed || arena->heap->exhausted ? NULL : expression;
}

const Expression *expression_find(const Expression *expression,
                                  bool (*test)(const Expression *part, const void *context),
                                  const void *context) {
  if (!expression || test(expression, context))
    return expression;
  const Expression *found = expression_find(expression->left, test, context);
  return found ? found : expression_find(expression->right, test, context);
}
