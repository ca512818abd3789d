#include "api/save.h"

#include <errno.h>

// Small enough to stay in the processor's cache between the read and the write.
enum { CHUNK_BYTES = 256 << 10 };

static onnxcheck_status fail(const Saving *saving, const char *format, ...) PRINTF_LIKE(2);

static onnxcheck_status fail(const Saving *saving, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vformat(&saving->checker->cause, format, arguments);
  va_end(arguments);
  return ONNXCHECK_UNWRITABLE;
}

static onnxcheck_status fail_to_write(const Saving *saving, const char *path, int error) {
  return fail(saving, "cannot write '%s': %s", path, error_text(error).text);
}

onnxcheck_status fail_to_read(onnxcheck_checker *checker, const Source *original) {
  source_add_error(&checker->cause, original);
  return ONNXCHECK_UNREADABLE;
}

// Never NULL.
static const char *beside(const Saving *saving, const char *model, const char *name) {
  const char *path = arena_format(saving->arena, "%.*s%s", (int)path_folder_length(model), model, name);
  return path ? path : "";
}

static bool is_destination(const Saving *saving, const char *path) {
  return strcmp(path, saving->destination) == 0 ||
         is_same_file(file_info(path), file_info(saving->destination));
}

onnxcheck_status save_check_destination(const Saving *saving, const Model *model) {
  bool is_data = false;
  for (size_t i = 0; i < model->data_files.count; i++)
    is_data |=
        is_destination(saving, model->data_files.at[i].path) ||
        is_destination(saving, beside(saving, saving->destination, model->data_files.at[i].location->bytes));
  const char *origin = source_home(saving->original) ? source_home(saving->original) : saving->destination;
  for (size_t i = 0; i < model->lost_files.count; i++) {
    const char *location = model->lost_files.at[i]->bytes;
    is_data |=
        !path_quirk(location) &&
        is_destination(saving, path_root_length(location) ? location : beside(saving, origin, location));
  }
  return is_data
             ? fail(saving, "'%s' is the model's external data, which is never changed; name another file",
                    saving->destination)
             : ONNXCHECK_OK;
}

bool save_is_in_place(const Saving *saving) {
  return is_same_file(saving->as_opened, file_info(saving->destination)) ||
         (saving->original->path && strcmp(saving->original->path, saving->destination) == 0);
}

static bool is_unchanged(FileInfo before, FileInfo now) {
  return is_same_file(before, now) && before.size == now.size &&
         !memcmp(before.changed, now.changed, sizeof now.changed);
}

static bool leads_to_stream(const char *path, FileKind kind) {
  return path_is_descriptor(path) || (kind && kind != FILE_REGULAR);
}

// Returns 0 or an errno; `source` says if it was the read that failed.
static int copy_source(Source *source, int file, char *chunk) {
  int error = 0;
  for (int64_t at = 0; !error && at < source->size; at += CHUNK_BYTES) {
    size_t size = source->size - at < CHUNK_BYTES ? (size_t)(source->size - at) : CHUNK_BYTES;
    error = source_read_directly(source, at, chunk, size) ? file_write(file, chunk, size) : EIO;
  }
  return error;
}

// `watched` is the path of what the source reads, which must still be as it was; or NULL.
static onnxcheck_status write_file(const Saving *saving, Source *source, const char *watched,
                                   FileInfo as_opened, const char *path, char *chunk) {
  FileKind kind = file_info(path).kind;
  bool is_stream = leads_to_stream(path, kind);
  NewFile file = {.descriptor = is_stream ? file_open(path, OPEN_APPEND) : -1};
  int error = (is_stream ? file.descriptor < 0 : kind && !file_is_writable(path)) ? errno : 0;
  error = error || is_stream ? error : new_file_open(&file, path);
  error = error ? error : copy_source(source, file.descriptor, chunk);
  if (!error && watched && !is_unchanged(as_opened, file_info(watched)))
    source_fail(source, SOURCE_CHANGED);
  if (!error && !source->read_error && !is_stream)
    error = new_file_commit(&file);
  new_file_close(&file);
  return source->read_error ? fail_to_read(saving->checker, source)
         : error            ? fail_to_write(saving, path, error)
                            : ONNXCHECK_OK;
}

