#include <fcntl.h>

#include "cli/baseline.h"
#include "cli/config.h"
#include "support.h"

static void read_config(Program *program, Paths *paths, const char *path) {
  Config config = {0};
  if (config_read(program, paths, path, &config)) {
    const char *model =
        path_join(&program->arena, config.folder, "aaaaaaaaaaaaaaaaaaaaaaaa/b/a/b/a/b/\xc3\xa9.onnx");
    (void)config_matches(&config, &program->arena, &config.excluded, model);
    for (size_t i = 0; i < config.overrides.count; i++)
      (void)config_matches(&config, &program->arena, &config.overrides.at[i].paths, model);
  } else {
    REQUIRE(program->error.bytes.count);
  }
}

static void read_baseline(Program *program, Paths *paths, const char *path) {
  static int sink = -1;
  if (sink < 0)
    sink = open("/dev/null", O_WRONLY);
  const char *folder = paths_anchor(paths, path);
  Baseline *baseline = baseline_new(program, folder);
  if (baseline_read(baseline, path)) {
    Stream stream = {.text = {.heap = &program->heap}, .descriptor = sink};
    baseline_filter(baseline, path_join(&program->arena, folder, "model.onnx"), &(Diagnostics){0},
                    &(Summary){0});
    baseline_write(baseline, &stream);
    text_free(&stream.text);
  } else {
    REQUIRE(program->error.bytes.count);
  }
}

void exercise_settings_file(const char *path) {
  Program program = {.arena = {.heap = &program.heap}, .error = {.heap = &program.heap}};
  Paths paths = paths_new(&program.arena);
  read_config(&program, &paths, path);
  text_clear(&program.error);
  read_baseline(&program, &paths, path);
  REQUIRE(!program.heap.exhausted);
  text_free(&program.error);
  arena_free(&program.arena);
}
