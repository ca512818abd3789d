#include "ir/attribute_text.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/utf8.h"

enum { ELLIPSIS = 3, HEAD = LIMIT_EXCERPT_WORD / 3, TAIL = LIMIT_EXCERPT_WORD - ELLIPSIS - HEAD };

void add_short_word(Text *text, Slice word) {
  if (word.length <= LIMIT_EXCERPT_WORD) {
    text_add_printable(text, word);
    return;
  }
  size_t head = utf8_cut_before(word, HEAD), tail = utf8_cut_after(word, word.length - TAIL);
  text_add_printable(text, (Slice){word.data, head});
  text_add(text, "...");
  text_add_printable(text, (Slice){word.data + tail, word.length - tail});
}

void add_short_name(Text *text, const Name *name) {
  add_short_word(text, name->length ? name_slice(name) : slice_of("\"\""));
}

static void add_quoted(Text *text, Slice string) {
  text_add(text, "\"");
  add_short_word(text, string);
  text_add(text, "\"");
}

static void add_list(Text *text, List list) {
  if (list.is_stored || list.count > LIMIT_EXCERPT_ITEMS) {
    text_format(text, "[%u item%s]", list.count, PLURAL(list.count));
    return;
  }
  text_add(text, "[");
  for (size_t i = 0; i < list.count; i++) {
    text_add(text, i ? "," : "");
    if (list.kind == LIST_INTEGERS)
      text_format(text, "%" PRId64, ((const int64_t *)list.items)[i]);
    else if (list.kind == LIST_FLOATS)
      text_format(text, "%g", (double)((const float *)list.items)[i]);
    else
      add_quoted(text, ((const Slice *)list.items)[i]);
  }
  text_add(text, "]");
}

void add_tensor_type(Text *text, const Tensor *tensor) {
  text_format(text, "%s[", tensor_element(tensor) ? element_name(tensor_element(tensor)) : "?");
  for (size_t i = 0; i < tensor->rank && i < LIMIT_EXCERPT_ITEMS; i++)
    text_format(text, "%s%" PRId64, i ? "," : "", tensor->dims[i]);
  text_add(text, tensor->rank > LIMIT_EXCERPT_ITEMS ? ",...]" : "]");
}

void add_attribute_value(Text *text, const Attribute *attribute) {
  text_add(text, attribute->reference ? "@" : "");
  AttributeType type = attribute->type;
  if (attribute->reference)
    add_short_name(text, attribute->reference);
  else if (type == ATTRIBUTE_INT)
    text_format(text, "%" PRId64, attribute->integer);
  else if (type == ATTRIBUTE_FLOAT)
    text_format(text, "%g", (double)attribute->real);
  else if (type == ATTRIBUTE_STRING && !attribute->list.is_stored)
    add_quoted(text, (Slice){attribute->list.items, attribute->list.count});
  else if (type == ATTRIBUTE_INTS || type == ATTRIBUTE_FLOATS || type == ATTRIBUTE_STRINGS)
    add_list(text, attribute->list);
  else if (type == ATTRIBUTE_TENSOR && attribute->tensors.count)
    add_tensor_type(text, attribute->tensors.at);
  else
    text_format(text, "<%s>", attribute_type_name(type));
}
