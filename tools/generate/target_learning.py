"""Finds predicates for the nodes that a runtime fails on, though it has a kernel for their types.

A predicate is kept only if no node that meets it has worked, after a search for one among those not yet tried.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from runtime import CRASH, Answer, Runtime
from target_pool import Pool
from target_terms import tuple_text
from target_trials import NO_KERNEL

Conjunction = tuple[str, ...]
# By the number of its atoms: the failing nodes that a predicate must stand on, so that it is no coincidence.
LEAST_SUPPORT = {1: 3, 2: 5, 3: 9, 4: 16, 5: 25}
LONGEST_FOR_FAULTS = 2
BEAM = 10
CONFIRMATIONS = 48


def indices(nodes: int) -> Iterator[int]:
    while nodes:
        lowest = nodes & -nodes
        yield lowest.bit_length() - 1
        nodes ^= lowest


def first(nodes: int, count: int) -> int:
    return sum(1 << index for index in islice(indices(nodes), count))


class Experiment:
    """What one runtime has done with the nodes of one pool."""

    def __init__(self, runtime: Runtime, pool: Pool, artefacts: str) -> None:
        """`artefacts` matches the messages that come of how we ask, and say nothing of the node."""
        self.artefacts = re.compile(artefacts)
        self.runtime, self.pool = runtime, pool
        self.is_device = runtime.entry.is_device
        self.asked = 0
        self.passed: dict[str, int] = defaultdict(int)  # by stage
        self.failed: dict[str, int] = defaultdict(int)
        self.by_cause: dict[tuple[str, str], int] = defaultdict(int)
        self.messages: dict[int, str] = {}

    def stages(self, answer: Answer) -> dict[str, bool]:
        """Whether it got through each stage that it came to."""
        if self.artefacts.search(answer.message):
            return {}
        if self.is_device and (answer.on_cpu or NO_KERNEL.search(answer.message)):
            return {"device": False}
        if answer.stage == "load":
            return {"load": False}
        # A crash in a run is mostly a read past the end of a buffer, which comes and goes.
        has_run = answer.has_run and answer.message != CRASH
        return {"load": True, **({"device": True} if self.is_device else {"run": not answer.stage} if has_run else {})}

    def ask(self, nodes: int) -> None:
        for index in indices(nodes & ~self.asked):
            node = self.pool.nodes[index]
            answer = self.runtime.ask(node.model, node.tensors())
            self.messages[index] = answer.message
            for stage, has_passed in self.stages(answer).items():
                (self.passed if has_passed else self.failed)[stage] |= 1 << index
                if not has_passed:
                    self.by_cause[
                        stage, re.sub(r"(?:\[with [^]]*]|<[^<>]*>|[-\d,.?\[\]{} ])+", " ", answer.message)[:400]
                    ] |= 1 << index
        self.asked |= nodes

    def where(self, test: Callable[[Any], bool]) -> int:
        return sum(1 << index for index, node in enumerate(self.pool.nodes) if test(node))


def covered(atoms: dict[str, int], conjunction: Conjunction, nodes: int) -> int:
    for atom in conjunction:
        nodes &= atoms[atom]
    return nodes


def separate(atoms: dict[str, int], failing: int, working: int, longest: int) -> Conjunction | None:
    """The conjunction that holds for the most failing nodes and for no working one, by a beam search."""
    if not working:
        return ()
    best: tuple[float, Conjunction | None] = (0, None)
    beam: list[tuple[Conjunction, int, int]] = [((), failing, working)]
    for length in range(1, longest + 1):
        steps: dict[tuple[int, int], tuple[float, Conjunction]] = {}
        for conjunction, bad, good in beam:
            for atom, bits in atoms.items():
                count = (bad & bits).bit_count()
                # A longer one must explain clearly more.
                score = count * 0.9**length
                if count < LEAST_SUPPORT[length] or score <= best[0] or good & bits == good:
                    continue
                if left := (good & bits).bit_count():
                    gain = count * math.log(
                        count / (count + left) * (failing | working).bit_count() / failing.bit_count()
                    )
                    steps.setdefault((bad & bits, good & bits), (gain, (*conjunction, atom)))
                else:
                    best = (score, (*conjunction, atom))
        ranked = sorted(steps.items(), key=lambda step: -step[1][0])[:BEAM]
        beam = [(conjunction, bad, good) for (bad, good), (_, conjunction) in ranked]
    return best[1]


def shortened(atoms: dict[str, int], conjunction: Conjunction, working: int) -> Conjunction:
    for atom in conjunction:
        rest = tuple(each for each in conjunction if each != atom)
        conjunction = conjunction if covered(atoms, rest, working) else rest
    return conjunction


def learn_stage(experiment: Experiment, stage: str, eligible: int, explained: int) -> Iterator[Conjunction]:
    atoms = experiment.pool.atoms
    hopeless: set[tuple[str, str]] = set()
    while True:
        unexplained = experiment.failed[stage] & eligible & ~explained
        # Nodes with the same message mostly have the same cause. Last, all that are left are tried together.
        causes = {cause: bits & unexplained for cause, bits in experiment.by_cause.items() if cause[0] == stage}
        causes = {
            cause: bits
            for cause, bits in causes.items()
            if bits.bit_count() >= LEAST_SUPPORT[1] and cause not in hopeless
        }
        cause = max(causes, key=lambda each: causes[each].bit_count(), default=(stage, "any"))
        failing, working = causes.get(cause, unexplained), experiment.passed[stage] & eligible
        # Unless some node has worked, the model around the node may be to blame.
        if cause in hopeless or not experiment.passed[stage] or failing.bit_count() < LEAST_SUPPORT[1]:
            return
        conjunction = separate(
            atoms, failing, working, max(LEAST_SUPPORT) if eligible & ~experiment.pool.faulty else LONGEST_FOR_FAULTS
        )
        if conjunction is None:
            hopeless.add(cause)
            continue
        conjunction = shortened(atoms, conjunction, working)
        meeting = covered(atoms, conjunction, eligible)
        experiment.ask(first(meeting & ~explained & ~experiment.asked, CONFIRMATIONS))
        if not meeting & experiment.passed[stage]:
            explained |= meeting
            yield conjunction


def merged(conjunctions: list[Conjunction]) -> list[Conjunction]:
    """Those that differ in the value of one equality become one."""
    groups: dict[tuple[frozenset[str], str], list[tuple[Conjunction, str]]] = defaultdict(list)
    for conjunction in conjunctions:
        for atom in conjunction:
            if equality := re.fullmatch(r"([\w()]+) == ('\w*'|\d+)", atom):
                groups[frozenset(conjunction) - {atom}, equality[1]].append((conjunction, equality[2]))
    (rest, term), members = max(groups.items(), key=lambda group: len(group[1]), default=((frozenset(), ""), []))
    if len(members) < 2:
        return conjunctions
    values = sorted(int(value) if value.isdigit() else value.strip("'") for _, value in members)
    one = tuple(atom if atom in rest else f"{term} in {tuple_text(values)}" for atom in members[0][0])
    return merged([one if each == members[0][0] else each for each in conjunctions if each not in dict(members[1:])])


def learn(experiment: Experiment, eligible: int, sample: int, learns_faults: bool) -> list[dict[str, Any]]:
    """The limits of one operator. `eligible` are the nodes that the runtime's table of kernels lets through."""
    pool = experiment.pool
    eligible &= -1 if learns_faults else ~pool.faulty
    experiment.ask(first(eligible, sample))
    if any(bits & eligible for bits in experiment.failed.values()):
        experiment.ask(first(eligible, sample * (40 if learns_faults else 3)))
    limits: list[dict[str, Any]] = []
    explained = 0
    for stage in ("device", "load", "run"):
        # A valid node's limit must also spare the faulty nodes that work.
        for prefix, nodes, skipped in (((), eligible, pool.faulty), (("faulty()",), eligible & pool.faulty, 0)):
            found = [*learn_stage(experiment, stage, nodes, explained | skipped)]
            for conjunction in found:
                explained |= covered(pool.atoms, conjunction, nodes)
            limits += [{"when": " and ".join(prefix + each), "fails": stage} for each in merged(found)]
    return limits
