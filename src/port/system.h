// What port/ asks of posix/ and windows/, and offers them, beyond files.h. Each returns 0 or an errno.
#pragma once

#include "port/files.h"

int file_seek(int descriptor, int64_t offset);
int file_resize(int descriptor, int64_t size);
// Some file systems report a failed write only now. An earlier `error` is the one returned.
int file_close_written(int descriptor, int error);
int folder_make(const char *folder);

// All of file_replace() but holding interrupts back.
int file_replace_unguarded(const char *path, int content);
