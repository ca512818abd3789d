// What the symbols in declared shapes stand for.
#include "base/utf8.h"
#include "infer/inference.h"

const Name *dim_own_symbol(const DeclaredDim *dim) {
  static const char *const placeholders[] = {"", "?", "*", "-1", "None"};
  for (size_t i = 0; dim->symbol && i < COUNT_OF(placeholders); i++)
    if (name_is(dim->symbol, placeholders[i]))
      return NULL;
  return dim->symbol && dim->symbol->length <= LIMIT_SYMBOL_BYTES ? dim->symbol : NULL;
}

void add_identifier(Text *text, Slice bytes) {
  static const char reserved[] =
      " False None True and as assert async await break class continue def del elif else except finally for "
      "from global if import in is lambda max min nonlocal not or pass raise return try while with yield ";
  size_t start = text->bytes.count;
  bool is_after_gap = false;
  for (size_t i = 0; i < bytes.length && i < LIMIT_NAME_SHOWN; i++) {
    char byte = bytes.data[i], lower = ascii_lower(byte);
    bool is_digit = byte >= '0' && byte <= '9', is_first = text->bytes.count == start;
    bool is_kept = is_digit || byte == '_' || (lower >= 'a' && lower <= 'z');
    if (is_kept && (is_first ? is_digit : is_after_gap))
      text_add(text, "_");
    text_add_slice(text, (Slice){&byte, is_kept});
    is_after_gap = !is_kept;
  }
  const char *word = text_string(text) + (text->heap->exhausted ? 0 : start);
  for (const char *at = reserved; (at = strstr(at + 1, word)) && *word;)
    if (at[-1] == ' ' && at[strlen(word)] == ' ')
      word = "";
  text_add(text, *word ? "" : "_");
}

void add_made_up_name(Text *text, const Name *input, size_t axis) {
  add_identifier(text, name_slice(input));
  text_format(text, "_dim%zu", axis);
}

const Dim *symbol_find(const Inference *inference, Slice name) {
  return map_get(&inference->symbols, name.data, name.length);
}

Dim symbol_define(Inference *inference, Slice name, Dim dim) {
  void **slot = map_slot(&inference->symbols, name.data, name.length);
  if (slot && !*slot)
    *slot = arena_copy(inference->arena, &dim, 1, sizeof dim);
  return slot && *slot ? *(const Dim *)*slot : dim_unknown();
}

static Dim resolve_identifier(void *context, Slice identifier) {
  const Inference *inference = context;
  const Dim *dim = symbol_find(inference, identifier);
  return dim && dim_origin(inference_types(inference)->algebra, *dim) == ORIGIN_INPUT ? *dim : dim_unknown();
}

Dim symbol_formula(Inference *inference, Slice text) {
  Dim dim;
  bool is_formula = strpbrk(text.data, "+-*/%(") &&
                    dim_parse(inference_types(inference)->algebra, text, resolve_identifier, inference, &dim);
  return is_formula && !dim_is_negative(dim) ? dim : dim_unknown();
}

Dim symbol_dim(Inference *inference, const Name *name) {
  const Dim *known = name->length <= LIMIT_SYMBOL_BYTES ? symbol_find(inference, name_slice(name)) : NULL;
  if (known || !dim_own_symbol(&(DeclaredDim){.symbol = name}))
    return known ? *known : dim_unknown();
  Dim dim = symbol_formula(inference, name_slice(name));
  return symbol_define(
      inference, name_slice(name),
      dim_is_known(dim) ? dim : dim_declared(inference_types(inference)->algebra, name_slice(name)));
}
