#include "wire/tensor_reader.h"

#include <math.h>

#include "port/files.h"
#include "wire/field.h"
#include "wire/list_reader.h"
#include "wire/source.h"

// Items that are converted at a time, on the stack.
enum { BATCH = 256 };

struct TensorReader {
  const Model *model;
  const Tensor *tensor;
  const ElementInfo *element;
  int64_t elements_left, bytes_left;
  ListReader *payload; // NULL for external data
  Source *external;
  int64_t external_offset;
  unsigned packed_byte, packed_bits; // what is left of a byte of 2- or 4-bit elements
};

static Source *open_external(const ExternalFile *file, Arena *scratch) {
  Source *source = ARENA_NEW(scratch, Source, 1);
  int descriptor = source ? file_open(file->path, OPEN_READ_AT_ONCE) : -1;
  if (descriptor < 0)
    return NULL;
  *source = (Source){.descriptor = descriptor, .owns_descriptor = true, .size = file->size};
  return source;
}

TensorReader *tensor_open(const Model *model, const Tensor *tensor, Arena *scratch) {
  Element element = tensor_element(tensor);
  int64_t count, bytes;
  if (tensor->is_faulty || !tensor_count(tensor, &count) || !element_bytes(element, count, &bytes))
    return NULL;
  if (tensor->payload_field != PAYLOAD_RAW && tensor->payload_field != element_info(element)->field)
    return NULL;
  TensorReader *reader = arena_allocate(scratch, sizeof *reader);
  if (!reader)
    return NULL;
  *reader = (TensorReader){model, tensor, element_info(element), .elements_left = count, .bytes_left = bytes};
  if (!tensor->is_external)
    reader->payload = list_open(model, tensor->payload, scratch);
  else if (tensor->external->file)
    reader->external = open_external(tensor->external->file, scratch);
  if (reader->external)
    reader->external_offset = tensor->external->offset;
  return reader->payload || reader->external ? reader : NULL;
}

void tensor_close(TensorReader *reader) {
  if (reader && reader->external)
    source_close(reader->external);
}

static size_t at_most(size_t wanted, int64_t left) {
  return (uint64_t)left < wanted ? (size_t)left : wanted;
}

static size_t read_external(TensorReader *reader, void *bytes, size_t size) {
  if (source_read_directly(reader->external, reader->external_offset, bytes, size)) {
    reader->external_offset += (int64_t)size;
    return size;
  }
  Source *model_source = reader->model->source;
  if (!model_source->read_error) {
    model_source->read_error = reader->external->read_error;
    model_source->failed_path = reader->tensor->external->file->path;
  }
  return 0;
}

// The bytes of raw_data that one entry of a typed field stands for. Smaller elements come packed into bytes.
static size_t entry_width(const TensorReader *reader) {
  size_t bits = reader->element->bits;
  if (reader->element->number_class == NUMBER_COMPLEX)
    bits /= 2;
  return bits < 8 ? 1 : bits / 8;
}

static inline void put_little_endian(unsigned char *bytes, uint64_t value, size_t size) {
  for (size_t i = 0; i < size; i++)
    bytes[i] = (unsigned char)(value >> (8 * i));
}

static size_t read_typed_field(TensorReader *reader, unsigned char *bytes, size_t size) {
  union {
    uint32_t narrow[BATCH];
    uint64_t wide[BATCH];
  } entries;
  bool is_narrow = reader->tensor->payload.kind == LIST_FLOATS;
  size_t width = entry_width(reader), done = 0;
  for (size_t count; (count = list_read(reader->payload, &entries, at_most((size - done) / width, BATCH)));) {
    for (size_t i = 0; i < count; i++, done += width) {
      if (is_narrow)
        put_little_endian(bytes + done, entries.narrow[i], sizeof(float));
      else
        put_little_endian(bytes + done, entries.wide[i], width);
    }
  }
  return done;
}

size_t tensor_read_raw(TensorReader *reader, void *bytes, size_t most) {
  size_t size = reader ? at_most(most, reader->bytes_left) : 0;
  if (!size)
    return 0;
  if (reader->external)
    size = read_external(reader, bytes, size);
  else if (reader->tensor->payload_field == PAYLOAD_RAW)
    size = list_read(reader->payload, bytes, size);
  else
    size = read_typed_field(reader, bytes, size);
  reader->bytes_left -= (int64_t)size;
  return size;
}

