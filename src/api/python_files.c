#include "api/python_files.h"

#include "base/macros.h"

static bool is_separator(char byte) {
  return byte == '/' || byte == '\\';
}

// A slash in `prefix` stands for either separator.
static bool path_starts_with(Slice path, const char *prefix) {
  size_t at = 0;
  for (; prefix[at] && at < path.length; at++)
    if (prefix[at] == '/' ? !is_separator(path.data[at]) : prefix[at] != path.data[at])
      return false;
  return !prefix[at];
}

static bool starts_with_any(Slice path, const char *const *prefixes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (path_starts_with(path, prefixes[i]))
      return true;
  return false;
}

static Slice without_first_name(Slice path) {
  size_t at = 0;
  while (at < path.length && !is_separator(path.data[at++]))
    continue;
  return (Slice){path.data + at, path.length - at};
}

Slice python_file_in_package(Slice path) {
  static const char *const folders[] = {"site-packages/", "dist-packages/", "transformers_modules/"};
  Slice inside = {0};
  for (; path.length; path = without_first_name(path))
    if (starts_with_any(path, folders, COUNT_OF(folders)))
      inside = without_first_name(path);
  return inside;
}

static bool is_framework_package(Slice inside) {
  static const char *const packages[] = {
      "torch/",      "functorch/",          "onnxscript/",        "onnx/",
      "accelerate/", "transformers/utils/", "optimum/exporters/", "wrapt/"};
  return starts_with_any(inside, packages, COUNT_OF(packages));
}

// A user's folder may be called torch too, so outside a package that name alone is not enough.
static bool is_in_framework_folder(Slice path) {
  static const char *const folders[] = {"torch/nn/",
                                        "torch/fx/",
                                        "torch/jit/",
                                        "torch/onnx/",
                                        "torch/export/",
                                        "torch/ao/",
                                        "torch/autograd/",
                                        "torch/amp/",
                                        "torch/distributions/",
                                        "torch/utils/",
                                        "torch/_",
                                        "torch/tensor.py",
                                        "torch/functional.py",
                                        "torch/overrides.py",
                                        "__torch__/",
                                        "__torch__.",
                                        "lib/python3",
                                        "lib64/python3",
                                        "Lib/"};
  for (; path.length; path = without_first_name(path))
    if (starts_with_any(path, folders, COUNT_OF(folders)))
      return true;
  return false;
}

CodeOwner python_file_owner(Slice path) {
  if (slice_starts_with(path, "<"))
    return slice_starts_with(path, "<ipython-input-") ? OWNER_USER : OWNER_FRAMEWORK;
  Slice inside = python_file_in_package(path);
  if (inside.length)
    return is_framework_package(inside) ? OWNER_FRAMEWORK : OWNER_LIBRARY;
  return is_in_framework_folder(path) ? OWNER_FRAMEWORK : OWNER_USER;
}

bool python_file_is_plausible(Slice path) {
  size_t suffix = strlen(".py");
  return slice_starts_with(path, "<") ||
         (path.length > suffix && slice_is((Slice){path.data + path.length - suffix, suffix}, ".py"));
}
