// Operators on strings and sequences of tokens.
#include <inttypes.h>

#include "ops/columns.h"
#include "ops/operators.h"
#include "ops/regex.h"

static void string_concat(Op *op) {
  op_set_shape(op, 0, op_broadcast(op, REJECTED, op_shape(op, 0), op_shape(op, 1)));
}

static void string_split(Op *op) {
  op_set_shape(op, 0, op_append(op, op_shape(op, 0), dim_unknown()));
  op_set_shape(op, 1, op_shape(op, 0));
}

static void string_normalizer(Op *op) {
  op_require_rank_between(op, REJECTED, 0, 1, 2);
  if (op_rank(op, 0) == 2) {
    op_require_dim(op, REJECTED, 0, 0, dim_of(1), "1: the operator takes one row of words");
    if (!dim_is_number(op_dim(op, 0, 0)))
      op_reference_refuses(op, NULL, "reads %s, whose first dimension is not fixed at 1",
                           op_input_text(op, 0));
  }
  // If no word is left, an empty one takes their place.
  Dim words = op_dim(op, 0, -1);
  if (dim_is(words, 0) || dim_is(words, 1))
    words = dim_of(1);
  else if (column_length(op, "stopwords"))
    words = dim_unknown();
  if (op_rank(op, 0) != RANK_UNKNOWN)
    op_set_shape(op, 0,
                 op_rank(op, 0) == 2 ? SHAPE(dim_of(1), op_unless_reference(op, words))
                                     : SHAPE(op_unless_reference(op, words)));
}

static void regex_full_match(Op *op) {
  column_require_present(op, UNRUNNABLE, "pattern");
  Slice pattern = op_string(op, "pattern");
  RegexFlaw flaw = regex_find_flaw(pattern);
  if (flaw.what) {
    op_fail_on(op, flaw.is_other_dialect ? TOLERATED : UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE,
               op_slice_text(op, pattern), "has %s at byte %zu of the pattern '%s'", flaw.what, flaw.offset,
               op_slice_text(op, pattern));
    op_help(op, "write the pattern in RE2's syntax; a backslash makes a punctuation mark stand for itself");
  }
  op_keep_shape(op);
}

// 'ngram_counts' says where the 1-grams, the 2-grams and so on start in the pool. Returns how many they are.
static int64_t count_ngrams(Op *op, const char *pool) {
  Ints starts = op_ints(op, "ngram_counts");
  int64_t size = column_length(op, pool), ngrams = 0;
  if (!column_require_filled(op, UNRUNNABLE, "ngram_counts") ||
      !op_require_between(op, UNRUNNABLE, "ngram_counts", 0, size))
    return 0;
  for (size_t n = 1; n <= starts.count; n++) {
    int64_t start = starts.at[n - 1], end = ints_at(starts, n, size);
    if (end < start || (end - start) % (int64_t)n) {
      op_fail_on(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, pool,
                 "has its %zu-grams from %" PRId64 " to %" PRId64
                 " in '%s', which is no whole number of them",
                 n, start, end, pool);
      op_help(op,
              "'ngram_counts' holds the positions in the pool at which each length starts, in rising order");
      return 0;
    }
    ngrams += (end - start) / (int64_t)n;
  }
  return ngrams;
}

static void require_pool(Op *op) {
  const char *pool = column_choose(op, "pool_strings", "pool_int64s", UNRUNNABLE, TOLERATED);
  int64_t ngrams = count_ngrams(op, pool), indexes = column_length(op, "ngram_indexes");
  int64_t weights = column_length(op, "weights");
  if (weights)
    column_require_length(op, weights < indexes && !op_string_is(op, "mode", "TF") ? UNRUNNABLE : TOLERATED,
                          "weights", indexes, "a member for each of 'ngram_indexes'");
  column_require_length(op, TOLERATED, "ngram_indexes", ngrams, "a member for each n-gram in the pool");
  column_require_searchable(op, pool, "n-gram", "pool_strings", "pool_int64s");
}

static void tf_idf_vectorizer(Op *op) {
  op_require_rank_between(op, REJECTED, 0, 1, 2);
  column_require_filled(op, REJECTED, "ngram_indexes");
  op_require_at_least(op, REJECTED, "ngram_indexes", 0);
  Ints indexes = op_ints(op, "ngram_indexes");
  int64_t last = 0;
  for (size_t i = 0; i < indexes.count; i++)
    last = indexes.at[i] > last ? indexes.at[i] : last;
  op_set_shape(op, 0,
               op_append(op, shape_slice(op_shape(op, 0), 0, -1), op_add(op, dim_of(last), dim_of(1))));

  op_require_at_least(op, UNRUNNABLE, "min_gram_length", 1);
  op_require_at_least(op, UNRUNNABLE, "max_gram_length", op_int(op, "min_gram_length"));
  op_require_at_least(op, UNRUNNABLE, "max_skip_count", 0);
  require_pool(op);
}

static const Operator operators[] = {
    {"RegexFullMatch", 20, regex_full_match},    {"StringConcat", 20, string_concat},
    {"StringNormalizer", 10, string_normalizer}, {"StringSplit", 20, string_split},
    {"TfIdfVectorizer", 9, tf_idf_vectorizer},
};

const Family strings_family = {"", operators, COUNT_OF(operators)};
