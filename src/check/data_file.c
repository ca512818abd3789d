// Finds the files of external data, and never opens one that lies outside the model's folder.
#include "check/tensor.h"

#include <errno.h>

#include "port/files.h"
#include "wire/source.h"

// Git LFS keeps its pointers below this size.
enum { MOST_POINTER_BYTES = 1024 };

typedef struct ModelFolders {
  const char *given; // as in the model's path, with its final slash; empty for the working folder
  // Without links, and NULL where that fails: the same folder, and the one that the model file really is in.
  const char *real, *home;
  bool is_shared_blob; // the model file is one
  bool is_resolved;
} ModelFolders;

// What there is to say about a location.
typedef struct {
  const ExternalFile *file; // NULL if it cannot be used
  RuleId rule;
  const char *flaw; // follows the location in the message; NULL if there is none
  const char *help;
  bool may_be_found; // by a reader that follows the location, or on another system
} DataFile;

static DataFile flawed(RuleId rule, const char *flaw, const char *help) {
  return (DataFile){.rule = rule, .flaw = flaw, .help = help};
}

static DataFile outside(const char *flaw) {
  return flawed(
      RULE_EXTERNAL_FILE_OUTSIDE_FOLDER, flaw,
      "it was not opened; put the file in the model's folder or below, and name it relative to that");
}

// huggingface_hub keeps a file that repositories share as blobs/91/91bf..., named by its hash.
static bool is_shared_blob(const char *real_path) {
  static const char store[] = "/blobs/", digits[] = "0123456789abcdef";
  enum { STORE = sizeof store - 1, PREFIX = 2, HASH = 64, ENDING = STORE + PREFIX + 1 + HASH };
  size_t length = real_path ? strlen(real_path) : 0;
  if (length < ENDING)
    return false;
  const char *ending = real_path + length - ENDING, *prefix = ending + STORE, *hash = prefix + PREFIX + 1;
  return !memcmp(ending, store, STORE) && prefix[PREFIX] == '/' && !memcmp(prefix, hash, PREFIX) &&
         strspn(hash, digits) == HASH;
}

static bool is_absolute(const Name *location) {
  const char *bytes = location->bytes;
  bool has_drive = location->length > 2 && bytes[1] == ':' && (bytes[2] == '\\' || bytes[2] == '/');
  return bytes[0] == '/' || bytes[0] == '\\' || has_drive;
}

// Whether the ".." components ever lead above where the path starts.
static bool climbs_out(const char *path) {
  for (size_t depth = 0; *path; path += *path == '/') {
    Slice component = {path, strcspn(path, "/")};
    path += component.length;
    if (!slice_is(component, ".."))
      depth += component.length && !slice_is(component, ".");
    else if (!depth--)
      return true;
  }
  return false;
}

// The folder part of a path, with its final slash.
static Slice folder_of(const char *path) {
  return (Slice){path, path_folder_length(path)};
}

// The path without links, in the model's arena; or NULL, with the cause in errno.
static const char *resolve(Checker *checker, const char *path) {
  char real[PATH_BYTES];
  if (path_resolve(*path ? path : ".", real))
    return arena_string(checker->model->arena, slice_of(real));
  checker->heap->exhausted |= errno == ENOMEM;
  return NULL;
}

static ModelFolders *model_folders(Checker *checker) {
  if (checker->folders)
    return checker->folders;
  ModelFolders *folders = ARENA_NEW(&checker->arena, ModelFolders, 1);
  const char *given = arena_string(&checker->arena, folder_of(source_home(checker->model->source)));
  if (!folders || !given)
    return NULL;
  folders->given = given;
  checker->folders = folders;
  return folders;
}

static bool is_within(const char *path, const char *folder) {
  if (!folder)
    return false;
  size_t length = strlen(folder);
  length -= folder[length - 1] == '/';
  return !strncmp(path, folder, length) && (path[length] == '/' || !path[length]);
}

