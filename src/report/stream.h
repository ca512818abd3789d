// Buffered output that remembers failure. Writers add to `text`; the owner looks at `error` at the end.
#pragma once

#include "base/text.h"

typedef struct {
  Text text; // not yet written
  int descriptor;
  Text *sink; // takes it in place of the descriptor; or NULL
  int error;  // the errno of the first failed write, or 0
  size_t written;
  bool has_colour;
  size_t width; // of the terminal, or 0
} Stream;

typedef enum {
  STYLE_PLAIN,
  STYLE_BOLD,
  STYLE_FAINT,
  STYLE_FRAME,
  STYLE_GOOD,
  STYLE_NOTE,
  STYLE_WARNING,
  STYLE_ERROR
} Style;

// Applies to what follows, if the stream has colour. End with STYLE_PLAIN.
void stream_style(Stream *stream, Style style);
// Adds any bytes as plain text.
void stream_show(Stream *stream, Style style, Slice bytes);
// The same, followed by spaces up to `width` columns and at least two.
void stream_show_cell(Stream *stream, Style style, Slice bytes, size_t width);
// The larger of `width` and what a cell needs for `bytes`, unless that would make a table too wide.
size_t cell_width(size_t width, Slice bytes);
// Adds prose to a line that has reached the column `indent`, breaks it between words and ends the line.
void stream_wrap(Stream *stream, Slice prose, size_t indent);

// Adds prose to a line that has reached `column`. It is broken only at a terminal, so that a log can be
// searched for it.
void stream_fit(Stream *stream, Style style, Slice prose, size_t column, size_t indent);

// Writes the complete lines, so that a progress line can follow them.
void stream_flush(Stream *stream);
// Flushes if much is waiting. Call it in any loop whose length a model decides.
void stream_flush_if_full(Stream *stream);
