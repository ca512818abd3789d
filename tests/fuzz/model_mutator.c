// For the targets whose inputs are models.
#include "draft.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  size_t mutated = mutate_model(data, size, capacity, seed);
  return mutated ? mutated : LLVMFuzzerMutate(data, size, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t capacity, unsigned seed) {
  return cross_models((Slice){(const char *)first, first_size}, (Slice){(const char *)second, second_size},
                      out, capacity, seed);
}
