#include "diff/changes.h"

#include <inttypes.h>

#include "base/limits.h"
#include "ir/attribute_text.h"
#include "wire/tensor_reader.h"

// The older model's file is closed by now, so only elements that are in memory are shown.
static void add_elements(Text *text, const Model *model, const Tensor *tensor, Arena *scratch) {
  int64_t count, integers[LIMIT_EXCERPT_ITEMS];
  double reals[LIMIT_EXCERPT_ITEMS];
  Element element = tensor_element(tensor);
  bool is_real = element_is_float(element);
  if (!tensor_count(tensor, &count) || count > LIMIT_EXCERPT_ITEMS || tensor->is_external ||
      tensor->payload.is_stored || (!is_real && !element_is_integer(element) && element != ELEMENT_BOOL))
    return;
  TensorReader *reader = tensor_open(model, tensor, scratch);
  size_t read = !reader   ? 0
                : is_real ? tensor_read_reals(reader, reals, (size_t)count)
                          : tensor_read_integers(reader, integers, (size_t)count);
  for (size_t i = 0; i < read; i++) {
    text_add(text, i ? "," : "{");
    if (is_real)
      text_add_real(text, reals[i], element == ELEMENT_DOUBLE);
    else
      text_format(text, "%" PRId64, integers[i]);
  }
  text_add(text, read ? "}" : "");
  tensor_close(reader);
}

// Frees the two. `alike` is said where they read the same.
static void add_both(Text *text, Text sides[static 2], const char *alike) {
  if (slice_equals(text_slice(&sides[OLD]), text_slice(&sides[NEW])))
    text_add(text, alike);
  else
    text_format(text, " was %s, and is now %s", text_string(&sides[OLD]), text_string(&sides[NEW]));
  text_free(&sides[OLD]);
  text_free(&sides[NEW]);
}

bool attributes_differ(const AttributeState states[static 2]) {
  Digest was = states[OLD].digest, is = states[NEW].digest;
  if (!states[OLD].attribute || !states[NEW].attribute)
    return !was.is_default && !is.is_default;
  return was.form != is.form || contents_differ(was, is);
}

void add_attribute_change(Text *text, const Outline *const outlines[static 2],
                          const AttributeState states[static 2], Arena *scratch) {
  Text sides[] = {{.heap = text->heap}, {.heap = text->heap}};
  const char *name = "";
  for (int side = OLD; side <= NEW; side++) {
    const Attribute *attribute = states[side].attribute;
    if (!attribute) {
      text_add(&sides[side], "not set");
      continue;
    }
    name = attribute->name->text;
    add_attribute_value(&sides[side], attribute);
    if (attribute->type == ATTRIBUTE_TENSOR && attribute->tensors.count && states[side].digest.is_small)
      add_elements(&sides[side], outlines[side]->model, attribute->tensors.at, scratch);
  }
  text_add(text, name);
  add_both(text, sides, " has other values");
}

static void add_operand(Text *text, const Outline *outline, const Value *value, Arena *scratch) {
  const Digest *constant = constant_digest(outline, value);
  const Tensor *tensor = constant ? constant_tensor(value) : NULL;
  if (tensor) {
    add_tensor_type(text, tensor);
    if (constant->is_small)
      add_elements(text, outline->model, tensor, scratch);
  } else if (constant && value_producer(value)) {
    add_attribute_value(text, value->producer->attributes);
  } else {
    text_format(text, value ? "'%s'" : "left out", value ? value->name->text : "");
  }
}

void add_operand_change(Text *text, const Outline *const outlines[static 2],
                        const Value *const values[static 2], Arena *scratch) {
  Text sides[] = {{.heap = text->heap}, {.heap = text->heap}};
  for (int side = OLD; side <= NEW; side++)
    add_operand(&sides[side], outlines[side], values[side], scratch);
  add_both(text, sides,
           constant_digest(outlines[NEW], values[NEW]) ? " has other values"
                                                       : " is another value of the same name");
}
