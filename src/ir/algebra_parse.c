// Reading expressions as Python and SymPy write them. SymPy has true division, as in floor(h/2 - 1/2), so
// values are fractions until they are rounded or turn out to be whole. Every fault gives an unknown value.
#include "base/checked.h"
#include "ir/algebra_form.h"

typedef struct {
  Algebra *algebra;
  Slice rest;
  ResolveSymbol resolve;
  void *context;
  int depth;
} Parser;

typedef struct {
  Dim numerator, denominator;
} Ratio;

typedef Dim Arithmetic(Algebra *algebra, Dim a, Dim b);

typedef struct {
  const char *name;
  Arithmetic *apply;
  enum { TAKES_FRACTION, TAKES_TWO, TAKES_MANY } arguments;
} NamedFunction;

static const NamedFunction functions[] = {
    {"min", dim_min, TAKES_MANY},
    {"Min", dim_min, TAKES_MANY},
    {"max", dim_max, TAKES_MANY},
    {"Max", dim_max, TAKES_MANY},
    {"floor", dim_floor_divide, TAKES_FRACTION},
    {"ceil", dim_ceil_divide, TAKES_FRACTION},
    {"ceiling", dim_ceil_divide, TAKES_FRACTION},
    {"Mod", dim_modulo, TAKES_TWO},
    {"PythonMod", dim_modulo, TAKES_TWO},
    {"FloorDiv", dim_floor_divide, TAKES_TWO},
    {"CeilDiv", dim_ceil_divide, TAKES_TWO},
};

static Ratio parse_sum(Parser *parser);
static Ratio parse_signed(Parser *parser);

static Ratio whole(Dim dim) {
  return (Ratio){dim, dim_of(1)};
}

static Ratio failure(void) {
  return whole(dim_unknown());
}

static bool is_valid(Ratio value) {
  return dim_is_known(value.numerator) && dim_is_known(value.denominator) && !dim_is(value.denominator, 0);
}

// Unknown unless it is an integer for all sizes.
static Dim to_integer(Algebra *algebra, Ratio value) {
  if (!dim_is(dim_modulo(algebra, value.numerator, value.denominator), 0))
    return dim_unknown();
  return dim_floor_divide(algebra, value.numerator, value.denominator);
}

static Ratio multiply(Algebra *algebra, Ratio a, Ratio b) {
  return (Ratio){dim_multiply(algebra, a.numerator, b.numerator),
                 dim_multiply(algebra, a.denominator, b.denominator)};
}

static Ratio divide(Algebra *algebra, Ratio a, Ratio b) {
  return is_valid(b) ? multiply(algebra, a, (Ratio){b.denominator, b.numerator}) : failure();
}

static Ratio add(Algebra *algebra, Arithmetic *add_or_subtract, Ratio a, Ratio b) {
  if (dim_same(a.denominator, b.denominator))
    return (Ratio){add_or_subtract(algebra, a.numerator, b.numerator), a.denominator};
  return (Ratio){add_or_subtract(algebra, dim_multiply(algebra, a.numerator, b.denominator),
                                 dim_multiply(algebra, b.numerator, a.denominator)),
                 dim_multiply(algebra, a.denominator, b.denominator)};
}

static Ratio apply_to_integers(Algebra *algebra, Arithmetic *apply, Ratio a, Ratio b) {
  Dim left = to_integer(algebra, a);
  return whole(apply(algebra, left, to_integer(algebra, b)));
}

static char peek(const Parser *parser) {
  return parser->rest.length ? parser->rest.data[0] : '\0';
}

static void advance(Parser *parser, size_t length) {
  parser->rest = (Slice){parser->rest.data + length, parser->rest.length - length};
}

static void skip_spaces(Parser *parser) {
  while (peek(parser) == ' ')
    advance(parser, 1);
}

static bool accept(Parser *parser, const char *token) {
  skip_spaces(parser);
  if (!slice_starts_with(parser->rest, token))
    return false;
  advance(parser, strlen(token));
  return true;
}

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (unsigned char)c >= 0x80;
}

// Appends digits to `*number`, and multiplies any `*scale` by ten for each. Returns false on overflow.
static bool parse_digits(Parser *parser, int64_t *number, int64_t *scale) {
  for (; is_digit(peek(parser)); advance(parser, 1))
    if (!checked_multiply(*number, 10, number) || !checked_add(*number, peek(parser) - '0', number) ||
        (scale && !checked_multiply(*scale, 10, scale)))
      return false;
  return true;
}

