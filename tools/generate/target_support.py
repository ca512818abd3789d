"""Which types and attribute values a runtime loads an operator with: its kernel list, corrected by trial loads."""

import itertools
import re
import tomllib
from collections.abc import Iterator
from typing import Any

import onnx
from attribute_notes import TABLE, keys_for
from target_trials import Binding, Outcome, Schema, Trials

Combination = tuple[str, ...]  # a type for each of the schema's parameters

Kernels = list[dict[str, Any]]

MOST_COMBINATIONS = 400
OPEN_END = 2**31 - 1
HALF, FLOAT = "tensor(float16)", "tensor(float)"
# With more combinations than this, a function operator is tried at fewer opsets.
FEW_COMBINATIONS = 32
LISTED_VALUES: dict[str, Any] = tomllib.loads(TABLE.read_text())["values"]
# Attributes that are on or off, and that a kernel may not implement.
FLAGS = {"antialias", "ceil_mode", "exclude_outside", "input_forget", "linear_before_reset", "select_last_index"}

# A vendor lists no values, and adds some from one release to the next.
VENDOR_CHOICES: dict[str, dict[str, list[Any]]] = {"MatMulNBits": {"bits": [2, 4, 8]}}


def is_standard(schema: Schema) -> bool:
    return bool(onnx.defs.has(schema["name"], schema["since"], schema["domain"]))


def may_be_function(schema: Schema) -> bool:
    if not is_standard(schema):
        return True
    standard = onnx.defs.get_schema(schema["name"], schema["since"], schema["domain"])
    return bool(standard.has_function or standard.has_context_dependent_function)  # type: ignore[attr-defined]


def attribute_choices(schema: Schema) -> dict[str, list[Any]]:
    """The values to try for each attribute that has few."""
    if not is_standard(schema):
        return VENDOR_CHOICES.get(schema["name"], {})
    choices: dict[str, list[Any]] = {}
    for name, (kind, _) in schema["attributes"].items():
        key = next((key for key in keys_for(schema["name"], schema["since"], name) if key in LISTED_VALUES), None)
        if (kind, name) == ("FLOAT", "clip"):
            choices[name] = [0.0]
        elif kind in ("INT", "STRING") and (key or name in FLAGS):
            entry = LISTED_VALUES[key] if key else {"listed": [0, 1]}
            tolerated = entry.get("tolerated", [])
            choices[name] = entry["listed"] + ([] if tolerated is True else tolerated)
    return choices


def single_changes(choices: dict[str, list[Any]], but: str = "") -> Iterator[dict[str, Any]]:
    yield {}
    yield from ({name: value} for name, values in choices.items() if name != but for value in values)


