"""Operators that move, pick and resize elements."""

import math

from ..draft import Draft, Tensor, data, known, recipe

LARGEST = 2**63 - 1


@recipe("Shape")
def shape_of(d: Draft) -> None:
    d.take(data(*d.shape()))
    d.may_set(start=d.number(-5, 5), end=d.number(-5, 5))


@recipe("Reshape")
def reshape(d: Draft) -> None:
    shape = d.shape()
    target = d.pick(shape, d.random.sample(shape, len(shape)))
    cut = d.number(0, len(target))
    target = d.pick([*target[:cut], math.prod(target[cut:])], [math.prod(target[:cut]), *target[cut:]])
    if not d.option("allowzero", 0, 1):
        target = [0 if shape[i : i + 1] == [size] and d.chance() else size for i, size in enumerate(target)]
    if d.chance():
        target[d.number(0, len(target) - 1)] = -1
    d.take(data(*shape), known(target))
    d.set(shape=target)


@recipe("Flatten")
def flatten(d: Draft) -> None:
    shape = d.shape()
    d.take(data(*shape))
    d.option("axis", d.spelt(d.number(0, len(shape)), len(shape)))


@recipe("Squeeze Unsqueeze")
def squeeze(d: Draft) -> None:
    shape = d.shape(1)
    axes = d.axes(len(shape))
    spelt = d.all_spelt(axes, len(shape))
    if d.name == "Unsqueeze":
        d.take(data(*(size for i, size in enumerate(shape) if i not in axes)), known(spelt))
        d.set(axes=spelt)
    else:
        d.take(data(*(1 if i in axes else size for i, size in enumerate(shape))), d.maybe(known(spelt)))
        d.may_set(axes=spelt)


@recipe("Transpose")
def transpose(d: Draft) -> None:
    shape = d.shape()
    d.take(data(*shape))
    d.may_set(perm=d.random.sample(range(len(shape)), len(shape)) or None)


@recipe("Expand")
def expand(d: Draft) -> None:
    shape = d.shape()
    d.take(data(*d.broadcastable(shape)), known(d.broadcastable(shape)))


@recipe("Tile")
def tile(d: Draft) -> None:
    shape = d.shape(1)
    if d.version == 1:
        d.take(data(*shape), known(2), known(d.number(0, len(shape) - 1)))
    else:
        d.take(data(*shape), known(d.numbers(len(shape), 1, 3)))


@recipe("Concat")
def concat(d: Draft) -> None:
    shape = d.shape(1)
    axis = d.axis(len(shape))
    d.take(*(data(*shape[:axis], size, *shape[axis + 1 :]) for size in d.shape(1, 3)))


@recipe("Split SplitToSequence")
def split(d: Draft) -> None:
    shape, parts = d.shape(1), d.shape(1, 3)
    axis = d.axis(len(shape))
    is_listed = d.chance()
    is_even = not is_listed and d.name == "Split" and (d.version < 18 or d.chance())
    shape[axis] = parts[0] * len(parts) if is_even else sum(parts)
    if d.name == "SplitToSequence":
        d.take(data(*shape), known(parts) if is_listed else d.maybe(known(parts[0])))
        d.flags("keepdims")
        return
    d.take(data(*shape), known(parts) if is_listed and d.version > 1 else None)
    d.set(split=parts if is_listed else None, num_outputs=None if is_listed else len(parts))
    d.give(len(parts))


@recipe("Slice")
def slice_(d: Draft) -> None:
    shape = d.shape(1)
    axes = d.maybe(d.all_spelt(d.axes(len(shape)), len(shape)))
    count = len(axes or shape)
    far = 2**31 - 1 if d.version > 1 and d.element("Tind") == "int32" else LARGEST
    starts = [d.pick(0, 1, -1, d.number(-7, 7), d.pick(far, -far)) for _ in range(count)]
    ends = [d.pick(far, -1, d.number(1, 5), d.number(-7, 7), -far) for _ in range(count)]
    steps = [d.pick(1, 1, 2, 3, -1, -2) for _ in range(count)]
    d.take(data(*shape), known(starts), known(ends), known(axes) if axes else None, d.maybe(known(steps)))
    d.set(starts=starts, ends=ends, axes=axes)


@recipe("Pad")
def pad(d: Draft) -> None:
    shape = [size + 2 for size in d.shape(1, 3)]
    axes = d.maybe(d.all_spelt(d.axes(len(shape)), len(shape))) if d.version >= 18 else None
    mode = d.option("mode", "constant", "reflect", "edge", "wrap" if d.version >= 19 else "constant")
    pads = d.numbers(2 * len(axes or shape), -1 if mode == "constant" and d.chance() else 0, 2)
    d.take(data(*shape), known(pads), d.maybe(data()), known(axes) if axes else None)
    d.set(pads=pads, paddings=pads)


@recipe("CenterCropPad")
def center_crop_pad(d: Draft) -> None:
    shape = d.shape(1)
    axes = d.maybe(d.all_spelt(d.axes(len(shape)), len(shape)))
    d.take(data(*shape), known(d.numbers(len(axes or shape), 1, 6)))
    d.set(axes=axes)


@recipe("Gather")
def gather(d: Draft) -> None:
    shape = d.shape(1)
    d.take(data(*shape), d.indices(d.shape(0, 2), shape[d.axis(len(shape))]))


