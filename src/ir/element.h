// Element types, numbered as TensorProto.DataType.
#pragma once

#include <stdint.h>

#include "base/slice.h"

typedef enum {
  ELEMENT_UNDEFINED,
  ELEMENT_FLOAT,
  ELEMENT_UINT8,
  ELEMENT_INT8,
  ELEMENT_UINT16,
  ELEMENT_INT16,
  ELEMENT_INT32,
  ELEMENT_INT64,
  ELEMENT_STRING,
  ELEMENT_BOOL,
  ELEMENT_FLOAT16,
  ELEMENT_DOUBLE,
  ELEMENT_UINT32,
  ELEMENT_UINT64,
  ELEMENT_COMPLEX64,
  ELEMENT_COMPLEX128,
  ELEMENT_BFLOAT16,
  ELEMENT_FLOAT8E4M3FN,
  ELEMENT_FLOAT8E4M3FNUZ,
  ELEMENT_FLOAT8E5M2,
  ELEMENT_FLOAT8E5M2FNUZ,
  ELEMENT_UINT4,
  ELEMENT_INT4,
  ELEMENT_FLOAT4E2M1,
  ELEMENT_FLOAT8E8M0,
  ELEMENT_UINT2,
  ELEMENT_INT2,
  ELEMENT_COUNT
} Element;

typedef enum {
  NUMBER_NONE,
  NUMBER_BOOL,
  NUMBER_SIGNED,
  NUMBER_UNSIGNED,
  NUMBER_FLOAT,
  NUMBER_COMPLEX
} NumberClass;

// The fields of TensorProto that hold elements.
typedef enum {
  PAYLOAD_RAW,
  PAYLOAD_FLOAT,
  PAYLOAD_INT32,
  PAYLOAD_STRING,
  PAYLOAD_INT64,
  PAYLOAD_DOUBLE,
  PAYLOAD_UINT64,
  PAYLOAD_COUNT
} PayloadField;

typedef struct {
  const char *name; // as in "tensor(float)"
  NumberClass number_class;
  uint8_t bits;       // 0 for strings
  PayloadField field; // where the elements go when they are not raw
  uint8_t since_ir;
} ElementInfo;

// A number from a file; ELEMENT_UNDEFINED if it names no type.
static inline Element element_from_number(int64_t number) {
  return number > 0 && number < ELEMENT_COUNT ? (Element)number : ELEMENT_UNDEFINED;
}

const ElementInfo *element_info(Element element);
const char *element_name(Element element);
// ELEMENT_UNDEFINED if there is none.
Element element_named(Slice name);
bool element_is_integer(Element element);
bool element_is_float(Element element);
// The raw size of `count` elements; false for strings and on overflow.
bool element_bytes(Element element, int64_t count, int64_t *bytes);