class Support:
    """One version of an operator in one runtime, at the opsets where it is in force.

    `lists` has the runtime's own list of kernels, or else those of the releases on either side; None for no release.
    """

    def __init__(self, trials: Trials, schema: Schema, lists: list[Kernels | None], opsets: range) -> None:
        self.trials = trials
        self.schema = schema
        self.opsets = opsets
        self.parameters = sorted(schema["types"])
        self.choices = attribute_choices(schema)
        self.is_function = may_be_function(schema)
        self.is_device = trials.runtime.entry.is_device
        sets = [{each for kernel in kernels or () for each in self.combinations_of(kernel)} for kernels in lists]
        self.listed = set.intersection(*sets)
        self.listed |= set(self.unlisted(set.union(*sets), None in lists))

    def unlisted(self, hints: set[Combination], tries_all: bool) -> Iterator[Combination]:
        """Those that load, of the ones that only one neighbour lists or that may be new."""
        candidates = set(self.combinations({})) if tries_all else hints
        if len(candidates) > MOST_COMBINATIONS and hints:
            candidates = {each for each in candidates if any(sum(map(str.__ne__, each, hint)) <= 1 for hint in hints)}
        is_expanded = self.is_function and is_standard(self.schema)
        for combination in sorted(candidates - self.listed):
            if is_expanded and combination not in hints:
                continue
            refusal = self.trials.node_refusal(self.schema, self.opsets[-1], self.binding(combination), {})
            is_plausible = combination in hints and "Type Error" not in refusal
            if self.has_kernel(combination, self.opsets[-1], is_plausible):
                yield combination

    def binding(self, combination: Combination) -> Binding:
        return dict(zip(self.parameters, combination, strict=True))

    def combinations(self, limits: dict[str, list[str]]) -> list[Combination]:
        allowed = self.schema["types"]
        sets = [sorted(set(allowed[name]) & set(limits.get(name, allowed[name]))) for name in self.parameters]
        return list(itertools.product(*sets))

    def combinations_of(self, kernel: dict[str, Any]) -> list[Combination]:
        first, last = kernel["versions"]
        if not first <= self.schema["since"] <= last:
            return []
        # A kernel may name an operand in place of its type parameter.
        parameter_of = {operand["name"]: operand["type"] for operand in self.schema["inputs"]}
        limits = {parameter_of.get(name, name): types for name, types in kernel["types"].items()} | kernel["types"]
        found = self.combinations(limits)
        if found and first < self.schema["since"] and last == OPEN_END:
            typical = min(found, key=lambda each: (HALF in each, -each.count(FLOAT)))
            return found if self.has_kernel(typical, self.opsets[0], if_unclear=True) else []
        return found

    def has_kernel(self, combination: Combination, opset: int, if_unclear: bool) -> bool:
        """A function's body depends on the node, so one loading node is enough."""
        variations = list(single_changes(self.choices)) if self.is_function else [{}]
        binding = self.binding(combination)
        for is_bare, changes in itertools.product([False, True] if self.is_function else [False], variations):
            outcome = self.trials.outcome(self.schema, opset, binding, changes, is_bare)
            if outcome is Outcome.UNCLEAR and not is_bare and not changes:
                if if_unclear:
                    return True
            elif outcome in (Outcome.LOADS, Outcome.KERNEL_OBJECTS):
                return True
        return False

    def opsets_loading(self, combination: Combination, opsets: range, is_thorough: bool) -> list[int]:
        """Unless thorough, takes the opsets between two that agree to agree with them."""
        falls_back = self.falls_back(combination)
        if_unclear = (falls_back or is_standard(self.schema)) and not self.is_device
        if is_thorough or len(opsets) <= 2:
            return [opset for opset in opsets if self.has_kernel(combination, opset, if_unclear)]
        first, last = (self.has_kernel(combination, opsets[end], if_unclear) for end in (0, -1))
        if first == last:
            return list(opsets) if first else []
        middle = len(opsets) // 2
        halves = opsets[:middle], opsets[middle:]
        return [opset for half in halves for opset in self.opsets_loading(combination, half, False)]

    def falls_back(self, combination: Combination) -> bool:
        return not self.is_device and tuple(FLOAT if each == HALF else each for each in combination) in self.listed

    def by_opset(self) -> dict[int, set[Combination]]:
        loading = {opset: set(self.listed) for opset in self.opsets}
        others = [each for each in self.combinations({}) if each not in self.listed]
        is_expanded = self.is_function and (is_standard(self.schema) or self.is_expanded(others))
        for combination in others:
            if is_expanded or self.falls_back(combination):
                is_thorough = is_expanded and is_standard(self.schema) and len(others) <= FEW_COMBINATIONS
                for opset in self.opsets_loading(combination, self.opsets, is_thorough):
                    loading[opset].add(combination)
        return loading

    def is_expanded(self, others: list[Combination]) -> bool:
        """Whether a vendor's operator gives way to a function body when it has no kernel."""
        without_half = [each for each in others if HALF not in each][:1] or others[:1]
        for combination in without_half:
            refusal = self.trials.node_refusal(self.schema, self.opsets[-1], self.binding(combination), {})
            return not re.search(rf"for {self.schema['name']}\(|Op \({self.schema['name']}\)", refusal)
        return False

    def refused_values(self) -> dict[str, list[Any]]:
        """The attribute values that the kernel objects to, whatever any one other attribute is."""
        if not self.listed or not self.choices or self.is_device:
            return {}
        binding = self.binding(min(self.listed, key=lambda each: (HALF in each, -each.count(FLOAT), each)))
        is_bare = self.trials.outcome(self.schema, self.opsets[-1], binding, {}) is not Outcome.LOADS

        def outcome(changes: dict[str, Any]) -> Outcome:
            return self.trials.outcome(self.schema, self.opsets[-1], binding, changes, is_bare)

        if outcome({}) is not Outcome.LOADS:
            return {}
        refused = {
            name: [
                value
                for value in values
                if all(
                    outcome({name: value, **other}) is Outcome.KERNEL_OBJECTS
                    for other in single_changes(self.choices, but=name)
                )
            ]
            for name, values in self.choices.items()
        }
        return {name: values for name, values in sorted(refused.items()) if values}

    def checks_attributes(self) -> bool:
        """Whether the runtime refuses an attribute that its schema lacks."""
        binding = self.binding(min(self.listed or self.combinations({})))
        return "Unrecognized attribute" in self.trials.node_refusal(self.schema, self.opsets[-1], binding, {"zz": 1})
