#include "cli/sizes.h"

#include <ctype.h>
#include <strings.h>

#include "base/checked.h"
#include "base/limits.h"
#include "base/map.h"

bool read_number(const char **text, int64_t *number) {
  const char *start = *text;
  for (*number = 0; isdigit((unsigned char)**text); ++*text)
    if (!checked_multiply(*number, 10, number) || !checked_add(*number, **text - '0', number))
      return false;
  return *text != start;
}

static const char *after_spaces(const char *text) {
  return text + strspn(text, " \t");
}

// Without the spaces and quotes around it.
static Slice name_between(const char *start, const char *end) {
  start = after_spaces(start);
  while (end > start && strchr(" \t", end[-1]))
    end--;
  bool is_quoted = end - start > 2 && strchr("'\"", *start) && end[-1] == *start;
  return (Slice){start + is_quoted, (size_t)(end - start) - 2 * (size_t)is_quoted};
}

// Moves `*rest` from the end of an item to the next one, or to the end of the list. False if it is at
// neither.
static bool end_item(const char **rest) {
  const char *next = after_spaces(*rest);
  if (*next != ',' && *next != ';')
    return !*(*rest = next);
  return *(*rest = after_spaces(next + 1));
}

// 8 or 1..8
static bool read_range(const char **text, onnxcheck_range *range) {
  *range = (onnxcheck_range){0};
  if (!read_number(text, &range->low))
    return false;
  range->high = range->low;
  const char *dots = after_spaces(*text);
  if (strncmp(dots, "..", strlen("..")) != 0)
    return true;
  *text = after_spaces(dots + strlen(".."));
  return read_number(text, &range->high);
}

bool parse_dims(Program *program, Settings *settings, const char *value) {
  const char *rest = value, *sign = strchr(value, '=') ? "=" : ":";
  do {
    onnxcheck_range range;
    const char *end = rest + strcspn(rest, sign);
    Slice symbol = name_between(rest, end);
    rest = *end ? after_spaces(end + 1) : end;
    if (!symbol.length || !read_range(&rest, &range) || !end_item(&rest))
      return refuse_value(program, OPTION_DIM, "a symbol and a size or range, as in batch=8 or seq=1..512",
                          value);
    Setting setting = {
        .option = OPTION_DIM, .dims = arena_copy(&program->arena, &range, 1, sizeof range), .count = 1};
    if (!setting.dims || !settings_push(program, settings, setting, symbol))
      return false;
  } while (*rest);
  return true;
}

// The length of the symbol or the `?` that stands here as a whole item. What goes on is the next input's
// name.
static size_t symbol_length(const char *text) {
  size_t length = *text == '?';
  while (*text != '?' && (isalpha((unsigned char)text[length]) || text[length] == '_' ||
                          (length && isdigit((unsigned char)text[length]))))
    length++;
  return strchr(",;])", *after_spaces(text + length)) ? length : 0;
}

typedef struct {
  Arena *arena;
  onnxcheck_range dims[LIMIT_RANK + 1];
  size_t rank;
} ShapeReading;

static bool read_dim(ShapeReading *shape, const char **text) {
  onnxcheck_range *dim = &shape->dims[shape->rank++];
  Slice symbol = {*text, symbol_length(*text)};
  if (!symbol.length)
    return read_range(text, dim);
  *dim = (onnxcheck_range){**text == '?' ? NULL : arena_string(shape->arena, symbol), ONNXCHECK_UNKNOWN,
                           ONNXCHECK_UNKNOWN};
  *text += symbol.length;
  return true;
}

// 1,3 or 1x3, perhaps in brackets. Returns where the list goes on, or NULL. It stops past LIMIT_RANK.
static const char *read_shape(const char *text, ShapeReading *shape) {
  text = after_spaces(text);
  const char *closing = *text == '[' ? "]" : *text == '(' ? ")" : "";
  const char *next = text = after_spaces(text + strlen(closing));
  for (shape->rank = 0;
       (isdigit((unsigned char)*next) || ((!shape->rank || *text == ',') && symbol_length(next))) &&
       shape->rank <= LIMIT_RANK;) {
    if (!read_dim(shape, &next))
      return NULL;
    text = after_spaces(next);
    next = after_spaces(text +
                        (strncmp(text, "×", strlen("×")) == 0 ? strlen("×") : *text && strchr(",xX", *text)));
  }
  if (shape->rank > LIMIT_RANK)
    return text;
  text = *closing && *text == ',' ? after_spaces(text + 1) : text; // as in Python's (3,)
  if (*closing && *text++ != *closing)
    return NULL;
  return end_item(&text) ? text : NULL;
}

