// The loader and its readers, on models that are written here byte by byte.
#include "unit.h"

#include <math.h>
#include <onnx_fields.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "wire/field.h"
#include "wire/list_reader.h"
#include "wire/load.h"
#include "wire/record.h"
#include "wire/tensor_reader.h"

// Enough items to fill a reader's window several times.
enum { MANY = 30000 };

typedef struct {
  Heap heap;
  Arena arena;

  Findings findings;
  Text bytes;
  struct {
    size_t at[4 * LIMIT_NESTING], count;
  } open_lengths;
  FILE *file;
  Source source;
  Model model;
} Fixture;

static Fixture the;

static void put_varint(uint64_t value) {
  for (; value >= 0x80; value >>= 7)
    text_add_slice(&the.bytes, (Slice){&(char){(char)(value | 0x80)}, 1});
  text_add_slice(&the.bytes, (Slice){&(char){(char)value}, 1});
}

static void put_integer(uint32_t number, int64_t value) {
  put_varint(tag_of(number, WIRE_VARINT));
  put_varint((uint64_t)value);
}

static void put_bytes(uint32_t number, const void *data, size_t size) {
  put_varint(tag_of(number, WIRE_LENGTH));
  put_varint(size);
  text_add_slice(&the.bytes, (Slice){data, size});
}

static void put_string(uint32_t number, const char *string) {
  put_bytes(number, string, strlen(string));
}

// A length of four bytes is left for end() to fill in.
static void begin(uint32_t number) {
  put_varint(tag_of(number, WIRE_LENGTH));
  the.open_lengths.at[the.open_lengths.count++] = the.bytes.bytes.count;
  text_add(&the.bytes, "....");
}

static void end(void) {
  size_t at = the.open_lengths.at[--the.open_lengths.count], length = the.bytes.bytes.count - at - 4;
  for (size_t i = 0; i < 4; i++)
    the.bytes.bytes.at[at + i] = (char)((length >> (7 * i) & 0x7f) | (i < 3 ? 0x80 : 0));
}

static int start_graph(__attribute__((unused)) void **state) {
  the = (Fixture){.arena.heap = &the.heap, .bytes.heap = &the.heap, .findings = findings_new(&the.arena)};
  begin(FIELD_MODEL_GRAPH);
  put_string(FIELD_GRAPH_NAME, "g");
  return 0;
}

static int clean_up(__attribute__((unused)) void **state) {
  source_close(&the.source);
  text_free(&the.bytes);

  arena_free(&the.arena);
  return fclose(the.file);
}

static void open_source(void) {
  while (the.open_lengths.count)
    end();
  the.file = tmpfile();
  assert_int_equal(pwrite(fileno(the.file), the.bytes.bytes.at, the.bytes.bytes.count, 0),
                   the.bytes.bytes.count);
  assert_true(source_open_descriptor(&the.source, fileno(the.file), &the.bytes));
}

static Graph *load(void) {
  open_source();
  assert_true(model_load(&the.model, model_layout(&the.arena), &the.source, &the.arena, &the.findings));
  return the.model.graph;
}

static void begin_tensor(uint32_t number, Element element, int64_t count) {
  begin(number);
  put_integer(FIELD_TENSOR_DIMS, count);
  put_integer(FIELD_TENSOR_DATA_TYPE, element);
}

static void put_raw_initializer(Element element, int64_t count, const char *raw) {
  int64_t size = 0;
  assert_true(element_bytes(element, count, &size));
  begin_tensor(FIELD_GRAPH_INITIALIZER, element, count);
  put_bytes(FIELD_TENSOR_RAW_DATA, raw, (size_t)size);
  end();
}

static TensorReader *open_initializer(size_t index) {
  return tensor_open(&the.model, &the.model.graph->initializers.at[index], &the.arena);
}

