#include "cli/budgets.h"

#include "base/checked.h"
#include "base/utf8.h"
#include "cli/sizes.h"

// 2G and 50MB count in thousands, and 1KiB in 1,024s. False if it is none, or too large.
static bool read_amount(const char **text, bool is_in_bytes, int64_t *amount) {
  static const char prefixes[] = "kmgtp";
  int64_t whole, fraction = 0, divisor = 1, unit = 1;
  if (!read_number(text, &whole))
    return false;
  if (**text == '.') {
    const char *digits = ++*text;
    if (!read_number(text, &fraction) || *text - digits > 3)
      return false;
    for (; digits < *text; digits++)
      divisor *= 10;
  }
  *text += strspn(*text, " ");
  const char *prefix = **text ? strchr(prefixes, ascii_lower(**text)) : NULL;
  bool is_binary = prefix && (*text)[1] == 'i';
  for (const char *step = prefixes; prefix && step <= prefix; step++)
    unit *= is_binary ? 1024 : 1000;
  *text += (prefix != NULL) + is_binary;
  // In a count, B could as well be billions.
  *text += is_in_bytes && **text == 'B';
  return checked_multiply(whole, unit, amount) && checked_add(*amount, fraction * unit / divisor, amount);
}

bool parse_budgets(Program *program, Settings *settings, const char *value) {
  for (const char *rest = value;; rest++) {
    rest += strspn(rest, " ");
    Slice name = {rest, strcspn(rest, "=")};
    Setting setting = {.option = OPTION_BUDGET};
    bool is_count = slice_is(name, "macs") || slice_is(name, "parameters") || slice_is(name, "nodes");
    rest += name.length;
    if (*rest++ != '=' || !read_amount(&rest, !is_count, &setting.number) || (*rest && *rest != ','))
      return refuse_value(program, OPTION_BUDGET,
                          "a name and an amount, as in macs=2G, weights=50MB or memory=1.5GiB", value);
    if (!settings_push(program, settings, setting, name))
      return false;
    if (!*rest)
      return true;
  }
}
