"""The tokens that models and cases are made of."""

import re

SPACE = re.compile(r"(?:\s+|#.*)*")
STRING = r'"(?:[^"\\\n]|\\.)*"'
NUMBER = r"[-+]?(?:0x[0-9a-fA-F]+|\d+(?:\.(?!\.)\d*)?(?:[eE][-+]?\d+)?|\.\d+|inf\b|nan\b)"
NAME = r"[\w./]+"
ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"\\": b"\\", b'"': b'"'}


class CaseError(Exception):
    """A case is miswritten."""


def unquote(quoted):
    def unescape(match):
        code = match[1]
        if len(code) == 3:
            return bytes.fromhex(code[1:].decode())
        if code not in ESCAPES:
            raise CaseError(f"unknown escape in {quoted}")
        return ESCAPES[code]

    return re.sub(rb"\\(x[0-9a-fA-F]{2}|.)", unescape, quoted[1:-1].encode())


class Scanner:
    def __init__(self, text):
        self.text = text
        self.position = 0
        self.advance(0)

    def advance(self, position):
        self.position = SPACE.match(self.text, position).end()

    def rest(self):
        return self.text[self.position :]

    def at_end(self):
        return self.position == len(self.text)

    def fail(self, wanted):
        found = repr(self.rest().splitlines()[0][:60]) if not self.at_end() else "the end"
        raise CaseError(f"expected {wanted}, found {found}")

    def finish(self):
        if not self.at_end():
            self.fail("the end")

    def sees(self, pattern):
        return re.compile(pattern).match(self.text, self.position)

    def take(self, pattern):
        match = self.sees(pattern)
        if not match:
            return None
        self.advance(match.end())
        return match[0]

    def need(self, pattern, wanted):
        return self.take(pattern) or self.fail(wanted)

    def accept(self, literal):
        found = self.text.startswith(literal, self.position)
        if found:
            self.advance(self.position + len(literal))
        return found

    def expect(self, literal):
        if not self.accept(literal):
            self.fail(repr(literal))

    def items(self, opening, closing):
        """Yields at the start of each item of a comma-separated list, for the caller to read it."""
        self.expect(opening)
        while not self.accept(closing):
            yield
            if not self.accept(","):
                self.expect(closing)
                return

    def string(self):
        return unquote(self.need(STRING, "a string"))

    def strings(self):
        return [self.string() for _ in iter(lambda: bool(self.sees('"')), False)]

    def name(self):
        if self.sees('"'):
            return self.string()
        name = self.need(NAME, "a name")
        return b"" if name == "_" else name.encode()

    def number(self):
        text = self.need(NUMBER, "a number")
        if "x" in text:
            return int(text, 16)
        return int(text) if text.lstrip("+-").isdigit() else float(text)

    def pairs(self, read_value):
        """Reads `["key": value, ...]`."""
        pairs = []
        for _ in self.items("[", "]"):
            key = self.string()
            self.expect(":")
            pairs.append((key, read_value()))
        return pairs
