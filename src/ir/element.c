#include "ir/element.h"

#include "base/checked.h"

static const ElementInfo elements[ELEMENT_COUNT] = {
    [ELEMENT_UNDEFINED] = {"undefined", NUMBER_NONE, 0, PAYLOAD_RAW, 1},
    [ELEMENT_FLOAT] = {"float", NUMBER_FLOAT, 32, PAYLOAD_FLOAT, 1},
    [ELEMENT_UINT8] = {"uint8", NUMBER_UNSIGNED, 8, PAYLOAD_INT32, 1},
    [ELEMENT_INT8] = {"int8", NUMBER_SIGNED, 8, PAYLOAD_INT32, 1},
    [ELEMENT_UINT16] = {"uint16", NUMBER_UNSIGNED, 16, PAYLOAD_INT32, 1},
    [ELEMENT_INT16] = {"int16", NUMBER_SIGNED, 16, PAYLOAD_INT32, 1},
    [ELEMENT_INT32] = {"int32", NUMBER_SIGNED, 32, PAYLOAD_INT32, 1},
    [ELEMENT_INT64] = {"int64", NUMBER_SIGNED, 64, PAYLOAD_INT64, 1},
    [ELEMENT_STRING] = {"string", NUMBER_NONE, 0, PAYLOAD_STRING, 1},
    [ELEMENT_BOOL] = {"bool", NUMBER_BOOL, 8, PAYLOAD_INT32, 1},
    [ELEMENT_FLOAT16] = {"float16", NUMBER_FLOAT, 16, PAYLOAD_INT32, 1},
    [ELEMENT_DOUBLE] = {"double", NUMBER_FLOAT, 64, PAYLOAD_DOUBLE, 1},
    [ELEMENT_UINT32] = {"uint32", NUMBER_UNSIGNED, 32, PAYLOAD_UINT64, 1},
    [ELEMENT_UINT64] = {"uint64", NUMBER_UNSIGNED, 64, PAYLOAD_UINT64, 1},
    [ELEMENT_COMPLEX64] = {"complex64", NUMBER_COMPLEX, 64, PAYLOAD_FLOAT, 1},
    [ELEMENT_COMPLEX128] = {"complex128", NUMBER_COMPLEX, 128, PAYLOAD_DOUBLE, 1},
    [ELEMENT_BFLOAT16] = {"bfloat16", NUMBER_FLOAT, 16, PAYLOAD_INT32, 4},
    [ELEMENT_FLOAT8E4M3FN] = {"float8e4m3fn", NUMBER_FLOAT, 8, PAYLOAD_INT32, 9},
    [ELEMENT_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", NUMBER_FLOAT, 8, PAYLOAD_INT32, 9},
    [ELEMENT_FLOAT8E5M2] = {"float8e5m2", NUMBER_FLOAT, 8, PAYLOAD_INT32, 9},
    [ELEMENT_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", NUMBER_FLOAT, 8, PAYLOAD_INT32, 9},
    [ELEMENT_UINT4] = {"uint4", NUMBER_UNSIGNED, 4, PAYLOAD_INT32, 10},
    [ELEMENT_INT4] = {"int4", NUMBER_SIGNED, 4, PAYLOAD_INT32, 10},
    [ELEMENT_FLOAT4E2M1] = {"float4e2m1", NUMBER_FLOAT, 4, PAYLOAD_INT32, 11},
    [ELEMENT_FLOAT8E8M0] = {"float8e8m0", NUMBER_FLOAT, 8, PAYLOAD_INT32, 12},
    [ELEMENT_UINT2] = {"uint2", NUMBER_UNSIGNED, 2, PAYLOAD_INT32, 13},
    [ELEMENT_INT2] = {"int2", NUMBER_SIGNED, 2, PAYLOAD_INT32, 13},
};

const ElementInfo *element_info(Element element) {
  return &elements[element];
}

const char *element_name(Element element) {
  return elements[element].name;
}

Element element_named(Slice name) {
  for (Element element = ELEMENT_FLOAT; element < ELEMENT_COUNT; element++)
    if (slice_is(name, elements[element].name))
      return element;
  return ELEMENT_UNDEFINED;
}

bool element_is_integer(Element element) {
  return elements[element].number_class == NUMBER_SIGNED || elements[element].number_class == NUMBER_UNSIGNED;
}

bool element_is_float(Element element) {
  return elements[element].number_class == NUMBER_FLOAT;
}

bool element_bytes(Element element, int64_t count, int64_t *bytes) {
  int bits = elements[element].bits;
  if (!bits || count < 0)
    return false;
  if (bits >= 8)
    return checked_multiply(count, bits / 8, bytes);
  int per_byte = 8 / bits;
  *bytes = count / per_byte + (count % per_byte != 0);
  return true;
}
