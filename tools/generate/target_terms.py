"""What a predicate may say of a trial node, in the words of docs/profiles.md."""

import keyword
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

FLOATS = ("bfloat16", "double", "float", "float16")
FLOAT8S = ("float8e4m3fn", "float8e4m3fnuz", "float8e5m2", "float8e5m2fnuz", "float8e8m0")
# A string with more values than this is free text, such as an equation.
MOST_WORDS = 16
# Integer attributes that name one of several things.
ENUMERATIONS = {"mode", "qk_matmul_output_mode", "softmax_precision", "stash_type", "precision", "p", "bits"}
# Pairs of numbers that kernels compare.
RESIZED = [(f"shape(Y)[{i}]", f"shape(X)[{i}]") for i in (0, 1, -1)] + [(f"scales[{i}]", "1") for i in (0, 1, -1)]
RESIZED += [
    ("(scales[1] - 1) * (scales[-1] - 1)", "0"),
    ("(shape(Y)[1] - shape(X)[1]) * (shape(Y)[-1] - shape(X)[-1])", "0"),
]
COMPARED = {
    "Attention": [("q_num_heads", "shape(Q)[1]"), ("kv_num_heads", "shape(K)[1]"), ("shape(V)[-1]", "shape(K)[-1]")],
    "ConvTranspose": [(f"pads[{i}]", f"pads[{i + axes}]") for axes in (1, 2, 3) for i in range(axes)],
    "LayerNormalization": [("size(Scale)", "shape(X)[-1]"), ("size(B)", "size(Scale)")],
    "Resize": RESIZED,
    "TfIdfVectorizer": [("max_gram_length", "len(ngram_counts)")],
    "Upsample": RESIZED,
}


@dataclass
class Operand:
    element: str | None
    dims: list[Any] | None  # a number, a formula or None for each
    is_constant: bool | None  # None for an output
    values: list[float] | None
    is_index: bool  # its schema allows it no type but int32 and int64

    def __getitem__(self, index: int) -> float:
        return (self.values or [])[index]


class Term(NamedTuple):
    kind: str  # a key of TESTS
    text: str


Terms = dict[Term, Any]  # what is not known, or absent, is left out


def list_terms(name: str, values: Sequence[Any]) -> Terms:
    terms: Terms = {Term("count", f"len({name})"): len(values)}
    if values and isinstance(values[0], str):
        terms[Term("word", f"{name}[0]")] = values[0]
    elif values and all(map(math.isfinite, values)):
        terms |= {Term("number", f"min({name})"): min(values), Term("number", f"max({name})"): max(values)}
        terms[Term("order", f"min({name}) {{}} max({name})")] = min(values) - max(values)
    return terms


def attribute_terms(name: str, value: Any) -> Terms:
    if isinstance(value, list):
        return list_terms(name, value)
    kinds = {str: "word", int: "choice" if name in ENUMERATIONS else "integer", float: "real"}
    return {Term(kinds[type(value)], name): value} if type(value) in kinds else {}


def operand_terms(name: str, operand: Operand) -> Terms:
    terms: Terms = {Term("type", f"type({name})"): operand.element}
    if operand.is_constant is not None:
        terms[Term("truth", f"constant({name})")] = operand.is_constant
    if operand.dims is not None:
        is_static = all(isinstance(size, int) for size in operand.dims)
        terms[Term("count", f"rank({name})")] = len(operand.dims)
        terms[Term("size", f"size({name})")] = math.prod(operand.dims) if is_static else None
        if operand.is_constant is not None:
            terms[Term("truth", f"static({name})")] = is_static
    # The elements of data and weights decide nothing.
    kinds = {"order"} if "zero_point" in name else {"number", "order"} if name == "scales" else set()
    if operand.is_index:
        kinds = {"number", "count"} if len(operand.dims or ()) <= 1 else {"number"}
    listed = {} if operand.values is None else list_terms(name, operand.values)
    return terms | {term: value for term, value in listed.items() if term.kind in kinds}


def difference(left: str, right: str, members: dict[str, Any]) -> float | None:
    functions = {
        "shape": lambda operand: operand.dims,
        "rank": lambda operand: len(operand.dims),
        "size": lambda operand: math.prod(operand.dims),
    }
    with suppress(TypeError, IndexError, NameError, AttributeError, ZeroDivisionError):
        return float(eval(f"{left} - {right}", members | functions))
    return None


