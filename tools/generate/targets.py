"""Writes the profiles in src/runtime/profiles/ by asking the runtimes of tools/pins. See docs/targets.md."""

import argparse
import re
import sys
from multiprocessing import Pool
from typing import Any

from runtime import NAMES, RELEASES, Runtime
from target_behaviour import behaviour, confirmed_restrictions
from target_files import PROFILES, Json, Table, profile_text, read_profile
from target_kernels import listed_tables
from target_learning import Experiment, learn
from target_optimiser import optimiser_limits
from target_pool import TrialNode, pool_of
from target_support import is_standard, may_be_function
from target_survey import Survey, bare_answer, fits
from target_trials import NOTES, Trials, newest_schemas, short

# The nodes of each operator that are tried before any has failed.
SAMPLE, SAMPLE_IF_SLOW = 120, 50


def base_of(name: str) -> str | None:
    if name in RELEASES[1:]:
        return RELEASES[RELEASES.index(name) - 1]
    return name.replace("-web-", "-") if "-web-" in name else None


def with_widening(limit: Json) -> list[Json]:
    """Between nodes that it computes in float, the CPU provider computes a float16 node in float too."""
    if not re.search(r"== 'float16'|\) in \([^)]*'float16'", limit["when"]):
        return [limit]
    return [limit | {"when": f"{limit['when']} and follower() == ''"}, limit | {"unsure": True}]


def limits_of(experiment: Experiment, entry: Any, head: Json, notes: Json) -> list[Json]:
    def is_eligible(node: TrialNode) -> bool:
        elements = {short(name) for name in node.binding.values() if name.startswith("tensor(")}
        return (
            fits(entry, node)
            and elements <= {*head.get("elements", elements)}
            and node.has_input
            and node.opset <= head["ceiling"]
        )

    is_onnxruntime = not notes.get("is_surveyed") and not experiment.is_device
    sample = SAMPLE if is_onnxruntime else SAMPLE_IF_SLOW
    limits = learn(experiment, experiment.where(is_eligible), sample, is_onnxruntime)
    return [each for limit in limits for each in with_widening(limit)] if is_onnxruntime else limits


def surveyed_entry(experiment: Experiment, key: tuple[str, str], notes: Json) -> tuple[Any, list[Json]]:
    """False if the runtime lacks the operator. One that we have no working node of may have a limit that says so."""
    survey = Survey(experiment)
    entry = survey.entry(newest_schemas()[key])
    if entry is not None or key == ("", "Constant"):
        return entry or True, []
    answer = bare_answer(experiment.runtime, newest_schemas()[key][-1])
    if experiment.is_device:
        return not survey.valid and not answer.stage and not answer.on_cpu, []
    is_unknown = any(
        re.search(notes["unknown"], message) for message in (answer.message, *experiment.messages.values())
    )
    if key[1] not in notes.get("in_patterns", ()) and (is_unknown or survey.valid.bit_count() >= SAMPLE_IF_SLOW):
        return False, []
    words = {"what": "any operands that were tried", "help": "try the model in the runtime"}
    return True, [{"when": "opset() > 0", "fails": "load", "unsure": True, **words}] if survey.valid else []


def surveyed_operators(runtime: Runtime, notes: Json) -> set[tuple[str, str]]:
    if notes.get("is_surveyed"):
        return {*newest_schemas()}
    registry = runtime.registry() if runtime.entry.is_device else None
    if not registry:
        return set()
    # Where a function's body ends up depends on the whole node.
    functions = {
        key for key, versions in newest_schemas().items() if is_standard(versions[-1]) and may_be_function(versions[-1])
    }
    return functions - {(kernel["domain"], kernel["name"]) for kernel in registry["kernels"]}


def profile_of(name: str) -> Json:
    runtime = Runtime(name, "trials")
    notes = NOTES["runtimes"][runtime.entry.family]
    head: Json = {
        "name": name,
        "description": notes["description"].format(runtime.release),
        "release": runtime.release,
        "verified": True,
    }
    ceilings: dict[str, int] = {}
    operators: Table = {}
    limits: Table = {}
    trials = Trials(runtime) if name.startswith("onnxruntime") else None
    if trials and not notes.get("is_surveyed"):
        ceilings, operators = listed_tables(trials)
    if trials and runtime.entry.is_device:
        head["fallback"] = notes["fallback"].format(name.rpartition("-")[2])
        head["restrictions"] = confirmed_restrictions(trials)
        # Where the device has no kernel, the fallback's entry says all.
        operators = {key: entry for key, entry in operators.items() if entry}
    elif trials:
        head |= {
            "ir": trials.ir,
            "opsets": {domain or "ai.onnx": each for domain, each in ceilings.items()},
            **behaviour(trials),
        }
    else:
        head |= notes["profile"]
    surveyed = surveyed_operators(runtime, notes)
    for key in sorted({*surveyed, *operators}):
        experiment = Experiment(runtime, pool_of(key), NOTES["artefacts"])
        if key in surveyed:
            operators[key], limits[key] = surveyed_entry(experiment, key, notes)
        # A vendor's operators have too few trial nodes to learn from.
        if operators[key] and not limits.get(key) and is_standard(newest_schemas()[key][-1]):
            ceiling = ceilings.get(key[0], trials.opset if trials and not key[0] else 99)
            limits[key] = limits_of(experiment, operators[key], head | {"ceiling": ceiling}, notes)
    for key, limit in optimiser_limits(trials) if trials else ():
        limits.setdefault(key, []).append(limit)
    runtime.close()
    print(name, flush=True)
    operators = {key: entry for key, entry in operators.items() if entry is not False}
    return head | {
        "operators": operators,
        "limits": {key: each for key, each in limits.items() if each and key in operators},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TARGET", help="ask only these runtimes")
    parser.add_argument("--check", action="store_true", help="fail if a profile would change, and write nothing")
    parser.add_argument("--jobs", type=int, default=2, help="runtimes to ask at once")
    arguments = parser.parse_args()
    if unknown := {*arguments.names} - {*NAMES}:
        sys.exit(f"{unknown.pop()} is not in tools/pins, which has {', '.join(NAMES)}")
    asked = arguments.names or NAMES
    with Pool(arguments.jobs) as workers:
        fresh = dict(zip(asked, workers.map(profile_of, asked, 1), strict=True))
    profiles = {
        name: read_profile(name) for name in NAMES if name not in fresh and (PROFILES / f"{name}.json").exists()
    } | fresh
    for name, profile in profiles.items():
        base = base_of(name)
        if name not in fresh and base not in fresh:
            continue
        path, text = PROFILES / f"{name}.json", profile_text(profile, profiles[base] if base else None)
        if not arguments.check:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"{path} is out of date; run tools/update-targets")


if __name__ == "__main__":
    main()
