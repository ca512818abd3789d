// Operators that split, hash or generate text.
#include "ops/contrib/common.h"

// Only the strings tell how many tokens the longest has.
static void tokenizer(Op *op) {
  op_require_rank_between(op, UNRUNNABLE, 0, 1, 2);
  op_require_at_least(op, UNRUNNABLE, "mincharnum", 1);
  if (!op_has_attribute(op, "separators") && !op_has_attribute(op, "tokenexp")) {
    op_fail_on(op, UNRUNNABLE, RULE_INVALID_ATTRIBUTE_VALUE, "separators",
               "has neither 'separators' nor 'tokenexp'");
    op_help(op, "set one of them; separators=[\"\"] splits into characters");
  }
  // An empty input gains no axis.
  if (!dim_is(op_count(op, 0), 0))
    op_set_shape(op, 0, op_append(op, op_shape(op, 0), dim_fresh(op_algebra(op))));
}

static void murmur_hash(Op *op) {
  op_set_tensor(op, 0, op_int(op, "positive") == 1 ? ELEMENT_UINT32 : ELEMENT_INT32, op_shape(op, 0));
}

static void word_conv_embedding(Op *op) {
  enum { SEQUENCE, W };
  op_set_shape(op, 0, SHAPE(op_dim(op, SEQUENCE, 0), op_dim(op, W, 0)));
}

static void ngram_repeat_block(Op *op) {
  enum { IDS, SCORES };
  Dim batch = shape_dim(contrib_ranked(op, UNRUNNABLE, IDS, 2), 0);
  op_require_at_least(op, UNRUNNABLE, "ngram_size", 1);
  op_set_shape(
      op, 0,
      op_require_shape(op, UNRUNNABLE, SCORES, SHAPE(batch, dim_unknown()), "[batch_size, vocab_size]"));
}

static void bifurcation_detector(Op *op) {
  enum { CURRENT_TOKENS = 1 };
  if (op_rank(op, CURRENT_TOKENS) == 1)
    op_set_shape(op, 0, op_any_shape(op, 1));
  op_set_shape(op, 1, SHAPE(dim_of(1)));
}

enum { INPUT_IDS, MAX_LENGTH };

static void greedy_search(Op *op) {
  op_require_single(op, UNRUNNABLE, MAX_LENGTH);
  op_set_shape(op, 0,
               SHAPE(shape_dim(contrib_ranked(op, UNRUNNABLE, INPUT_IDS, 2), 0), op_integer(op, MAX_LENGTH)));
}

static void beam_search(Op *op) {
  enum { BEAMS = 3, RETURNED };
  // Whisper reads audio features.
  op_require_rank_between(op, UNRUNNABLE, INPUT_IDS, 2, 3);
  op_require_single(op, UNRUNNABLE, MAX_LENGTH);
  Dim batch = op_dim(op, INPUT_IDS, 0), beams = op_integer(op, BEAMS), returned = op_integer(op, RETURNED);
  Breach broken = op_require(op, UNRUNNABLE, op_at_most(op, returned, beams));
  if (broken) {
    op_fail(op, broken, RULE_INVALID_OPERAND, "cannot return %s sequences from %s beams",
            op_dim_text(op, returned), op_dim_text(op, beams));
    op_help(op, "num_return_sequences must be at most num_beams");
  }
  op_set_shape(op, 0, SHAPE(batch, returned, op_integer(op, MAX_LENGTH)));
  op_set_shape(op, 1, SHAPE(batch, returned));
  op_set_shape(op, 2, SHAPE(dim_unknown(), batch, beams, dim_unknown()));
}

static void ngram_hash_mapping(Op *op) {
  enum { IDS, MULTIPLIERS, VOCABULARY_SIZES, PAST_IDS };
  Shape ids = contrib_ranked(op, UNRUNNABLE, IDS, 2);
  op_require_at_least(op, UNRUNNABLE, "max_ngram_size", 2);
  Dim longest = op_size_attribute(op, UNRUNNABLE, "max_ngram_size"),
      history = op_subtract(op, longest, dim_of(1));
  Dim heads = op_multiply(op, history, op_size_attribute(op, UNRUNNABLE, "n_head_per_ngram"));
  // Later releases overlook a surplus.
  Dim multipliers = shape_dim(contrib_ranked(op, UNRUNNABLE, MULTIPLIERS, 1), 0);
  if (op_require(op, UNRUNNABLE, op_at_most(op, longest, multipliers)))
    contrib_require_vector(op, UNRUNNABLE, MULTIPLIERS, longest, "[max_ngram_size]");
  contrib_require_vector(op, UNRUNNABLE, VOCABULARY_SIZES, heads,
                         "[(max_ngram_size - 1) * n_head_per_ngram]");
  op_set_shape(op, 0, op_append(op, ids, heads));
  op_set_shape(op, 1,
               op_require_shape(op, UNRUNNABLE, PAST_IDS, SHAPE(shape_dim(ids, 0), history),
                                "[batch_size, max_ngram_size - 1]"));
}

static const Operator operators[] = {
    {"BeamSearch", 1, beam_search},
    {"BifurcationDetector", 1, bifurcation_detector},
    {"GreedySearch", 1, greedy_search},
    {"MurmurHash3", 1, murmur_hash},
    {"NGramHashMapping", 1, ngram_hash_mapping},
    {"NGramRepeatBlock", 1, ngram_repeat_block},
    {"Sampling", 1, greedy_search},
    {"Tokenizer", 1, tokenizer},
    {"WhisperBeamSearch", 1, beam_search},
    {"WordConvEmbedding", 1, word_conv_embedding},
};

const Family contrib_text_family = {MICROSOFT_DOMAIN, operators, COUNT_OF(operators)};
