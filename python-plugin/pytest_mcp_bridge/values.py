"""Values and text as they may be written down: bounded, uncoloured and masked."""

from __future__ import annotations

import re
import reprlib
import sys
from itertools import islice
from os import environ
from typing import Any
from warnings import catch_warnings, simplefilter

from .mask import MASK, Masker, is_secret, looks_random

VALUE_LIMIT = 500
# Text is cut loosely, then masked, then cut to size, so that no cut hides a secret's shape from the mask.
SLACK = 2000
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
ENVIRONMENT = re.compile(r"environ\(\{'[^\n]*")
# Fields that name code, and fields whose keys are the user's own names.
IDENTIFIERS = {"file", "function", "phase", "error_type", "op", "scope", "name"}
NAMED_VALUES = {"locals", "params"}
LIMITS = {"traceback": 30_000, "message": 8000, "output": 8000, "left": 2000, "right": 2000}


class BoundedRepr(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 4
        self.maxlist = self.maxtuple = self.maxset = self.maxfrozenset = self.maxdeque = self.maxdict = 30
        self.maxstring = self.maxlong = SLACK
        self.allowance = 300

    def repr1(self, x: Any, level: int) -> str:
        self.allowance -= 1
        if self.allowance < 0:
            return "..."
        # reprlib goes by the class's name alone, which would take numpy's or the user's `array` for the built-in one.
        return super().repr1(x, level) if type(x).__module__ == "builtins" else self.repr_instance(x, level)

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        if x and level <= 0:
            return "{...}"
        if "PATH" in x and x["PATH"] == environ.get("PATH"):
            return "<a copy of the environment>"
        pairs = [f"{self.repr1(k, level - 1)}: {self.repr1(v, level - 1)}" for k, v in islice(x.items(), self.maxdict)]
        return "{" + ", ".join(pairs + ["..."] * (len(x) > self.maxdict)) + "}"

    def repr_instance(self, x: Any, level: int) -> str:
        kind: Any = type(x)
        # "<Cart object at 0x7f…>" tells nothing. A library's fields would tell too much.
        plain = kind.__repr__ is object.__repr__ and level >= self.maxlevel - 1 and getattr(x, "__dict__", None)
        if plain and "-packages" not in str(getattr(sys.modules.get(kind.__module__), "__file__", "")):
            fields = [f"{name}={self.repr1(value, level - 1)}" for name, value in islice(vars(x).items(), self.maxdict)]
            return f"{kind.__name__}({', '.join(fields)})"
        return repr(x[: 2 * SLACK] if type(x) in (bytes, bytearray) else x)[: 2 * SLACK]


def show(value: object) -> str:
    """A repr that is not yet masked."""
    try:
        with catch_warnings():
            simplefilter("ignore")
            return BoundedRepr().repr(value)[: 2 * SLACK]
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return f"<{type(value).__name__}, whose repr raised {type(error).__name__}>"


def comparison(left: object, op: str, right: object) -> dict[str, str]:
    return {"left": show(left), "op": op, "right": show(right)}


def clip(text: str, limit: int) -> str:
    """Keeps both ends: a traceback or a log says most in its last lines."""
    if len(text) <= limit:
        return text
    head, tail = limit // 2 - 20, limit // 2 - 20
    return f"{text[:head]}… [{len(text) - head - tail} characters cut] …{text[-tail:]}"


class Cleaner(Masker):
    def __init__(self) -> None:
        super().__init__()
        self.from_environment = [
            value for name, value in environ.items() if is_secret(name, value) and looks_random(value)
        ]

    def first_pass(self, name: str, text: str, limit: int) -> str:
        cut = len(text) - 2 * (limit + SLACK)
        parts = [text[: limit + SLACK], text[-limit - SLACK :]] if cut > 0 else [text]
        for index, part in enumerate(parts):
            part = ENVIRONMENT.sub("environ(...)", COLOUR.sub("", part))
            for value in self.from_environment:
                part = part.replace(value, MASK)
            parts[index] = self.value(name, part)
        if cut <= 0:
            return parts[0]
        half = limit // 2 - 20
        return f"{parts[0][:half]}… [{len(text) - 2 * half} characters cut] …{parts[1][-half:]}"

    def walk(self, value: Any, field: str, name: str, last: bool) -> Any:
        if isinstance(value, list):
            return [self.walk(item, field, name, last) for item in value]
        if isinstance(value, dict):
            if field in NAMED_VALUES or field == "output":
                return {key: self.walk(item, field, key, last) for key, item in value.items()}
            return {key: self.walk(item, key, "", last) for key, item in value.items()}
        if not isinstance(value, str) or field in IDENTIFIERS:
            return value
        limit = LIMITS.get(field, VALUE_LIMIT)
        return clip(self.repeats(value), limit) if last else self.first_pass(name, value, limit)


def safe_record(record: dict[str, Any]) -> dict[str, Any]:
    cleaner = Cleaner()
    return dict(cleaner.walk(cleaner.walk(record, "", "", last=False), "", "", last=True))


def safe_text(text: str, name: str = "") -> str:
    cleaner = Cleaner()
    return clip(cleaner.repeats(cleaner.first_pass(name, text, LIMITS["message"])), LIMITS["message"])


def safe_arguments(args: list[str], selectors: set[str]) -> list[str]:
    return [
        arg if arg in selectors else safe_text(arg, flag if flag.startswith("--") and arg[:1] != "-" else "")
        for flag, arg in zip(["", *args], args)
    ]