static const ModelFolders *resolved_folders(Checker *checker) {
  ModelFolders *folders = model_folders(checker);
  if (folders && !folders->is_resolved) {
    const char *path = checker->model->source->path, *model = path ? resolve(checker, path) : NULL;
    folders->home = model ? arena_string(&checker->arena, folder_of(model)) : NULL;
    folders->is_shared_blob = is_shared_blob(model);
    folders->real = resolve(checker, folders->given);
    folders->is_resolved = true;
  }
  return folders;
}

// Download caches link a model and its data into one folder of blobs, so that folder is trusted too.
static bool is_trusted(Checker *checker, const char *real_path) {
  const ModelFolders *folders = resolved_folders(checker);
  return is_within(real_path, folders->real) || is_within(real_path, folders->home);
}

// Whether a path that climbs out may lead back in. This goes by names, so that nothing outside is touched.
static bool may_return(Checker *checker, const char *path) {
  const ModelFolders *folders = source_home(checker->model->source) ? resolved_folders(checker) : NULL;
  if (!folders || !folders->real || !folders->home || !is_within(folders->home, folders->real))
    return true;
  const char *own_name = strrchr(folders->real, '/');
  return !own_name || strstr(path, own_name);
}

// Not every file is shared, so the model may be in the store while its data is in a repository's blobs.
static bool is_parted_by_shared_blobs(const Checker *checker, const char *real_path) {
  static const char own_blobs[] = "/blobs/";
  Slice folder = folder_of(real_path);
  size_t length = sizeof own_blobs - 1;
  return is_shared_blob(real_path) || (checker->folders->is_shared_blob && folder.length >= length &&
                                       !memcmp(real_path + folder.length - length, own_blobs, length));
}

static DataFile stray_link(const Checker *checker, const char *real_path) {
  DataFile data = outside("is a link that leaves the model's folder");
  if (is_parted_by_shared_blobs(checker, real_path))
    data.help =
        "it was not opened; from 1.32, the cache of huggingface_hub spreads shared blobs over several "
        "folders: download the model into an empty cache with HF_HUB_DISABLE_SHARED_BLOBS=1, or "
        "into a folder of its own with --local-dir";
  return data;
}

static DataFile unreachable(Checker *checker, const Name *location, int error, bool is_link) {
  if (error == ENOENT || error == ENOTDIR)
    return flawed(RULE_EXTERNAL_FILE_MISSING, is_link ? "is a link to nothing" : "does not exist",
                  strchr(location->bytes, '\\')
                      ? "write the location with '/', not '\\'"
                      : "keep the data file beside the model, under the name that it was saved with");
  return flawed(RULE_EXTERNAL_FILE_MISSING,
                arena_format(&checker->arena, "cannot be reached: %s", error_text(error).text),
                "make it a file that you can read, beside the model");
}

static bool is_lfs_pointer(const char *path, int64_t size) {
  static const char opening[] = "version https://git-lfs.";
  char bytes[sizeof opening - 1];
  if (size < (int64_t)sizeof bytes || size >= MOST_POINTER_BYTES)
    return false;
  int descriptor = file_open(path, OPEN_READ_AT_ONCE);
  bool is_pointer = descriptor >= 0 && file_read(descriptor, bytes, sizeof bytes) == sizeof bytes &&
                    !memcmp(bytes, opening, sizeof bytes);
  file_close(descriptor);
  return is_pointer;
}

static const char *not_a_file(FileKind kind) {
  return kind == FILE_FOLDER   ? "is a folder, not a file"
         : kind == FILE_PIPE   ? "is a pipe, not a file"
         : kind == FILE_SOCKET ? "is a socket, not a file"
                               : "is a device, not a file";
}

// A file that is safe to read, though onnx may not think so.
static DataFile usable(Checker *checker, ExternalFile found, const char *link) {
  DataFile data = {0};
  if (link)
    data = flawed(
        RULE_EXTERNAL_FILE_LINKED, link,
        "onnx.load and onnx.checker will refuse it, though runtimes do not; copy the file if you need them");
  else if (strstr(found.location->bytes, ".."))
    data =
        flawed(RULE_EXTERNAL_LOCATION_DOTS, "has '..' in its location",
               "rename it: readers that guard against leaving the folder, as onnx.load does, may refuse it");
  (void)VECTOR_PUSH(checker->model->arena, checker->model->data_files, found);
  data.file = arena_copy(checker->model->arena, &found, 1, sizeof found);
  return data;
}