// Reads three at a time, which splits the bytes of narrow elements.
static void expect_integers(size_t initializer, const int64_t *expected, size_t count) {
  TensorReader *reader = open_initializer(initializer);
  int64_t *integers = ARENA_NEW(&the.arena, int64_t, count + 3);
  size_t done = 0;
  for (size_t more; (more = tensor_read_integers(reader, integers + done, 3));)
    done += more;
  tensor_close(reader);
  assert_int_equal(done, count);
  assert_memory_equal(integers, expected, count * sizeof *expected);
}

static int64_t nth_integer(size_t index) {
  return index % 7 ? (int64_t)(index * index) : -(int64_t)index;
}

TEST(a_stored_list_is_read_across_packing_other_fields_and_parts) {
  begin(FIELD_GRAPH_NODE);
  begin(FIELD_NODE_ATTRIBUTE);
  begin_tensor(FIELD_ATTRIBUTE_T, ELEMENT_INT64, 3 * MANY);
  size_t count = 0;
  while (count < MANY)
    put_integer(FIELD_TENSOR_INT64_DATA, nth_integer(count++));
  put_string(FIELD_TENSOR_NAME, "between");
  put_string(FIELD_TENSOR_INT64_DATA, "");
  begin(FIELD_TENSOR_INT64_DATA);
  while (count < 2 * MANY)
    put_varint((uint64_t)nth_integer(count++));
  end();
  end();
  put_integer(FIELD_TENSOR_INT64_DATA, 5); // in the attribute, so no part of the list
  begin(FIELD_ATTRIBUTE_T);
  while (count < 3 * MANY)
    put_integer(FIELD_TENSOR_INT64_DATA, nth_integer(count++));

  List list = load()->nodes.at->attributes->tensors.at->payload;
  assert_true(list.is_stored);
  assert_int_equal(list.count, count);
  const int64_t *all = list_items(&the.model, list, &the.arena);
  ListReader *reader = list_open(&the.model, list, &the.arena);
  int64_t one;
  for (size_t i = 0; i < count; i++) {
    assert_int_equal(list_read(reader, &one, 1), 1);
    assert_int_equal(one, nth_integer(i));
    assert_int_equal(all[i], one);
  }
  assert_int_equal(list_read(reader, &one, 1), 0);
}

TEST(stored_strings_may_be_empty_or_longer_than_the_window) {
  static const size_t lengths[] = {0, 1, 200, 100000, 0, 40000, 3, 0};
  static char letters[100010];
  for (size_t i = 0; i < sizeof letters; i++)
    letters[i] = (char)('a' + i % 26);
  begin(FIELD_GRAPH_NODE);
  begin(FIELD_NODE_ATTRIBUTE);
  for (size_t i = 0; i < COUNT_OF(lengths); i++)
    put_bytes(FIELD_ATTRIBUTE_STRINGS, letters + i, lengths[i]);

  List list = load()->nodes.at->attributes->list;
  assert_int_equal(list.count, COUNT_OF(lengths));
  const Slice *strings = list_items(&the.model, list, &the.arena);
  for (size_t i = 0; i < COUNT_OF(lengths); i++)
    assert_true(slice_equals(strings[i], (Slice){letters + i, lengths[i]}));
}

TEST(shapes_stay_in_memory_but_weights_do_not) {
  static const char zeros[64];
  put_raw_initializer(ELEMENT_INT64, 8, zeros);
  put_raw_initializer(ELEMENT_FLOAT, 4, zeros);
  put_raw_initializer(ELEMENT_FLOAT, 16, zeros);
  const Tensor *tensors = load()->initializers.at;
  assert_false(tensors[0].payload.is_stored);
  assert_false(tensors[1].payload.is_stored);
  assert_true(tensors[2].payload.is_stored);
}

