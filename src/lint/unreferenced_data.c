#include "lint/unreferenced_data.h"

#include <inttypes.h>

// Writers pad up to a page, or to the 64 KiB at which Windows maps files.
enum { LARGEST_ALIGNMENT = 64 << 10 };
// Less than a quarter of the file, or than this, is not worth a word.
enum { SMALLEST_SHARE = 4, SMALLEST_WASTE = 1 << 10 };

static bool is_padding(int64_t start, int64_t end) {
  return start > 0 && end - start < LARGEST_ALIGNMENT && end - start < (end & -end);
}

void check_unreferenced_data(Findings *findings, const StoredTensor *tensors, size_t count) {
  const ExternalFile *file = tensors->tensor->external->file;
  int64_t covered = 0, unreferenced = 0;
  for (size_t i = 0; i <= count; i++) {
    const ExternalData *data = i < count ? tensors[i].tensor->external : NULL;
    int64_t start = data ? data->offset : file->size, end = data ? start + data->length : start;
    if (start > covered && !(data && is_padding(covered, start)))
      unreferenced += start - covered;
    covered = end > covered ? end : covered;
  }
  if (unreferenced < SMALLEST_WASTE || unreferenced < file->size / SMALLEST_SHARE)
    return;
  findings_add(findings, RULE_UNREFERENCED_DATA, tensors->place,
               "no tensor refers to %" PRId64 " of the %" PRId64 " bytes of '%s'", unreferenced, file->size,
               file->location->text);
  findings_key(findings, "%s", file->location->text);
  findings_help(findings, "unless other models share the file, delete it and save the model again");
}