// A decimal stands for a float, so it is exact only if its denominator is a power of two.
static Ratio parse_number(Parser *parser) {
  int64_t number = 0, scale = 1;
  if (!parse_digits(parser, &number, NULL))
    return failure();
  if (peek(parser) == '.') {
    advance(parser, 1);
    if (!parse_digits(parser, &number, &scale))
      return failure();
  }
  int64_t common = number_gcd(scale, number);
  return scale / common % 5 ? (Ratio){dim_of(number / common), dim_of(scale / common)} : failure();
}

static Ratio parse_arguments(Parser *parser, const NamedFunction *function) {
  Ratio value = parse_sum(parser);
  if (function->arguments == TAKES_FRACTION)
    return whole(function->apply(parser->algebra, value.numerator, value.denominator));
  size_t count = 1;
  for (; is_valid(value) && accept(parser, ","); count++)
    value = apply_to_integers(parser->algebra, function->apply, value, parse_sum(parser));
  return count == 2 || (count > 2 && function->arguments == TAKES_MANY) ? value : failure();
}

static Ratio close_parenthesis(Parser *parser, Ratio value) {
  return accept(parser, ")") ? value : failure();
}

static Ratio parse_name(Parser *parser) {
  Slice name = {parser->rest.data, 0};
  for (; is_letter(peek(parser)) || is_digit(peek(parser)) || peek(parser) == '.'; name.length++)
    advance(parser, 1);
  if (!accept(parser, "("))
    return whole(parser->resolve(parser->context, name));
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (slice_is(name, functions[i].name))
      return close_parenthesis(parser, parse_arguments(parser, &functions[i]));
  return failure();
}

static Ratio parse_primary(Parser *parser) {
  if (accept(parser, "("))
    return close_parenthesis(parser, parse_sum(parser));
  if (is_digit(peek(parser)))
    return parse_number(parser);
  return is_letter(peek(parser)) ? parse_name(parser) : failure();
}

static Ratio parse_power(Parser *parser) {
  Ratio base = parse_primary(parser);
  if (!is_valid(base) || !accept(parser, "**"))
    return base;
  Dim exponent = to_integer(parser->algebra, parse_signed(parser));
  if (!dim_is_number(exponent) || exponent.number < 0 || exponent.number > LIMIT_EXPRESSION_SIZE)
    return failure();
  Ratio power = whole(dim_of(1));
  for (int64_t i = 0; i < exponent.number; i++)
    power = multiply(parser->algebra, power, base);
  return power;
}

// Every recursion passes through here.
static Ratio parse_signed(Parser *parser) {
  if (parser->depth >= LIMIT_EXPRESSION_SIZE)
    return failure();
  parser->depth++;
  Ratio value = accept(parser, "-") ? multiply(parser->algebra, whole(dim_of(-1)), parse_signed(parser))
                                    : parse_power(parser);
  parser->depth--;
  return value;
}

static Ratio parse_product(Parser *parser) {
  Algebra *algebra = parser->algebra;
  Ratio value = parse_signed(parser);
  while (is_valid(value)) {
    if (accept(parser, "*")) {
      value = multiply(algebra, value, parse_signed(parser));
    } else if (accept(parser, "//")) {
      value = divide(algebra, value, parse_signed(parser));
      value = whole(dim_floor_divide(algebra, value.numerator, value.denominator));
    } else if (accept(parser, "/")) {
      value = divide(algebra, value, parse_signed(parser));
    } else if (accept(parser, "%")) {
      value = apply_to_integers(algebra, dim_modulo, value, parse_signed(parser));
    } else {
      break;
    }
  }
  return value;
}

static Ratio parse_sum(Parser *parser) {
  Ratio value = parse_product(parser);
  while (is_valid(value)) {
    if (accept(parser, "+"))
      value = add(parser->algebra, dim_add, value, parse_product(parser));
    else if (accept(parser, "-"))
      value = add(parser->algebra, dim_subtract, value, parse_product(parser));
    else
      break;
  }
  return value;
}

bool dim_parse(Algebra *algebra, Slice text, ResolveSymbol resolve, void *context, Dim *dim) {
  Parser parser = {.algebra = algebra, .rest = text, .resolve = resolve, .context = context};
  // Text that is too large is refused like any other, and no result is dropped.
  bool had_overflowed = algebra->has_overflowed;
  Dim value = to_integer(algebra, parse_sum(&parser));
  algebra->has_overflowed = had_overflowed;
  skip_spaces(&parser);
  if (parser.rest.length || !dim_is_known(value))
    return false;
  *dim = value;
  return true;
}
