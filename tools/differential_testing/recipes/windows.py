"""Convolution, pooling and sampling."""

import math
from typing import NamedTuple

from ..draft import Draft, Tensor, data, known, recipe


class Window(NamedTuple):
    image: list[int]
    kernel: list[int]
    strides: list[int]
    positions: list[int]  # of the kernel, with explicit pads and no ceil_mode


def sliding_window(d: Draft, rank: int = 0) -> Window:
    rank = rank or d.pick(1, 2, 2, 2, 3)
    kernel = d.numbers(rank, 1, 3)
    strides = d.maybe(d.numbers(rank, 1, 3))
    is_explicit = d.option("auto_pad", "NOTSET", "NOTSET", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER") == "NOTSET"
    dilations = d.maybe(d.numbers(rank, 1, 2)) if d.has("dilations") else None
    pads = d.maybe([d.number(0, size - 1) for size in kernel * 2]) if is_explicit else None
    d.set(strides=strides, dilations=dilations, pads=pads)
    if "Conv" not in d.name or d.chance():
        d.set(kernel_shape=kernel)
    strides, dilations, pads = strides or [1] * rank, dilations or [1] * rank, pads or [0] * 2 * rank
    spare = d.numbers(rank, 0, 5)
    image = [(kernel[i] - 1) * dilations[i] + 1 + spare[i] for i in range(rank)]
    positions = [(spare[i] + pads[i] + pads[rank + i]) // strides[i] + 1 for i in range(rank)]
    return Window(image, kernel, strides, positions)


@recipe("Conv ConvInteger QLinearConv")
def conv(d: Draft) -> None:
    window, group = sliding_window(d), d.option("group", 1, 1, 2, 3)
    channels, maps = d.number(1, 3), d.number(1, 3) * group
    x, w = data(d.number(1, 3), channels * group, *window.image), data(maps, channels, *window.kernel)
    if d.name == "Conv":
        d.take(x, w, d.maybe(data(maps)))
    elif d.name == "ConvInteger":
        d.take(x, w, d.maybe(data()), d.maybe(data()))
    else:
        scales = d.pick([], [maps])
        d.take(
            x, data(), data(), w, data(*scales), data(*d.pick([], scales, scales)), data(), data(), d.maybe(data(maps))
        )


@recipe("ConvTranspose")
def conv_transpose(d: Draft) -> None:
    window, group = sliding_window(d), d.option("group", 1, 1, 2)
    channels, maps = d.number(1, 3) * group, d.number(1, 3)
    x = data(d.number(1, 3), channels, *window.image)
    d.take(x, data(channels, maps, *window.kernel), d.maybe(data(maps * group)))
    d.may_set(output_padding=[d.number(0, stride - 1) for stride in window.strides])
    if d.chance(0.2):
        d.set(output_shape=[size * stride for size, stride in zip(window.image, window.strides, strict=True)])


@recipe("DeformConv")
def deform_conv(d: Draft) -> None:
    window, group, offset_group = sliding_window(d, 2), d.option("group", 1, 2), d.option("offset_group", 1, 2)
    batch, maps, taps = d.number(1, 2), group * d.number(1, 2), offset_group * math.prod(window.kernel)
    x, w = data(batch, 4, *window.image), data(maps, 4 // group, *window.kernel)
    offset, mask = data(batch, taps * 2, *window.positions), data(batch, taps, *window.positions)
    d.take(x, w, offset, d.maybe(data(maps)), d.maybe(mask))


@recipe("AveragePool LpPool MaxPool")
def pool(d: Draft) -> None:
    d.take(data(*d.shape(2, 2), *sliding_window(d).image))
    d.flags("ceil_mode", "count_include_pad", "storage_order")


@recipe("GlobalAveragePool GlobalLpPool GlobalMaxPool LRN")
def whole_image(d: Draft) -> None:
    d.take(data(*d.shape(4 if d.name == "LRN" else 3)))
    d.set(size=d.pick(1, 3))


@recipe("MaxUnpool")
def max_unpool(d: Draft) -> None:
    window, outer = sliding_window(d), d.shape(2, 2)
    shape = [*outer, *window.positions]
    d.take(data(*shape), Tensor(shape, [0]), d.maybe(known([*outer, *window.image])))


@recipe("Col2Im")
def col2im(d: Draft) -> None:
    window = sliding_window(d, d.number(2, 3))
    columns = data(d.number(1, 2), d.number(1, 2) * math.prod(window.kernel), math.prod(window.positions))
    d.take(columns, known(window.image), known(window.kernel))


@recipe("MaxRoiPool RoiAlign")
def regions(d: Draft) -> None:
    shape, count = d.shape(4), d.number(1, 3)
    corners = [0, 0, 0, 1, 1] if d.name == "MaxRoiPool" else [0, 0, 1, 1]
    d.take(data(*shape), known([corners] * count), known(d.numbers(count, 0, shape[0] - 1)))
    d.set(pooled_shape=d.shape(2, 2))
    d.may_set(output_height=d.number(1, 4), output_width=d.number(1, 4), sampling_ratio=d.number(0, 2))
    d.option("mode", "avg", "max")
    d.option("coordinate_transformation_mode", "half_pixel", "output_half_pixel")


@recipe("GridSample")
def grid_sample(d: Draft) -> None:
    batch, rank = d.number(1, 3), 2 if d.version < 20 else d.pick(2, 2, 3, 1)
    d.take(data(batch, *d.numbers(rank + 1, 1, 4)), data(batch, *d.numbers(rank, 1, 4), rank))
    d.option("mode", "nearest", *(("bilinear", "bicubic") if d.version < 20 else ("linear", "cubic")))
    d.option("padding_mode", "zeros", "border", "reflection")
    d.flags("align_corners")


@recipe("AffineGrid")
def affine_grid(d: Draft) -> None:
    batch, rank = d.number(1, 3), d.number(2, 3)
    d.take(data(batch, rank, rank + 1), known([batch, *d.numbers(rank + 1, 2, 4)]))
    d.flags("align_corners")


@recipe("NonMaxSuppression")
def non_max_suppression(d: Draft) -> None:
    batch, classes, boxes = d.numbers(3, 1, 4)
    limits = (d.maybe(known(d.pick(value, [value]))) for value in (2, 0.5, 0.25))
    d.take(data(batch, boxes, 4), data(batch, classes, boxes), *limits)
    d.flags("center_point_box")
