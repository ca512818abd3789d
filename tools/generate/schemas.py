"""Writes src/schema/tables/ from the installed onnx and from schema_vendor.py. Run it through tools/update-onnx."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import numpy
import onnx
import schema_facts
from attribute_notes import AttributeNotes
from schema_facts import UNBOUNDED, Attribute, Constants, Operands, Schema, TypeParameter
from schema_vendor import vendor_release

OUTPUT = Path(__file__).resolve().parents[2] / "src/schema/tables"

# As TypeForm in src/schema/type_set.h.
FORMS = {
    "tensor(": "TENSOR",
    "sparse_tensor(": "SPARSE_TENSOR",
    "seq(tensor(": "SEQUENCE",
    "optional(tensor(": "OPTIONAL",
    "optional(seq(tensor(": "OPTIONAL_SEQUENCE",
    "map(int64,": "INT64_MAP",
    "map(string,": "STRING_MAP",
    "seq(map(int64,": "SEQUENCE_OF_INT64_MAP",
    "seq(map(string,": "SEQUENCE_OF_STRING_MAP",
}

# As Constants in src/schema/schema.h.
C_TYPES = {int: "int64_t", float: "float", str: "char *const"}
MEMBERS = {int: "integers", float: "reals", str: "strings"}


class Pool:
    """C definitions that equal values share. Each is named after its first user."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}

    def add(self, name: str, definition: str) -> str:
        """`definition` has "@" for the name. Returns the name that it goes by."""
        return self.names.setdefault(definition, name)

    def lines(self) -> list[str]:
        by_name = sorted(self.names.items(), key=lambda entry: entry[1])
        return [definition.replace("@", name, 1) for definition, name in by_name]


def identifier(text: str) -> str:
    return re.sub(r"\W+", "_", text).strip("_")


def domain_tag(domain: str) -> str:
    return identifier(domain.removeprefix("ai.").removeprefix("com.")) or "onnx"


def literal(value: float | str) -> str:
    if isinstance(value, float):
        return f"{numpy.float32(value)!s}f"
    return json.dumps(value)


def braced(items: Iterable[str]) -> str:
    return "{" + ", ".join(items) + "}"


def flags(**named: bool) -> list[str]:
    return [f".{name} = true" for name, is_set in named.items() if is_set]


def form_and_element(type_name: str) -> tuple[str, str]:
    opened = re.sub(r",\s*(tensor\()?", ",", type_name).rstrip(")")
    element = re.split(r"[(,]", opened)[-1]
    return FORMS[opened.removesuffix(element)], element.upper()


