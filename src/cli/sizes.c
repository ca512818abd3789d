#include "cli/sizes.h"

#include "base/checked.h"
#include "base/limits.h"

static bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool read_number(const char **text, int64_t *number) {
  const char *start = *text;
  for (*number = 0; is_digit(**text); ++*text)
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

bool parse_dims(Program *program, Settings *settings, const char *value) {
  const char *rest = value, *sign = strchr(value, '=') ? "=" : ":";
  do {
    Setting setting = {.option = OPTION_DIM};
    const char *end = rest + strcspn(rest, sign);
    Slice symbol = name_between(rest, end);
    rest = *end ? after_spaces(end + 1) : end;
    if (!symbol.length || !read_number(&rest, &setting.number) || !end_item(&rest))
      return refuse_value(program, OPTION_DIM, "a symbol and a size, as in batch=8", value);
    if (!settings_push(program, settings, setting, symbol))
      return false;
  } while (*rest);
  return true;
}

// 1,3 or 1x3, perhaps in brackets. Returns where the list goes on, or NULL. It stops past LIMIT_RANK.
static const char *read_shape(const char *text, int64_t sizes[static LIMIT_RANK + 1], size_t *rank) {
  text = after_spaces(text);
  const char *closing = *text == '[' ? "]" : *text == '(' ? ")" : "";
  const char *next = text = after_spaces(text + strlen(closing));
  for (*rank = 0; is_digit(*next) && *rank <= LIMIT_RANK; ++*rank) {
    if (!read_number(&next, &sizes[*rank]))
      return NULL;
    text = after_spaces(next);
    next = after_spaces(text +
                        (strncmp(text, "×", strlen("×")) == 0 ? strlen("×") : *text && strchr(",xX", *text)));
  }
  if (*rank > LIMIT_RANK)
    return text;
  text = *closing && *text == ',' ? after_spaces(text + 1) : text; // as in Python's (3,)
  if (*closing && *text++ != *closing)
    return NULL;
  return end_item(&text) ? text : NULL;
}

// Names hold colons, as input:0 does, so a name ends at the first sign that a shape follows.
static const char *read_named_shape(const char *item, Slice *name, int64_t sizes[static LIMIT_RANK + 1],
                                    size_t *rank) {
  const char *signs = strchr(item, '=') ? "=" : ":[";
  for (const char *sign = item; *(sign += strcspn(sign, signs)); sign++) {
    const char *rest = *sign == ':' && !sign[1] ? NULL : read_shape(sign + (*sign != '['), sizes, rank);
    if (rest && (*name = name_between(item, sign)).length)
      return rest;
  }
  return NULL;
}

bool parse_shapes(Program *program, Settings *settings, const char *value) {
  const char *item = value;
  do {
    int64_t sizes[LIMIT_RANK + 1];
    size_t rank = 0;
    Slice name = slice_of(""); // for the model's only input
    bool is_bare =
        *after_spaces(value) && !strpbrk(value, "=:") && strchr("[(0123456789", *after_spaces(value));
    const char *rest = is_bare ? read_shape(item, sizes, &rank) : read_named_shape(item, &name, sizes, &rank);
    if (!rest || (is_bare && *rest && rank <= LIMIT_RANK))
      return refuse_value(program, OPTION_INPUT_SHAPE, "an input and its sizes, as in image=1,3,224,224",
                          value);
    if (rank > LIMIT_RANK)
      return program_fail(program, "--input-shape takes at most %d sizes", LIMIT_RANK);
    Setting setting = {.option = OPTION_INPUT_SHAPE,
                       .sizes = arena_copy(&program->arena, sizes, rank, sizeof *sizes),
                       .rank = rank};
    if (!setting.sizes || !settings_push(program, settings, setting, name))
      return false;
    item = rest;
  } while (*item);
  return true;
}