TEST(integers_of_every_width_are_read) {
  put_raw_initializer(ELEMENT_INT2, 5, "\xe4\x01");
  put_raw_initializer(ELEMENT_UINT4, 5, "\x21\xf3\x08");
  put_raw_initializer(ELEMENT_INT16, 2, "\xfe\xff\x00\x01");
  put_raw_initializer(ELEMENT_BOOL, 2, "\x00\x02");
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_INT4, 3);
  put_integer(FIELD_TENSOR_INT32_DATA, 0x8f);
  put_integer(FIELD_TENSOR_INT32_DATA, 0x07);
  end();
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_UINT32, 1);
  put_integer(FIELD_TENSOR_UINT64_DATA, UINT32_MAX);
  end();
  int64_t negatives[100];
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_INT32, COUNT_OF(negatives));
  for (size_t i = 0; i < COUNT_OF(negatives); i++) {
    negatives[i] = -(int64_t)i;
    put_integer(FIELD_TENSOR_INT32_DATA, (uint32_t)negatives[i]);
  }

  List stored = load()->initializers.at[6].payload;
  expect_integers(0, (int64_t[]){0, 1, -2, -1, 1}, 5);
  expect_integers(1, (int64_t[]){1, 2, 3, 15, 8}, 5);
  expect_integers(2, (int64_t[]){-2, 256}, 2);
  expect_integers(3, (int64_t[]){0, 1}, 2);
  expect_integers(4, (int64_t[]){-1, -8, 7}, 3);
  expect_integers(5, (int64_t[]){UINT32_MAX}, 1);
  expect_integers(6, negatives, COUNT_OF(negatives));
  assert_memory_equal(list_items(&the.model, stored, &the.arena), negatives, sizeof negatives);
}

TEST(reals_of_every_width_are_read) {
  put_raw_initializer(ELEMENT_FLOAT16, 3, "\x00\xbe\x01\x00\x00\x7c");
  put_raw_initializer(ELEMENT_BFLOAT16, 1, "\xc0\xbf");
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_FLOAT, 1);
  put_bytes(FIELD_TENSOR_FLOAT_DATA, "\0\0\xc0\xbf", 4);
  end();
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_DOUBLE, 5);
  for (int i = 0; i < 5; i++)
    put_bytes(FIELD_TENSOR_DOUBLE_DATA, "\0\0\0\0\0\0\xf8\xbf", 8);

  load();
  static const double expected[][5] = {
      {-1.5, 0x1p-24, INFINITY}, {-1.5}, {-1.5}, {-1.5, -1.5, -1.5, -1.5, -1.5}};
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    double reals[8] = {0};
    assert_int_equal(tensor_read_reals(open_initializer(i), reals, 8),
                     the.model.graph->initializers.at[i].dims[0]);
    assert_memory_equal(reals, expected[i], sizeof expected[i]);
  }
  assert_int_equal(tensor_read_integers(open_initializer(0), &(int64_t){0}, 1), 0);
}

TEST(a_complex_tensor_has_two_entries_for_each_element) {
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_COMPLEX64, 1);
  put_string(FIELD_TENSOR_FLOAT_DATA, "realimag");
  load();
  char raw[16];
  assert_int_equal(tensor_read_raw(open_initializer(0), raw, sizeof raw), 8);
  assert_memory_equal(raw, "realimag", 8);
}

TEST(external_data_is_read_from_its_offset_until_it_shrinks) {
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_INT8, 2);
  put_integer(FIELD_TENSOR_DATA_LOCATION, 1);
  ExternalData *external = load()->initializers.at->external;
  assert_null(open_initializer(0));

  char path[] = "/tmp/onnxcheck-test-XXXXXX";
  int descriptor = mkstemp(path);
  assert_int_equal(write(descriptor, "\x01\x02\xff\x04", 4), 4);
  *external = (ExternalData){.file = &(ExternalFile){.path = path, .size = 4}, .offset = 1, .length = 2};
  expect_integers(0, (int64_t[]){2, -1}, 2);
  assert_int_equal(ftruncate(descriptor, 2), 0);
  expect_integers(0, (int64_t[]){0}, 0);
  assert_int_equal(the.source.read_error, SOURCE_SHRANK);
  assert_string_equal(the.source.failed_path, path);
  assert_int_equal(close(descriptor) | unlink(path), 0);
  assert_null(open_initializer(0));
}

