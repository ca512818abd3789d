// A Markdown report that fits in a comment. It collects pieces, and keeps the most important ones that fit.
// Its memory is bounded however many files there are.
#pragma once

#include "report/report.h"

// The most important first.
typedef enum { TIER_FAILURE, TIER_ERROR, TIER_WARNING, TIER_TABLE, TIER_NOTE, TIER_COUNT } Tier;

typedef struct PagePiece {
  struct PagePiece *next; // in its section and tier
  struct PageSection *section;
  Slice text, picture;
  bool is_kept, is_picture_folded;
} PagePiece;

typedef struct PageSection {
  Slice heading;
  PagePiece *first[TIER_COUNT], *last[TIER_COUNT];
  bool is_kept, is_written;
} PageSection;

typedef struct {
  VECTOR(PagePiece *) pieces;
  size_t bytes, pictures;
  size_t left_out; // pieces; none follows one that is left out, so a table is only ever cut short
} PageTier;

typedef struct Page {
  Arena *arena;
  Text *draft; // of the next piece
  const Outcome *outcome;
  PageSection *section; // of that outcome; NULL until it has a piece
  PageTier tiers[TIER_COUNT];
  size_t pictures_left_out;
  size_t described, compared; // files that got a description, or differences, in place of a check
} Page;

// The pieces that follow go under this file's heading. The outcome must last until the last of them.
void page_begin_section(Page *page, const Outcome *outcome);
// Takes the draft, which is whole lines. It starts with an empty one unless it continues a table or a list.
// The piece gets the picture of `pictured`, which may be NULL.
void page_add(Page *page, Tier tier, const onnxcheck_diagnostic *pictured);
// Adds what fits after the lines that `out` already has, and says what did not.
void page_write(Page *page, Text *out);