// Names hold colons, as input:0 does, so a name ends at the first sign that a shape follows.
static const char *read_named_shape(const char *item, Slice *name, ShapeReading *shape) {
  const char *signs = strchr(item, '=') ? "=" : ":[";
  for (const char *sign = item; *(sign += strcspn(sign, signs)); sign++) {
    const char *rest = *sign == ':' && !sign[1] ? NULL : read_shape(sign + (*sign != '['), shape);
    if (rest && (*name = name_between(item, sign)).length)
      return rest;
  }
  return NULL;
}

bool parse_shapes(Program *program, Settings *settings, const char *value) {
  const char *item = value;
  do {
    ShapeReading shape = {.arena = &program->arena};
    Slice name = slice_of(""); // for the model's only input
    bool is_bare =
        *after_spaces(value) && !strpbrk(value, "=:") && strchr("[(0123456789", *after_spaces(value));
    const char *rest = is_bare ? read_shape(item, &shape) : read_named_shape(item, &name, &shape);
    if (!rest || (is_bare && *rest && shape.rank <= LIMIT_RANK))
      return refuse_value(program, OPTION_INPUT_SHAPE, "an input and its sizes, as in image=1,3,224,224",
                          value);
    if (shape.rank > LIMIT_RANK)
      return program_fail(program, "--input-shape takes at most %d sizes", LIMIT_RANK);
    Setting setting = {.option = OPTION_INPUT_SHAPE,
                       .dims = arena_copy(&program->arena, shape.dims, shape.rank, sizeof *shape.dims),
                       .count = shape.rank};
    if (!setting.dims || !settings_push(program, settings, setting, name))
      return false;
    item = rest;
  } while (*item);
  return true;
}

static bool read_value(const char **text, int64_t *value) {
  static const char *const words[] = {"false", "true"};
  for (*value = 0; *value < 2; ++*value) {
    if (strncasecmp(*text, words[*value], strlen(words[*value])) == 0) {
      *text += strlen(words[*value]);
      return true;
    }
  }
  bool is_negative = **text == '-';
  *text += is_negative;
  bool is_read = read_number(text, value);
  *value = is_negative ? -*value : *value;
  return is_read;
}

bool parse_values(Program *program, Settings *settings, const char *value) {
  const char *sign = strrchr(value, '='), *rest = sign ? after_spaces(sign + 1) : value;
  Slice name = name_between(value, sign ? sign : value);
  bool has_brackets = *rest == '[', is_good = name.length;
  VECTOR(int64_t) values = {0};
  for (rest += has_brackets; is_good && (!values.count || *rest == ',');) {
    int64_t number;
    rest = after_spaces(rest + (values.count > 0));
    is_good = read_value(&rest, &number) && VECTOR_PUSH(&program->arena, values, number);
    rest = after_spaces(rest);
  }
  if (!is_good || (has_brackets && *rest++ != ']') || *after_spaces(rest))
    return refuse_value(program, OPTION_INPUT_VALUE,
                        "an input and its values, as in use_cache=true or size=480,640", value);
  return settings_push(program, settings,
                       (Setting){.option = OPTION_INPUT_VALUE, .values = values.at, .count = values.count},
                       name);
}

static bool say_the_same(const Setting *a, const Setting *b) {
  bool is_same = a->count == b->count;
  for (size_t i = 0; is_same && i < a->count; i++)
    is_same = a->dims ? a->dims[i].low == b->dims[i].low && a->dims[i].high == b->dims[i].high
                      : a->values[i] == b->values[i];
  return is_same;
}

void mention_overridden_sizes(Program *program, const Settings *flags) {
  Map latest = map_new(&program->arena);
  for (size_t i = 0; i < flags->count; i++) {
    const Setting *setting = &flags->at[i];
    const char *flag = setting_is_size(setting) ? arena_format(&program->arena, "--%s gives '%s'",
                                                               options[setting->option].name, setting->text)
                                                : NULL;
    void **earlier = flag ? map_slot(&latest, flag, strlen(flag)) : NULL;
    if (earlier && *earlier && !say_the_same(*earlier, setting))
      complain(program, "warning: %s two values, and only the last is checked%s", flag,
               setting->dims ? "; a range such as 1..8 checks many" : "");
    if (earlier)
      *earlier = (void *)setting;
  }
}