static size_t read_packed_elements(TensorReader *reader, uint64_t *elements, size_t most) {
  unsigned bits = reader->element->bits;
  unsigned char bytes[BATCH];
  size_t missing_bits = most * bits > reader->packed_bits ? most * bits - reader->packed_bits : 0;
  size_t size = tensor_read_raw(reader, bytes, (missing_bits + 7) / 8), used = 0, count = 0;
  for (; count < most && (reader->packed_bits || used < size); count++) {
    if (!reader->packed_bits) {
      reader->packed_byte = bytes[used++];
      reader->packed_bits = 8;
    }
    elements[count] = reader->packed_byte & ((1U << bits) - 1);
    reader->packed_byte >>= bits;
    reader->packed_bits -= bits;
  }
  return count;
}

static size_t read_whole_elements(TensorReader *reader, uint64_t *elements, size_t most) {
  unsigned char bytes[BATCH * sizeof *elements];
  size_t width = reader->element->bits / 8U, count = tensor_read_raw(reader, bytes, most * width) / width;
  for (size_t i = 0; i < count; i++)
    elements[i] = little_endian(bytes + i * width, width);
  return count;
}

// The bits of the next elements, at most BATCH of them.
static size_t read_elements(TensorReader *reader, uint64_t *elements, size_t most) {
  most = at_most(at_most(most, BATCH), reader->elements_left);
  if (!most)
    return 0;
  size_t count = reader->element->bits < 8 ? read_packed_elements(reader, elements, most)
                                           : read_whole_elements(reader, elements, most);
  reader->elements_left -= (int64_t)count;
  return count;
}

size_t tensor_read_integers(TensorReader *reader, int64_t *integers, size_t most) {
  NumberClass number_class = reader ? reader->element->number_class : NUMBER_NONE;
  if (number_class != NUMBER_SIGNED && number_class != NUMBER_UNSIGNED && number_class != NUMBER_BOOL)
    return 0;
  uint64_t *elements = (uint64_t *)integers;
  size_t done = 0;
  for (size_t count; (count = read_elements(reader, elements + done, most - done));)
    done += count;
  uint64_t sign = number_class == NUMBER_SIGNED ? UINT64_C(1) << (reader->element->bits - 1) : 0;
  for (size_t i = 0; i < done; i++)
    elements[i] = number_class == NUMBER_BOOL ? elements[i] != 0 : (elements[i] ^ sign) - sign;
  return done;
}

static double from_float(uint32_t bits) {
  float real;
  memcpy(&real, &bits, sizeof real);
  return real;
}

static double from_float16(uint32_t bits) {
  int exponent = (int)(bits >> 10 & 0x1f), fraction = (int)(bits & 0x3ff);
  double magnitude = exponent ? ldexp(fraction + 0x400, exponent - 25) : ldexp(fraction, -24);
  if (exponent == 0x1f)
    magnitude = fraction ? NAN : INFINITY;
  return bits & 0x8000 ? -magnitude : magnitude;
}

static double to_real(Element element, uint64_t bits) {
  double real;
  switch (element) {
  case ELEMENT_FLOAT:
    return from_float((uint32_t)bits);
  case ELEMENT_BFLOAT16:
    return from_float((uint32_t)bits << 16);
  case ELEMENT_FLOAT16:
    return from_float16((uint32_t)bits);
  default:
    memcpy(&real, &bits, sizeof real);
    return real;
  }
}

size_t tensor_read_reals(TensorReader *reader, double *reals, size_t most) {
  if (!reader || reader->element->number_class != NUMBER_FLOAT || reader->element->bits < 16)
    return 0;
  uint64_t elements[BATCH];
  size_t done = 0;
  for (size_t count; (count = read_elements(reader, elements, most - done));)
    for (size_t i = 0; i < count; i++)
      reals[done++] = to_real(tensor_element(reader->tensor), elements[i]);
  return done;
}
