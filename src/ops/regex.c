#include "ops/regex.h"

#include "base/utf8.h"

enum { END = -1, OTHER_CHARACTER = -2, CHARACTER_SET = -3, LARGEST_REPEAT = 1000 };

typedef struct {
  Slice pattern;
  size_t at, token;
  size_t open_groups;
  bool has_operand, follows_repeat;
  RegexFlaw flaw;
} Scanner;

static int peek(const Scanner *scanner) {
  return scanner->at < scanner->pattern.length ? (unsigned char)scanner->pattern.data[scanner->at] : END;
}

static int take(Scanner *scanner) {
  int byte = peek(scanner);
  scanner->at += byte != END;
  return byte;
}

static bool accept(Scanner *scanner, const char *text) {
  Slice rest = {scanner->pattern.data + scanner->at, scanner->pattern.length - scanner->at};
  bool is_next = slice_starts_with(rest, text);
  scanner->at += is_next ? strlen(text) : 0;
  return is_next;
}

static void skip_past(Scanner *scanner, const char *text) {
  while (!accept(scanner, text) && take(scanner) != END) {
  }
}

static bool is_one_of(int byte, const char *set) {
  return byte > 0 && strchr(set, byte);
}

static void note(Scanner *scanner, const char *what, bool is_other_dialect) {
  if (!scanner->flaw.what)
    scanner->flaw = (RegexFlaw){what, scanner->token, is_other_dialect};
}

static void skip_digits(Scanner *scanner, const char *digits, int most) {
  for (int i = 0; i < most && is_one_of(peek(scanner), digits); i++)
    take(scanner);
}

// After the backslash.
static void scan_escape(Scanner *scanner) {
  int byte = take(scanner);
  if (byte == END)
    note(scanner, "a backslash with nothing after it", false);
  else if (is_one_of(byte, "89") || (is_one_of(byte, "1234567") && !is_one_of(peek(scanner), "01234567")))
    note(scanner, "a backreference", true);
  else if (is_one_of(byte, "uUENZGKRhHegkc"))
    note(scanner, "an escape that RE2 lacks", true);
  else if (is_one_of(byte, "pPx") && accept(scanner, "{"))
    skip_past(scanner, "}");
  else if (is_one_of(byte, "pP"))
    take(scanner);
  else if (byte == 'x')
    skip_digits(scanner, "0123456789abcdefABCDEF", 2);
  else if (is_one_of(byte, "01234567"))
    skip_digits(scanner, "01234567", 2);
}

// Returns the member if it is a plain ASCII character.
static int scan_class_member(Scanner *scanner) {
  int byte = take(scanner);
  if (byte == '\\') {
    bool is_set = is_one_of(peek(scanner), "dDsSwWpP");
    scan_escape(scanner);
    return is_set ? CHARACTER_SET : OTHER_CHARACTER;
  }
  if (byte < 0x80)
    return byte;
  while (peek(scanner) != END && utf8_is_continuation((char)peek(scanner)))
    take(scanner);
  return OTHER_CHARACTER;
}

static bool accept_named_class(Scanner *scanner) {
  size_t start = scanner->at;
  if (accept(scanner, "[:")) {
    while (is_one_of(peek(scanner), "^abcdefghijklmnopqrstuvwxyz"))
      take(scanner);
    if (accept(scanner, ":]"))
      return true;
  }
  scanner->at = start;
  return false;
}

// After the bracket. The first member may be a closing bracket.
static void scan_class(Scanner *scanner) {
  accept(scanner, "^");
  do {
    if (accept_named_class(scanner))
      continue;
    int low = scan_class_member(scanner);
    if (low == END) {
      note(scanner, "a '[' that is never closed", false);
      return;
    }
    if (low != CHARACTER_SET && accept(scanner, "-") && peek(scanner) != ']') {
      int high = scan_class_member(scanner);
      if (high >= 0 && high < low)
        note(scanner, "a range that runs backwards", false);
    }
  } while (!accept(scanner, "]"));
}

// After the parenthesis. Returns whether an operand is at hand afterwards.
static bool scan_group_start(Scanner *scanner) {
  if (accept(scanner, "?=") || accept(scanner, "?!") || accept(scanner, "?<=") || accept(scanner, "?<!")) {
    note(scanner, "a lookahead or lookbehind", true);
  } else if (accept(scanner, "?P<") || accept(scanner, "?<")) {
    skip_past(scanner, ">");
  } else if (accept(scanner, "?")) {
    while (is_one_of(peek(scanner), "imsU-"))
      take(scanner);
    if (accept(scanner, ")"))
      return scanner->has_operand;
    if (!accept(scanner, ":"))
      note(scanner, "a kind of group that RE2 lacks", true);
  }
  scanner->open_groups++;
  return false;
}

// Negative if there is none. RE2 reads no number that is very long or starts with a spare 0.
static int scan_count(Scanner *scanner) {
  enum { MOST_DIGITS = 8 };
  if (accept(scanner, "0"))
    return 0;
  int count = 0, digits = 0;
  for (; digits < MOST_DIGITS && is_one_of(peek(scanner), "0123456789"); digits++)
    count = count * 10 + (take(scanner) - '0');
  return digits ? count : -1;
}

// After the brace, which is an ordinary character unless bounds follow.
static bool accept_bounds(Scanner *scanner) {
  size_t start = scanner->at;
  int least = scan_count(scanner), most = accept(scanner, ",") ? scan_count(scanner) : least;
  if (least < 0 || !accept(scanner, "}")) {
    scanner->at = start;
    return false;
  }
  if (most >= 0 && most < least)
    note(scanner, "bounds that run backwards", false);
  else if (least > LARGEST_REPEAT || most > LARGEST_REPEAT)
    note(scanner, "a repetition of more than 1000", true);
  return true;
}

static void scan_repeat(Scanner *scanner, int byte) {
  if (!scanner->has_operand)
    note(scanner, "a repetition of nothing", false);
  else if (scanner->follows_repeat)
    note(scanner, byte == '+' ? "a possessive repetition" : "a repetition of a repetition", byte == '+');
  accept(scanner, "?");
}

// Returns whether an operand is at hand afterwards.
static bool scan_other(Scanner *scanner, int byte) {
  if (byte == '(')
    return scan_group_start(scanner);
  if (byte == ')' && !scanner->open_groups)
    note(scanner, "a ')' that closes nothing", false);
  else if (byte == ')')
    scanner->open_groups--;
  else if (byte == '[')
    scan_class(scanner);
  else if (byte == '\\' && accept(scanner, "Q"))
    skip_past(scanner, "\\E");
  else if (byte == '\\')
    scan_escape(scanner);
  return byte != '|';
}

RegexFlaw regex_find_flaw(Slice pattern) {
  Scanner scanner = {.pattern = pattern};
  while (!scanner.flaw.what && peek(&scanner) != END) {
    scanner.token = scanner.at;
    int byte = take(&scanner);
    bool is_repeat = is_one_of(byte, "*+?") || (byte == '{' && accept_bounds(&scanner));
    if (is_repeat)
      scan_repeat(&scanner, byte);
    else
      scanner.has_operand = scan_other(&scanner, byte);
    scanner.follows_repeat = is_repeat;
  }
  scanner.token = pattern.length;
  if (scanner.open_groups)
    note(&scanner, "a missing ')'", false);
  return scanner.flaw;
}
