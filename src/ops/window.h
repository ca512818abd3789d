// A window that slides over spatial axes, as convolutions and pools describe it in their attributes.
#pragma once

#include "infer/op.h"

typedef enum { PADDING_EXPLICIT, PADDING_VALID, PADDING_SAME } Padding;

// Its lists may be absent or, after a fault, of any length.
typedef struct {
  int axis_count; // RANK_UNKNOWN, or how many spatial axes there are
  Shape kernel;
  Ints strides, dilations, pads;
  Padding padding;
  bool is_checked;     // onnx.checker knows enough of the node to look at its attributes
  bool rounds_up;      // ceil_mode
  bool is_overcounted; // onnx.checker rounds up, and keeps a last window that starts past the input
  bool may_overhang;   // an input a little smaller than the window is tolerated, as pools do
} Window;

// Reads the attributes and requires their lengths to fit. `kernel` stands in for an absent kernel_shape.

Window window_read(Op *op, int axis_count, Shape kernel, bool is_checked);
// A list attribute with `each` members for every axis.
Ints window_list(Op *op, const Window *window, const char *name, int each, const char *meaning);
// A positive kernel, strides and dilations.
void window_require_steps(Op *op, Breach breach, const Window *window);
void window_require_pads(Op *op, const Window *window);
// That pads and auto_pad are not both given.
void window_require_one_padding(Op *op, Breach breach, const Window *window);

// How many places the window takes along each of the spatial `sizes`. It must fit them.
Shape window_positions(Op *op, Breach breach, const Window *window, Shape sizes);
// The inverse: the sizes that so many positions cover, with `extra` added at the end of each axis.
Shape window_coverage(Op *op, const Window *window, Shape positions, Ints extra);