static bool has_same_content(Source *source, const char *path, char *chunk) {
  enum { HALF = CHUNK_BYTES / 2 };
  FileInfo info = file_info(path);
  int file = info.kind == FILE_REGULAR && info.size == source->size ? file_open(path, OPEN_READ_AT_ONCE) : -1;
  bool is_same = file >= 0;
  for (int64_t at = 0; is_same && at < source->size; at += HALF) {
    size_t size = source->size - at < HALF ? (size_t)(source->size - at) : HALF;
    is_same = source_read_directly(source, at, chunk, size) &&
              file_read(file, chunk + HALF, size) == (ptrdiff_t)size && !memcmp(chunk, chunk + HALF, size);
  }
  file_close(file);
  return is_same;
}

// With `copies` unset, it only sees that nothing else is in the way.
static onnxcheck_status bring_data_file(const Saving *saving, const ExternalFile *data, bool copies,
                                        char *chunk) {
  const char *copy = beside(saving, saving->destination, data->location->bytes);
  FileInfo as_opened = file_info(data->path);
  bool is_taken = file_info_unfollowed(copy).kind;
  if (is_taken == copies || is_same_file(as_opened, file_info(copy)))
    return ONNXCHECK_OK;
  Source source;
  onnxcheck_status status =
      source_open_path(&source, data->path, &saving->checker->cause) ? ONNXCHECK_OK : ONNXCHECK_UNREADABLE;
  source.failed_path = data->path;
  int error = copies && !status ? folders_make(copy) : 0;
  if (error)
    status = fail_to_write(saving, copy, error);
  else if (!status && copies)
    status = write_file(saving, &source, data->path, as_opened, copy, chunk);
  else if (!status && !has_same_content(&source, copy, chunk))
    status =
        fail(saving,
             "its external data must be copied to '%s', but another file is there; save into another folder",
             copy);
  source_close(&source);
  return status;
}

static onnxcheck_status bring_data(const Saving *saving, const Model *model, char *chunk) {
  const char *origin = source_home(saving->original), *destination = saving->destination;
  bool is_stream = leads_to_stream(destination, file_info(destination).kind);
  // A model that came through a pipe has no folder to copy from.
  for (size_t i = 0; !origin && !is_stream && i < model->lost_files.count; i++)
    if (path_quirk(model->lost_files.at[i]->bytes) ||
        !file_info(beside(saving, destination, model->lost_files.at[i]->bytes)).kind)
      return fail(saving, "its external data '%s' is not there; give the model by its path",
                  model->lost_files.at[i]->text);
  if (!origin || !(model->data_files.count + model->lost_files.count))
    return ONNXCHECK_OK;
  if (is_stream)
    return fail(saving, "it has external data, so it can be saved only as a file");
  FileInfo folder = file_info(beside(saving, destination, "."));
  if (folder.error)
    return fail_to_write(saving, destination, folder.error);
  if (is_same_file(folder, file_info(beside(saving, origin, "."))))
    return ONNXCHECK_OK;
  if (model->lost_files.count)
    return fail(saving, "its external data '%s' cannot be copied along; save it into its own folder",
                model->lost_files.at[0]->text);
  onnxcheck_status status = ONNXCHECK_OK;
  for (int copies = 0; copies <= 1; copies++)
    for (size_t i = 0; !status && i < model->data_files.count; i++)
      status = bring_data_file(saving, &model->data_files.at[i], copies, chunk);
  // The two paths may have been spelt differently.
  return status ? status : save_check_destination(saving, model);
}

onnxcheck_status save_model(const Saving *saving, const Patchwork *patchwork, const Model *model) {
  char *chunk = arena_allocate(saving->arena, CHUNK_BYTES);
  onnxcheck_status status = chunk ? bring_data(saving, model, chunk) : ONNXCHECK_NO_MEMORY;
  if (status || saving->arena->heap->exhausted)
    return status ? status : ONNXCHECK_NO_MEMORY;
  Source source;
  status =
      source_open_patchwork(&source, patchwork, saving->arena->heap)
          ? write_file(saving, &source, saving->original->path, saving->as_opened, saving->destination, chunk)
          : ONNXCHECK_NO_MEMORY;
  source_close(&source);
  return status;
}