static DataFile inspect(Checker *checker, const Name *location, const char *path, const char *link) {
  FileInfo file = file_info_unfollowed(path);
  if (file.error)
    return unreachable(checker, location, file.error, false);
  if (file.kind == FILE_LINK) {
    link = "is a symbolic link";
    path = resolve(checker, path);
    if (path && !is_trusted(checker, path))
      return stray_link(checker, path);
    file = path ? file_info_unfollowed(path) : (FileInfo){.error = errno};
    if (!file.kind)
      return unreachable(checker, location, file.error, true);
  }
  if (file.kind != FILE_REGULAR)
    return flawed(RULE_EXTERNAL_FILE_NOT_REGULAR, not_a_file(file.kind), "put the data in an ordinary file");
  if (is_lfs_pointer(path, file.size))
    return flawed(
        RULE_EXTERNAL_FILE_LFS_POINTER, "is a Git LFS pointer, not the data",
        "run `git lfs install && git lfs pull`; in GitHub Actions, give actions/checkout `lfs: true`");
  return usable(checker, (ExternalFile){location, path, file.size},
                link || !file.has_hard_links ? link : "has several hard links");
}

// Any of the folders on the way may be a link, so they are resolved before the file is touched.
static DataFile inspect_below(Checker *checker, const Name *location, const char *path) {
  Slice folder = folder_of(path);
  const char *given = arena_string(&checker->arena, folder), *real = given ? resolve(checker, given) : NULL;
  if (!real)
    return unreachable(checker, location, errno, false);
  if (!is_trusted(checker, real))
    return outside("is behind a link that leaves the model's folder");
  path = arena_format(checker->model->arena, "%s/%s", real, path + folder.length);
  const char *link = is_within(real, checker->folders->real) ? NULL : "is behind a symbolic link";
  return path ? inspect(checker, location, path, link) : (DataFile){0};
}

static DataFile look_at(Checker *checker, const Name *location) {
  if (strlen(location->bytes) != location->length)
    return flawed(RULE_INVALID_EXTERNAL_DATA, "has a NUL byte in its location", "correct the location");
  if (is_absolute(location))
    return outside("is an absolute path");
  if (climbs_out(location->bytes)) {
    DataFile data = outside("is outside the model's folder");
    data.may_be_found = may_return(checker, location->bytes);
    return data;
  }
  if (!source_home(checker->model->source))
    return flawed(RULE_EXTERNAL_FILES_UNCHECKED,
                  "and any others went unchecked, since the model has no folder",
                  "check the model by its path, or give --data-folder");
  const ModelFolders *folders = model_folders(checker);
  const char *path =
      folders ? arena_format(checker->model->arena, "%s%s", folders->given, location->bytes) : NULL;
  if (!path)
    return (DataFile){0};
  return strchr(location->bytes, '/') ? inspect_below(checker, location, path)
                                      : inspect(checker, location, path, NULL);
}

const ExternalFile *data_file_at(Checker *checker, const Name *location, const Tensor *tensor,
                                 const TensorSite *site) {
  void **slot = pair_slot(&checker->data_files, location, NULL);
  if (slot && !*slot) {
    DataFile found = look_at(checker, location);
    found.may_be_found |= found.rule == RULE_EXTERNAL_FILE_MISSING && strchr(location->bytes, '\\');
    if (!found.file)
      (void)VECTOR_PUSH(checker->model->arena, checker->model->lost_files, location);
    *slot = arena_copy(&checker->arena, &found, 1, sizeof found);
  }
  const DataFile *data = slot ? *slot : NULL;
  if (!data)
    return NULL;
  Recurring fault = {data->rule, "tensors",
                     .name = data->rule == RULE_EXTERNAL_FILES_UNCHECKED ? NULL : location};
  if (data->flaw &&
      report_once(checker, fault, site->place, "external data file '%s' %s", location->text, data->flaw))
    findings_help(checker->findings, "%s", data->help);
  if (data->flaw && !data->file && !data->may_be_found)
    stop_readers(checker, tensor, site);
  return data->file;
}
