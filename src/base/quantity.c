#include "base/quantity.h"

#include <inttypes.h>

void add_grouped(Text *out, int64_t number) {
  if (number < 1000) {
    text_format(out, "%" PRId64, number);
    return;
  }
  add_grouped(out, number / 1000);
  text_format(out, ",%03d", (int)(number % 1000));
}

void add_size(Text *out, int64_t bytes) {
  static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
  if (bytes < 1024) {
    text_format(out, "%" PRId64 " byte%s", bytes, PLURAL(bytes));
    return;
  }
  double size = (double)bytes / 1024;
  size_t unit = 0;
  for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++)
    size /= 1024;
  text_format(out, "%.1f %s", size, units[unit]);
}

void add_magnitude(Text *out, int64_t number) {
  static const char units[] = "kMGTPE";
  double size = (double)number / 1000;
  size_t unit = 0;
  for (; size >= 999.5; unit++)
    size /= 1000;
  if (number < 10000)
    add_grouped(out, number);
  else
    text_format(out, "%.3g%c", size, units[unit]);
}