static void put_many_nodes(void) {
  for (size_t i = 0; i < MANY; i++)
    put_string(FIELD_GRAPH_NODE, "");
}

TEST(a_file_that_shrinks_while_it_loads_gives_no_finding) {
  put_many_nodes();
  open_source();
  assert_int_equal(ftruncate(fileno(the.file), MANY), 0);
  assert_false(model_load(&the.model, model_layout(&the.arena), &the.source, &the.arena, &the.findings));
  assert_int_equal(the.source.read_error, SOURCE_SHRANK);
  assert_int_equal(the.findings.all.count, 0);
}

TEST(a_record_that_changes_after_framing_fails_the_source) {
  end();
  put_integer(FIELD_MODEL_IR_VERSION, 1);
  open_source();
  Decoder decoder = {.source = &the.source, .arena = {.heap = the.arena.heap}};
  Part whole = {.layout = model_layout(&the.arena), .end = (uint32_t)the.source.size};
  Record *record = record_frame(&decoder, &whole);
  assert_non_null(record);
  record->own_fields.at[0] = 0xff;
  assert_null(record_decode(record));
  assert_int_equal(the.source.read_error, SOURCE_CHANGED);
  decoder_free(&decoder);
}

TEST(a_list_that_changes_after_loading_fails_the_source) {
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_INT64, MANY);
  for (size_t i = 0; i < MANY; i++)
    put_integer(FIELD_TENSOR_INT64_DATA, 1);
  List list = load()->initializers.at->payload;
  assert_int_equal(pwrite(fileno(the.file), "\0\0", 2, MANY), 2);
  assert_null(list_items(&the.model, list, &the.arena));
  assert_int_equal(the.source.read_error, SOURCE_CHANGED);
}

static void expect_read_error(const char *words) {
  Text error = {.heap = &the.heap};
  source_add_error(&error, &the.source);
  assert_non_null(strstr(text_string(&error), words));
  text_free(&error);
}

TEST(a_number_that_loses_its_end_after_loading_fails_the_source) {
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_INT64, MANY);
  begin(FIELD_TENSOR_INT64_DATA);
  for (size_t i = 0; i < MANY; i++)
    put_varint(1);
  List list = load()->initializers.at->payload;
  assert_int_equal(pwrite(fileno(the.file), "\x80", 1, the.source.size - 1), 1);
  assert_null(list_items(&the.model, list, &the.arena));
  expect_read_error("the file changed while it was being read");
}

TEST(lists_that_are_cut_off_after_loading_fail_the_source) {
  static const char zeros[4 * MANY];
  put_raw_initializer(ELEMENT_FLOAT, MANY, zeros);
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_FLOAT, MANY);
  put_bytes(FIELD_TENSOR_FLOAT_DATA, zeros, sizeof zeros);
  end();
  begin_tensor(FIELD_GRAPH_INITIALIZER, ELEMENT_STRING, 1);
  put_bytes(FIELD_TENSOR_STRING_DATA, zeros, sizeof zeros);
  const Tensor *tensors = load()->initializers.at;
  // From the back, so that each list loses only its end.
  for (size_t i = 3; i-- > 0;) {
    List list = tensors[i].payload;
    assert_non_null(list_items(&the.model, list, &the.arena));
    assert_int_equal(ftruncate(fileno(the.file), (off_t)(i * sizeof zeros + sizeof zeros / 2)), 0);
    assert_null(list_items(&the.model, list, &the.arena));
    expect_read_error("the file shrank while it was being read");
    the.source.read_error = 0;
  }
}

static void put_two_graphs(uint32_t attribute_number) {
  begin(attribute_number);
  put_string(FIELD_ATTRIBUTE_GRAPHS, "");
  put_string(FIELD_ATTRIBUTE_GRAPHS, "");
  end();
}

