// There are three forms. torch.export writes Python's, with the outermost frame first:
//
//   File "/work/net.py", line 42, in forward
//     return a + skip
//
// TorchScript's tracer starts with the innermost, and quotes no code:
//
//   /work/net.py(42): forward
//
// Its compiler gives one frame, with the lines around it:
//
//   File "/work/net.py", line 42
//         a = self.up(x)
//         return a + skip
//                ~~~~~~~~ <--- HERE
#include "api/stack_trace.h"

#include <ctype.h>

#include "api/python_files.h"
#include "base/limits.h"
#include "base/macros.h"

static Slice after(Slice text, size_t count) {
  return (Slice){text.data + count, text.length - count};
}

static bool is_blank(char byte) {
  return byte == ' ' || byte == '\t' || byte == '\r';
}

static Slice trimmed(Slice text) {
  while (text.length && is_blank(text.data[0]))
    text = after(text, 1);
  while (text.length && is_blank(text.data[text.length - 1]))
    text.length--;
  return text;
}

// The text before the first `end`, which goes too; all of it if there is none.
static Slice take_until(Slice *rest, char end) {
  const char *found = rest->length ? memchr(rest->data, end, rest->length) : NULL;
  Slice taken = {rest->data, found ? (size_t)(found - rest->data) : rest->length};
  *rest = after(*rest, taken.length + (found != NULL));
  return taken;
}

static Slice take_line(Slice *rest) {
  return trimmed(take_until(rest, '\n'));
}

static bool take_prefix(Slice *rest, const char *prefix) {
  if (!slice_starts_with(*rest, prefix))
    return false;
  *rest = after(*rest, strlen(prefix));
  return true;
}

// 0 if there is none, or it is too large.
static int32_t take_number(Slice *rest) {
  int64_t number = 0;
  for (; rest->length && isdigit((unsigned char)rest->data[0]); *rest = after(*rest, 1)) {
    number = number * 10 + (rest->data[0] - '0');
    if (number > INT32_MAX)
      return 0;
  }
  return (int32_t)number;
}

static bool is_whole(TraceFrame frame) {
  return frame.line && frame.file.length && frame.file.length <= LIMIT_SOURCE_PATH;
}

// `function` is empty in the compiler's form.
static bool parse_quoted_frame(Slice line, TraceFrame *frame, Slice *function) {
  if (!take_prefix(&line, "File \""))
    return false;
  *frame = (TraceFrame){.file = take_until(&line, '"')};
  frame->line = take_prefix(&line, ", line ") ? take_number(&line) : 0;
  bool is_ended = !line.length || take_prefix(&line, ", in ");
  *function = line;
  return is_ended && is_whole(*frame);
}

static bool parse_tracer_frame(Slice line, TraceFrame *frame, Slice *function) {
  size_t end = line.length;
  while (end && line.data[end - 1] != '(')
    end--;
  if (!end)
    return false;
  *function = after(line, end);
  *frame = (TraceFrame){.file = {line.data, end - 1}, .line = take_number(function)};
  // A doc string may be prose, such as "Equation (3): softmax".
  return is_whole(*frame) && take_prefix(function, "): ") && !memchr(function->data, ' ', function->length) &&
         python_file_is_plausible(frame->file);
}

static bool is_underline(Slice line) {
  size_t tildes = 0;
  while (tildes < line.length && line.data[tildes] == '~')
    tildes++;
  return tildes && (tildes == line.length || slice_is(after(line, tildes), " <--- HERE"));
}

static Slice underlined_code(Slice rest) {
  for (Slice line = take_line(&rest); rest.length;) {
    Slice next = take_line(&rest);
    if (is_underline(next))
      return line;
    line = next;
  }
  return (Slice){0};
}

static bool starts_with_code(Slice rest) {
  return slice_starts_with(rest, "    ") && !slice_starts_with(take_line(&rest), "File \"");
}

static ModelFrames read_quoted_frames(Slice rest) {
  ModelFrames frames = {0};
  while (rest.length) {
    TraceFrame frame;
    Slice function;
    if (!parse_quoted_frame(take_line(&rest), &frame, &function))
      continue;
    if (!function.length) {
      frame.code = underlined_code(rest);
      rest.length = 0;
    } else if (starts_with_code(rest)) {
      frame.code = take_line(&rest);
    }
    CodeOwner owner = python_file_owner(frame.file);
    if (owner == OWNER_USER)
      frames = (ModelFrames){.own = frame};
    else if (owner == OWNER_LIBRARY)
      frames.library = frame;
  }
  return frames;
}

// What lies further out is the script that exports the model.
static bool starts_tracing(Slice function) {
  static const char *const entries[] = {"_get_trace_graph", "get_trace_graph", "trace_module", "trace"};
  for (size_t i = 0; i < COUNT_OF(entries); i++)
    if (slice_is(function, entries[i]))
      return true;
  return false;
}

static ModelFrames read_tracer_frames(Slice rest) {
  ModelFrames frames = {0};
  while (rest.length && !frames.own.line) {
    TraceFrame frame;
    Slice function;
    if (!parse_tracer_frame(take_line(&rest), &frame, &function))
      continue;
    CodeOwner owner = python_file_owner(frame.file);
    if (owner == OWNER_FRAMEWORK && starts_tracing(function))
      break;
    if (owner == OWNER_USER)
      frames.own = frame;
    else if (owner == OWNER_LIBRARY && !frames.library.line)
      frames.library = frame;
  }
  return frames;
}

ModelFrames stack_trace_read(Slice trace) {
  if (!trace.length)
    return (ModelFrames){0};
  TraceFrame frame;
  Slice rest = trace, function;
  return parse_tracer_frame(take_line(&rest), &frame, &function) ? read_tracer_frames(trace)
                                                                 : read_quoted_frames(trace);
}
