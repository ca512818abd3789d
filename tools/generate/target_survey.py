"""The entry of an operator in a runtime that lists no kernels, from what it does with the trial nodes."""

from collections import defaultdict
from typing import Any

from runtime import Answer, Runtime
from target_learning import Experiment, first
from target_pool import COMPANION_OPSET, TrialNode
from target_trials import Schema, model_bytes, node_graph, short

# How many nodes must fail, with none working, before an operator, a version or a type counts as missing.
TRIES_OF_OPERATOR, TRIES_OF_VERSION, TRIES_OF_TYPE = 60, 16, 8
LEAST_FAILURES = 2


def bare_answer(runtime: Runtime, schema: Schema) -> Answer:
    """To a node with only its required operands, which is enough to tell whether the operator is known."""
    binding = {
        name: "tensor(float)" if "tensor(float)" in types else types[0] for name, types in schema["types"].items()
    }
    opsets = {"": COMPANION_OPSET, schema["domain"]: max(schema["since"], 1 if schema["domain"] else 7)}
    return runtime.ask(model_bytes(node_graph(schema, binding, {}, True), opsets, 8))


class Survey:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.valid = experiment.where(lambda node: node.has_input) & ~experiment.pool.faulty

    def working(self) -> int:
        return self.experiment.passed["device" if self.experiment.is_device else "load"]

    def is_missing(self, nodes: int, tries: int) -> bool:
        for _ in range(tries):
            if not nodes & self.working():
                self.experiment.ask(first(nodes & ~self.experiment.asked, 1))
        return not nodes & self.working() and nodes.bit_count() >= LEAST_FAILURES

    def opset_ranges(self, versions: list[Schema], candidates: int) -> list[dict[str, int]]:
        starts = sorted(each["since"] for each in versions)
        ranges: list[dict[str, int]] = []
        for start, end in zip(starts, [*starts[1:], 2**31], strict=True):
            nodes = sum(1 << i for i, node in enumerate(self.experiment.pool.nodes) if start <= node.opset < end)
            if self.is_missing(nodes & candidates, TRIES_OF_VERSION):
                continue
            since = ranges.pop()["since"] if ranges and ranges[-1]["until"] == start - 1 else start
            ranges.append({"since": since, "until": end - 1})
        return [
            {key: value for key, value in each.items() if value not in (starts[0] * (key == "since"), 2**31 - 1)}
            for each in ranges
        ]

    def missing_types(self) -> tuple[dict[str, set[str]], int]:
        """By type parameter; and the nodes that have none of them."""
        users: dict[tuple[str, str], int] = defaultdict(int)
        for index, node in enumerate(self.experiment.pool.nodes):
            for binding in node.binding.items():
                users[binding] |= self.valid & 1 << index
        missing: dict[str, set[str]] = defaultdict(set)
        candidates = self.valid
        # The commonest first, so that a rare type is not blamed for a common one beside it.
        for (parameter, name), nodes in sorted(users.items(), key=lambda pair: -pair[1].bit_count()):
            unproven = [bits for (other, _), bits in users.items() if other != parameter and not bits & self.working()]
            alone = nodes & candidates
            for bits in unproven:
                alone &= ~bits
            if (
                self.is_missing(alone if alone.bit_count() >= LEAST_FAILURES else nodes & candidates, TRIES_OF_TYPE)
                and not nodes & self.working()
            ):
                missing[parameter].add(name)
                candidates &= ~nodes
        return missing, candidates

    def entry(self, versions: list[Schema]) -> Any:
        """None if no node works."""
        self.is_missing(self.valid, TRIES_OF_OPERATOR)
        if not self.working():
            return None
        missing, candidates = self.missing_types()
        allowed: dict[str, set[str]] = defaultdict(set)
        for schema in versions:
            for parameter, names in schema["types"].items():
                allowed[parameter] |= set(names)
        types = {name: sorted(map(short, allowed[name] - missing[name])) for name in sorted(missing) if allowed[name]}
        forms: list[Any] = [
            opsets | ({"types": types} if types else {}) for opsets in self.opset_ranges(versions, candidates)
        ]
        return (forms[0] or True) if len(forms) == 1 else forms


def fits(entry: Any, node: TrialNode) -> bool:
    """Whether the node fits an entry of a table of operators."""
    forms = entry if isinstance(entry, list) else [{}] if entry is True else [entry] if entry else []
    return any(
        form.get("since", 0) <= node.opset <= form.get("until", node.opset)
        and all(
            short(node.binding[name]) in types for name, types in form.get("types", {}).items() if name in node.binding
        )
        and not any(node.attributes.get(name) in values for name, values in form.get("refuses", {}).items())
        and {*form.get("requires", ())} <= {*node.attributes} <= {*form.get("attributes", node.attributes)}
        for form in forms
    )
