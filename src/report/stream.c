#include "report/stream.h"

#include <errno.h>

#include "base/utf8.h"
#include "port/files.h"
#include "report/escape.h"

enum { BUFFER_BYTES = 1 << 16, CELL_GAP = 2, WIDEST_CELL = 56, LINE_WIDTH = 80, NARROWEST_PROSE = 24 };

void stream_style(Stream *stream, Style style) {
  static const char *const codes[] = {
      [STYLE_PLAIN] = "\033[0m",      [STYLE_BOLD] = "\033[1m",     [STYLE_FAINT] = "\033[2m",
      [STYLE_FRAME] = "\033[1;34m",   [STYLE_GOOD] = "\033[1;32m",  [STYLE_NOTE] = "\033[1;36m",
      [STYLE_WARNING] = "\033[1;33m", [STYLE_ERROR] = "\033[1;31m",
  };
  if (stream->has_colour)
    text_add(&stream->text, codes[style]);
}

void stream_show(Stream *stream, Style style, Slice bytes) {
  if (style != STYLE_PLAIN)
    stream_style(stream, style);
  escape_text(&stream->text, bytes);
  if (style != STYLE_PLAIN)
    stream_style(stream, STYLE_PLAIN);
}

size_t cell_width(size_t width, Slice bytes) {
  size_t needed = utf8_count_characters(bytes) + CELL_GAP;
  return needed > width && needed <= WIDEST_CELL ? needed : width;
}

void stream_show_cell(Stream *stream, Style style, Slice bytes, size_t width) {
  size_t used = utf8_count_characters(bytes);
  stream_show(stream, style, bytes);
  text_format(&stream->text, "%*s", (int)(used + CELL_GAP > width ? CELL_GAP : width - used), "");
}

static void add_words(Stream *stream, Slice prose, size_t column, size_t indent, size_t width) {
  for (size_t start = 0, end = 0; start < prose.length; start = ++end) {
    while (end < prose.length && prose.data[end] != ' ' && prose.data[end] != '\n')
      end++;
    Slice word = {prose.data + start, end - start};
    if (start && (prose.data[start - 1] == '\n' || column + 1 + utf8_count_characters(word) > width)) {
      text_format(&stream->text, "\n%*s", (int)indent, "");
      column = indent;
    } else if (start) {
      text_add(&stream->text, " ");
      column++;
    }
    escape_text(&stream->text, word);
    column += utf8_count_characters(word);
  }
}

void stream_wrap(Stream *stream, Slice prose, size_t indent) {
  add_words(stream, prose, indent, indent, LINE_WIDTH);
  text_add(&stream->text, "\n");
}

void stream_fit(Stream *stream, Style style, Slice prose, size_t column, size_t indent) {
  if (stream->width < indent + NARROWEST_PROSE) {
    stream_show(stream, style, prose);
    return;
  }
  stream_style(stream, style);
  add_words(stream, prose, column, indent, stream->width);
  stream_style(stream, STYLE_PLAIN);
}

void stream_flush(Stream *stream) {
  Slice all = text_slice(&stream->text);
  size_t length = all.length;
  while (length && all.data[length - 1] != '\n')
    length--;
  if (!length)
    return;
  if (!stream->error && stream->text.heap->exhausted)
    stream->error = ENOMEM;
  if (!stream->error && stream->sink)
    text_add_slice(stream->sink, (Slice){all.data, length});
  else if (!stream->error)
    stream->error = file_write(stream->descriptor, all.data, length);
  memmove(stream->text.bytes.at, all.data + length, all.length - length + 1);
  stream->text.bytes.count -= length;
  stream->written += length;
}

void stream_flush_if_full(Stream *stream) {
  if (stream->text.bytes.count >= BUFFER_BYTES)
    stream_flush(stream);
}