TEST(graphs_know_their_place_after_the_arrays_have_grown) {
  begin(FIELD_GRAPH_NODE);
  put_two_graphs(FIELD_NODE_ATTRIBUTE);
  put_two_graphs(FIELD_NODE_ATTRIBUTE);
  end();
  put_many_nodes();
  end();
  put_string(FIELD_MODEL_FUNCTIONS, "");
  begin(FIELD_MODEL_FUNCTIONS);
  put_two_graphs(FIELD_FUNCTION_ATTRIBUTE_PROTO);
  end();
  put_string(FIELD_MODEL_TRAINING_INFO, "");
  begin(FIELD_MODEL_TRAINING_INFO);
  put_string(FIELD_TRAINING_INFO_ALGORITHM, "");

  const Node *holder = load()->nodes.at;
  const Graph *inner = holder->attributes[1].graphs.at[1];
  assert_true(holder[MANY].graph == the.model.graph);
  assert_true(inner->role == GRAPH_SUBGRAPH && inner->parent == holder && inner->position == 1);
  assert_true(inner->attribute == &holder->attributes[1] && !inner->function);

  const Function *function = &the.model.functions.at[1];
  const Graph *fallback = function->defaults.at->graphs.at[0],
              *algorithm = the.model.trainings.at[1].algorithm;
  assert_true(function->body->function == function && function->body->position == 1);
  assert_true(fallback->role == GRAPH_FUNCTION_DEFAULT && fallback->function == function &&
              !fallback->parent);
  assert_true(algorithm->role == GRAPH_TRAINING_ALGORITHM && algorithm->position == 1 &&
              !algorithm->function);
  assert_int_equal(the.model.graphs.count, 10);
  for (size_t i = 0; i < the.model.graphs.count; i++)
    assert_int_equal(the.model.graphs.at[i]->index, i);
}

TEST(a_repeated_attribute_has_its_own_tensor_and_offsets) {
  size_t offsets[2];
  begin(FIELD_GRAPH_NODE);
  for (size_t i = 0; i < 2; i++) {
    begin(FIELD_NODE_ATTRIBUTE);
    offsets[i] = the.bytes.bytes.count;
    begin_tensor(FIELD_ATTRIBUTE_T, ELEMENT_INT64, 0);
    end();
    end();
  }
  const Attribute *attributes = load()->nodes.at->attributes;
  for (size_t i = 0; i < 2; i++) {
    assert_int_equal(attributes[i].tensors.at->offset, offsets[i]);
  }
}

#define IN_A_GRAPH(test) cmocka_unit_test_setup_teardown(test, start_graph, clean_up)

int main(void) {
  const struct CMUnitTest tests[] = {
      IN_A_GRAPH(a_stored_list_is_read_across_packing_other_fields_and_parts),
      IN_A_GRAPH(stored_strings_may_be_empty_or_longer_than_the_window),
      IN_A_GRAPH(shapes_stay_in_memory_but_weights_do_not),
      IN_A_GRAPH(integers_of_every_width_are_read),
      IN_A_GRAPH(reals_of_every_width_are_read),
      IN_A_GRAPH(a_complex_tensor_has_two_entries_for_each_element),
      IN_A_GRAPH(external_data_is_read_from_its_offset_until_it_shrinks),
      IN_A_GRAPH(a_file_that_shrinks_while_it_loads_gives_no_finding),
      IN_A_GRAPH(a_record_that_changes_after_framing_fails_the_source),
      IN_A_GRAPH(a_list_that_changes_after_loading_fails_the_source),
      IN_A_GRAPH(a_number_that_loses_its_end_after_loading_fails_the_source),
      IN_A_GRAPH(lists_that_are_cut_off_after_loading_fail_the_source),
      IN_A_GRAPH(graphs_know_their_place_after_the_arrays_have_grown),
      IN_A_GRAPH(a_repeated_attribute_has_its_own_tensor_and_offsets),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
