// Operators that look categories up in a table, and that convert between maps and tensors.
#include "ops/ml/rows.h"
#include "ops/operators.h"

static void cast_map(Op *op) {
  bool is_sparse = op_string_is(op, "map_form", "SPARSE");
  if (is_sparse)
    op_require_at_least(op, UNRUNNABLE, "max_map", 1);
  Element element = op_string_is(op, "cast_to", "TO_STRING")  ? ELEMENT_STRING
                    : op_string_is(op, "cast_to", "TO_INT64") ? ELEMENT_INT64
                                                              : ELEMENT_FLOAT;
  op_reference_skips_shapes(op);
  op_set_tensor(op, 0, element, SHAPE(dim_of(1), is_sparse ? dim_of(op_int(op, "max_map")) : dim_unknown()));
}

static void dict_vectorizer(Op *op) {
  const Type *map = op_type(op, 0);
  bool has_any = op_has_attribute(op, "string_vocabulary") || op_has_attribute(op, "int64_vocabulary");
  column_choose(op, "string_vocabulary", "int64_vocabulary", has_any ? TOLERATED : UNRUNNABLE, TOLERATED);
  if (!map || !map->element)
    return;
  const char *vocabulary = map->element == ELEMENT_STRING ? "string_vocabulary" : "int64_vocabulary";
  if (!op_has_attribute(op, vocabulary)) {
    op_fail_on(op, UNRUNNABLE, RULE_TYPE_MISMATCH, vocabulary, "has no '%s' for the keys of %s", vocabulary,
               op_input_text(op, 0));
    op_help(op, "the vocabulary must have the type of the map's keys");
  }
  // The specification speaks of a vector, but ONNX Runtime gives a batch of one, and converters count on it.
  op_reference_skips_shapes(op);
  op_set_tensor(op, 0, type_element(map->inner), SHAPE(dim_of(1), dim_of(column_length(op, vocabulary))));
}

static void zip_map(Op *op) {
  op_require_rank_between(op, REJECTED, 0, 1, 2);
  const char *keys = column_choose(op, "classlabels_int64s", "classlabels_strings", REJECTED, UNRUNNABLE);
  op_require_dim(op, UNRUNNABLE, 0, -1, dim_of(column_length(op, keys)), "the number of class labels");
  Types *types = op_types(op);
  Element key = column_label_element(op, keys);
  op_set_type(op, 0,
              type_sequence(types, type_map(types, key, type_tensor(types, ELEMENT_FLOAT, shape_scalar()))));
}

static void swap_strings_and_integers(Op *op) {
  Element from = op_element(op, 0);
  if (from)
    op_set_tensor(op, 0, from == ELEMENT_STRING ? ELEMENT_INT64 : ELEMENT_STRING, op_shape(op, 0));
}

static void category_mapper(Op *op) {
  column_require_present(op, REJECTED, "cats_int64s");
  column_require_present(op, REJECTED, "cats_strings");
  column_require_length(op, REJECTED, "cats_int64s", column_length(op, "cats_strings"),
                        "a member for each of 'cats_strings'");
  swap_strings_and_integers(op);
}

// One side of LabelEncoder's table, under each name that it can have.
typedef struct {
  const char *name;
  Element element; // ELEMENT_UNDEFINED for the tensor, which states its own
} Spelling;

enum { SPELLINGS = 4 };

static const Spelling key_spellings[SPELLINGS] = {{"keys_strings", ELEMENT_STRING},
                                                  {"keys_int64s", ELEMENT_INT64},
                                                  {"keys_floats", ELEMENT_FLOAT},
                                                  {"keys_tensor", ELEMENT_UNDEFINED}};
static const Spelling value_spellings[SPELLINGS] = {{"values_strings", ELEMENT_STRING},
                                                    {"values_int64s", ELEMENT_INT64},
                                                    {"values_floats", ELEMENT_FLOAT},
                                                    {"values_tensor", ELEMENT_UNDEFINED}};

static Spelling require_one_spelling(Op *op, const Spelling *spellings, const char *side) {
  Spelling found = {0};
  for (size_t i = 0; i < SPELLINGS; i++) {
    if (!op_has_attribute(op, spellings[i].name))
      continue;
    if (found.name)
      column_require_not_both(op, found.name, spellings[i].name);
    found = spellings[i];
  }
  if (!found.name) {
    op_fail(op, REJECTED, RULE_INVALID_ATTRIBUTE_VALUE, "has no %s", side);
    op_help(op, "set exactly one of the '%s_*' attributes", side);
    return spellings[0];
  }
  const Tensor *tensor = op_tensor(op, found.name);
  column_require_flat(op, REJECTED, found.name);
  if (op_version(op) >= 4 && !tensor)
    column_require_filled(op, REJECTED, found.name);
  return tensor ? (Spelling){found.name, tensor_element(tensor)} : found;
}

static void label_encoder(Op *op) {
  if (op_version(op) < 2) {
    column_require_present(op, UNRUNNABLE, "classes_strings");
    op_reference_skips_shapes(op);
    swap_strings_and_integers(op);
    return;
  }
  Spelling keys = require_one_spelling(op, key_spellings, "keys");
  Spelling values = require_one_spelling(op, value_spellings, "values");
  if (op_element(op, 0) && op_element(op, 0) != keys.element) {
    op_fail(op, REJECTED, RULE_TYPE_MISMATCH, "looks %s up in '%s', which holds %s", op_input_text(op, 0),
            keys.name, element_name(keys.element));
    op_help(op, "Cast the input to the type of the keys");
  }
  op_set_tensor(op, 0, values.element, op_shape(op, 0));
  if (op_has_attribute(op, "default_tensor")) {
    column_require_element(op, REJECTED, "default_tensor", values.element, "the type of the values");
    column_require_flat(op, REJECTED, "default_tensor");
    column_require_length(op, REJECTED, "default_tensor", 1, "exactly one element");
  }
  column_require_length(op, rejected_if(op_version(op) >= 4), values.name, column_length(op, keys.name),
                        "a value for each key");
}

static void one_hot_encoder(Op *op) {
  column_require_not_both(op, "cats_strings", "cats_int64s");
  bool has_any = op_has_attribute(op, "cats_strings") || op_has_attribute(op, "cats_int64s");
  const char *categories =
      column_choose(op, "cats_strings", "cats_int64s", has_any ? UNRUNNABLE : REJECTED, REJECTED);
  column_require_searchable(op, categories, "category", "cats_strings", "cats_int64s");
  op_set_shape(op, 0, op_append(op, op_shape(op, 0), dim_of(column_length(op, categories))));
}

static const Operator operators[] = {
    {"CastMap", 1, cast_map},
    {"CategoryMapper", 1, category_mapper},
    {"DictVectorizer", 1, dict_vectorizer},
    {"LabelEncoder", 4, label_encoder},
    {"OneHotEncoder", 1, one_hot_encoder},
    {"ZipMap", 1, zip_map},
};

const Family ml_encoders_family = {ML_DOMAIN, operators, COUNT_OF(operators)};