def terms_of(operator: str, opset: int, names: dict[str, bool], stated: set[str], members: dict[str, Any]) -> Terms:
    """`names` says for each in any version whether it was ever an attribute. `members` has the defaults too."""
    terms: Terms = {Term("opset", "opset()"): opset}
    for name in (name for name in names if name.isidentifier() and not keyword.iskeyword(name)):
        member = members.get(name)
        # What is absent is neither.
        terms |= {Term("truth", f"{each}({name})"): False for each in ("constant", "static")}
        terms[Term("truth" if names[name] else "presence", f"has({name})")] = name in stated
        if isinstance(member, Operand):
            del terms[Term("truth", f"constant({name})")], terms[Term("truth", f"static({name})")]
            if names[name] and member.values is not None:
                terms |= list_terms(name, member.values) | (
                    attribute_terms(name, member[0]) if len(member.values) == 1 else {}
                )
        terms |= operand_terms(name, member) if isinstance(member, Operand) else attribute_terms(name, member)
    first = next((name for name, member in members.items() if isinstance(member, Operand)), "")
    pairs = [(f"(axis + 1) % rank({first})", "0")] if isinstance(members.get("axis"), int) else []
    for left, right in pairs + COMPARED.get(operator, []):
        terms[Term("order", f"{left} {{}} {right}")] = difference(left, right, members)
    return {term: value for term, value in terms.items() if value is not None}


Test = tuple[str, Callable[[Any], bool]]  # its text has {} for the term


def tuple_text(values: Sequence[Any]) -> str:
    return "(" + ", ".join(map(repr, values)) + ("," if len(values) == 1 else "") + ")"


def comparisons(signs: str, values: Sequence[Any]) -> Iterator[Test]:
    for sign in signs.split():
        for value in values:
            yield f"{{}} {sign} {value!r}", eval(f"lambda x: x {sign} {value!r}")


def outside(values: Sequence[Any]) -> Test:
    return f"{{}} not in {tuple_text(values)}", lambda x: x not in values


def order_tests(term: Term) -> list[Test]:
    return [(term.text.format(sign), eval(f"lambda x: x {sign} 0")) for sign in ("!=", "==", ">", "<")]


def tests_of(term: Term, seen: list[Any], versions: Sequence[int]) -> list[Test]:
    """`seen` are the term's values in valid nodes. No test names a size, since those of the trials are all small."""
    match term.kind:
        case "truth" | "presence":
            return [("{}", bool), ("not {}", lambda x: not x)]
        case "word" | "choice" if len(seen) > MOST_WORDS:
            return []
        case "word" | "choice":
            pairs = [(f"{{}} in {tuple_text(pair)}", pair.__contains__) for pair in combinations(seen[:6], 2)]
            return [*comparisons("==", seen), *pairs, *comparisons("!=", seen), *([outside(seen)] if seen else [])]
        case "type":
            return [*comparisons("== !=", seen), outside(FLOATS), outside(FLOAT8S)]
        case "count":
            return [*comparisons("> == < !=", [count for count in seen if count <= 8])]
        case "size":
            return [*comparisons("> ==", [1]), *comparisons("==", [0])]
        case "integer":
            return [
                *comparisons("== < >", [0, 1]),
                outside((0, 1)),
                *comparisons("!=", [0, 1]),
                ("{} % 2 == 0", lambda x: x % 2 == 0),
            ]
        case "number":
            return [*comparisons("== < <= > !=", [0]), *comparisons("> == < != <=", [1])]
        case "real":
            return [*comparisons("== < <= >", [0])]
        case "opset":
            return [*comparisons("< >=", versions)]
    return order_tests(term)


# Of two atoms that hold for the same nodes, the one of the earlier kind is the likelier cause.
KINDS = ("presence", "word", "choice", "integer", "type", "truth", "count", "real", "order", "number", "size", "opset")


def atoms_of(nodes: Sequence[Terms], faulty: int, versions: Sequence[int]) -> dict[str, int]:
    """Each comparison, with a bit for each node that it holds for."""
    by_value: dict[Term, dict[Any, int]] = defaultdict(lambda: defaultdict(int))
    for index, terms in enumerate(nodes):
        for term, value in terms.items():
            by_value[term][value] |= 1 << index
    atoms: dict[int, str] = {0: "", (1 << len(nodes)) - 1: ""}
    for term in sorted(by_value, key=lambda term: KINDS.index(term.kind)):
        values = by_value[term]
        seen = sorted(
            value for value, bits in values.items() if bits & ~faulty and re.fullmatch(r"[\w.+-]*", str(value))
        )
        for text, holds in tests_of(term, seen, versions):
            atoms.setdefault(sum(bits for value, bits in values.items() if holds(value)), text.format(term.text))
    return {text: bits for bits, text in atoms.items() if text}