@recipe("GatherElements Scatter ScatterElements")
def by_element(d: Draft) -> None:
    shape = d.shape(1, 3)
    picked = [d.pick(size, d.number(1, size)) for size in shape]
    d.take(data(*shape), d.indices(picked, shape[d.axis(len(shape))]), data(*picked))
    d.option("reduction", "none", "add", "mul", "max" if d.version >= 18 else "none")


@recipe("GatherND ScatterND")
def by_tuple(d: Draft) -> None:
    batch = d.numbers(d.option("batch_dims", 0, 1, 2), 1, 3)
    indexed, rest, outer = d.shape(1, 2), d.shape(0, 2), d.shape(0, 2)
    values = [d.number(-size, size - 1) for _ in range(math.prod(batch + outer)) for size in indexed]
    d.take(data(*batch, *indexed, *rest), Tensor([*batch, *outer, len(indexed)], values), data(*outer, *rest))
    d.option("reduction", "none", "add", "mul", "min" if d.version >= 18 else "none")


@recipe("TensorScatter")
def tensor_scatter(d: Draft) -> None:
    shape = d.shape(2)
    axis = d.number(1, len(shape) - 1)
    length = d.number(1, shape[axis])
    starts = known(d.numbers(shape[0], 0, shape[axis] - length))
    d.take(data(*shape), data(*shape[:axis], length, *shape[axis + 1 :]), d.maybe(starts))
    d.option("axis", d.spelt(axis, len(shape)))
    d.option("mode", "linear", "circular")


@recipe("Compress")
def compress(d: Draft) -> None:
    shape = d.shape(1)
    size = shape[d.axis(len(shape))] if d.chance() else min(math.prod(shape), 8)
    d.take(data(*shape), known(d.numbers(d.number(1, size), 0, 1)))


@recipe("OneHot")
def one_hot(d: Draft) -> None:
    shape, depth = d.shape(0, 3), d.number(1, 5)
    d.axis(len(shape) + 1)
    d.take(data(*shape), known(d.pick(depth, [depth])), data(2))


@recipe("Trilu")
def trilu(d: Draft) -> None:
    d.take(data(*d.shape(2)), d.maybe(known(d.number(-2, 2))))
    d.flags("upper")


@recipe("ReverseSequence")
def reverse_sequence(d: Draft) -> None:
    shape = d.shape(2)
    time = d.option("time_axis", 0, 1)
    d.option("batch_axis", 1 - time)
    d.take(data(*shape), known(d.numbers(shape[1 - time], 1, shape[time])))


@recipe("DepthToSpace SpaceToDepth")
def blocks(d: Draft) -> None:
    block, (batch, channels, height, width) = d.number(1, 3), d.numbers(4, 1, 3)
    if d.name == "DepthToSpace":
        d.take(data(batch, channels * block * block, height, width))
    else:
        d.take(data(batch, channels, height * block, width * block))
    d.set(blocksize=block)
    d.option("mode", "DCR", "CRD")


@recipe("Resize Upsample")
def resize(d: Draft) -> None:
    shape = [*d.numbers(2, 1, 3), *d.numbers(2, 2, 7)]
    factors = (1.0, 1.5, 2.0, 3.0, 1.7) if d.name == "Upsample" else (0.5, 0.6, 1.0, 1.5, 2.0, 1.7)
    scales = [1.0, 1.0, d.pick(*factors), d.pick(*factors)]
    sizes = [*shape[:2], *d.numbers(2, 1, 9)]
    if d.version > 1 and d.chance():
        # Other ranks, channels last, and a batch or channels that change.
        shape = d.numbers(d.pick(1, 2, 3, 4, 4, 4, 4, 4, 5, 5), 2, 4)
        changes = [d.chance((0.25, 0.5, 0.8)[min(axis, 2)]) for axis in range(len(shape))]
        changes = [False, True, True, False] if len(shape) == 4 and d.chance(0.25) else changes
        scales = [d.pick(1.5, 2.0) if is_changed else 1.0 for is_changed in changes]
        sizes = [int(size * scale) for size, scale in zip(shape, scales, strict=True)]
    d.option("mode", "nearest", "bilinear" if d.version == 1 else "linear", "cubic" if d.version > 10 else "nearest")
    if d.version <= 10:
        d.take(data(*shape), known(scales))
        d.set(scales=scales, height_scale=scales[len(scales) - 2], width_scale=scales[-1])
        return
    if d.has("axes") and len(shape) == 4 and d.chance():
        scales, sizes = scales[2:], sizes[2:]
        d.set(axes=d.all_spelt(d.pick([2, 3], [3, 2]), 4))
    mapping = d.option(
        "coordinate_transformation_mode", "half_pixel", "asymmetric", "align_corners", "tf_crop_and_resize"
    )
    d.option("nearest_mode", "round_prefer_floor", "round_prefer_ceil", "floor", "ceil")
    absent = [known([]) if d.version == 11 else None for _ in range(2)]
    ends = [1.0] * (len(scales) - 1) + [d.pick(1.0, 0.75)]
    region = known([0.0] * len(scales) + ends) if mapping == "tf_crop_and_resize" else absent[0]
    if d.chance():
        d.take(data(*shape), region, known(scales))
    else:
        d.take(data(*shape), region, absent[1], known(sizes))
        if len(sizes) == 2:
            d.option("keep_aspect_ratio_policy", "stretch", "not_larger", "not_smaller")