class Tables:
    def __init__(self) -> None:
        self.notes = AttributeNotes()
        self.element_sets = Pool()
        self.type_sets = Pool()
        self.type_lists = Pool()
        self.operand_lists = Pool()
        self.constant_lists = Pool()
        self.attribute_lists = Pool()

    def type_set(self, name: str, allowed: frozenset[str]) -> str:
        members = [form_and_element(type_name) for type_name in allowed]
        if len(allowed) == 1:
            name = "only_" + "_".join(members[0]).lower()
        fields = []
        for form in FORMS.values():
            if elements := sorted({element for its_form, element in members if its_form == form}):
                bits = " | ".join(f"E({element})" for element in elements)
                if len(elements) > 3:
                    bits = self.element_sets.add(f"{name}_{form}".upper(), f"#define @ ({bits})")
                fields.append(f"[FORM_{form}] = {bits}")
        return self.type_sets.add(name, f"static const TypeSet @ = {{{braced(fields)}}};")

    def types(self, user: str, types: tuple[TypeParameter, ...]) -> str:
        rows = (
            braced([literal(t.name) if t.name else "NULL", "&" + self.type_set(f"{user}_{t.name}", t.allowed)])
            for t in types
        )
        return self.type_lists.add(f"{user}_types", f"static const TypeParameter @[] = {braced(rows)};")

    def operands(self, name: str, operands: Operands) -> str:
        if not operands.items:
            return "NO_OPERANDS"
        rows = (f"{'MIXED' if o.is_heterogeneous else o.option}({literal(o.name)}, {o.type})" for o in operands.items)
        name = self.operand_lists.add(name, f"static const OperandSchema @[] = {braced(rows)};")
        most = "SCHEMA_UNBOUNDED" if operands.most == UNBOUNDED else operands.most
        if operands.allowed_counts:
            counts = " | ".join(f"1u << {count}" for count in operands.allowed_counts)
            return f"OPERANDS_IN_COUNTS({name}, {operands.fewest}, {most}, {counts})"
        return f"OPERANDS({name}, {operands.fewest}, {most})"

    def constant_list(self, name: str, values: Constants) -> str:
        if len(values) == 1:
            name = f"{type(values[0]).__name__}_{identifier(literal(values[0]).replace('-', '_minus_'))}"
        c_type = C_TYPES[type(values[0])]
        return self.constant_lists.add(name, f"static const {c_type} @[] = {braced(map(literal, values))};")

    def attribute(self, user: str, schema: Schema, attribute: Attribute) -> str:
        name = f"{user}_{attribute.name}"
        description = self.notes.description(schema, attribute)
        fields = [literal(attribute.name), literal(description), f".type = ATTRIBUTE_{attribute.type}"]
        fields += flags(is_required=attribute.is_required, has_default=attribute.default == ())
        if default := attribute.default:
            fields.append(f"DEFAULT({MEMBERS[type(default[0])]}, {self.constant_list(f'{name}_default', default)})")
        if values := self.notes.values(schema, attribute):
            known = self.constant_list(f"{name}_values", values.allowed or values.listed)
            fields.append(
                f"VALUES({MEMBERS[type(values.listed[0])]}, {known}, {len(values.listed)}, {len(values.allowed)})"
            )
        return braced(fields)

    def attributes(self, user: str, schema: Schema) -> str:
        rows = "".join(f"  {self.attribute(user, schema, attribute)},\n" for attribute in schema.attributes)
        return self.attribute_lists.add(f"{user}_attributes", f"static const AttributeSchema @[] = {{\n{rows}}};")

    def schema(self, schema: Schema) -> str:
        tag = domain_tag(schema.domain)
        user = f"{tag}_{schema.name}_{schema.since}".removeprefix("onnx_")
        fields = [tag, schema.name, str(schema.since), schema.origin]
        fields += [self.operands(f"{user}_inputs", schema.inputs), self.operands(f"{user}_outputs", schema.outputs)]
        fields.append(f"TYPES({self.types(user, schema.types)})")
        if schema.attributes:
            fields.append(f"ATTRIBUTES({self.attributes(user, schema)})")
        fields += flags(
            is_deprecated=schema.is_deprecated,
            takes_any_attribute=schema.takes_any_attribute,
            has_function_body=schema.has_function_body,
            lacks_inference=schema.lacks_inference,
        )
        return f"SCHEMA({', '.join(fields)})"


def write(name: str, *sections: list[str]) -> None:
    sources = f"onnx {onnx.__version__} and onnxruntime {vendor_release()}"
    header = [f"// Generated by tools/update-onnx from {sources}. Do not edit.", "// clang-format off"]
    (OUTPUT / f"{name}.gen.inc").write_text("\n\n".join("\n".join(lines) for lines in (header, *sections)) + "\n")


def main() -> None:
    schemas = schema_facts.all_schemas()
    domains = schema_facts.all_domains(schemas)
    experimental = schema_facts.experimental_operators(schemas)
    tables = Tables()
    # The oldest user names what is shared, so a new release renames little.
    by_age = sorted(schemas, key=lambda schema: (schema.origin != "STANDARD", schema.domain, schema.since, schema.name))
    rows = {schema: tables.schema(schema) for schema in by_age}
    tables.notes.finish()

    write(
        "domains",
        [f'#define ONNX_RELEASE "{onnx.__version__}"', f"#define NEWEST_IR {onnx.IR_VERSION}"],
        [f"#define DOMAIN_{domain_tag(domain.name)} {literal(domain.name)}" for domain in domains],
        [
            "static const Domain domains[] = {",
            *(f"  {{DOMAIN_{domain_tag(d.name)}, {d.newest}, SCHEMA_{d.origin}}}," for d in domains),
            "};",
        ],
        [f"static const char *const experimental_operators[] = {braced(map(literal, experimental))};"],
    )
    write("types", tables.element_sets.lines(), tables.type_sets.lines(), tables.type_lists.lines())
    write("operands", tables.operand_lists.lines())
    write("attributes", tables.constant_lists.lines(), tables.attribute_lists.lines())
    write("schemas", [rows[schema] for schema in schemas])


if __name__ == "__main__":
    main()
