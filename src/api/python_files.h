// What the path of a Python file, on any system, says about whose code it holds.
#pragma once

#include "base/slice.h"

typedef enum {
  OWNER_FRAMEWORK, // PyTorch, Python itself, wrappers and generated code
  OWNER_LIBRARY,   // any other installed package
  OWNER_USER
} CodeOwner;

CodeOwner python_file_owner(Slice path);
// The part of the path from the installed package's name on; empty if it is in none.
Slice python_file_in_package(Slice path);
// Whether Python would call a source so: net.py, or <stdin>.
bool python_file_is_plausible(Slice path);
