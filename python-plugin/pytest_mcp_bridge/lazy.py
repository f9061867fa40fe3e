"""Loads the modules that only a failure needs."""

from __future__ import annotations

import sys
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from os.path import dirname
from typing import Any

FOLDER = dirname(__file__)
IN_IMPORT_ORDER = ("mask", "values", "frames", "surroundings", "failure")


@cache
def load(name: str) -> Any:
    """Bypasses pytest's import hook, which uses `open` and `os`: the failing test may have patched them."""
    for earlier in IN_IMPORT_ORDER[: IN_IMPORT_ORDER.index(name)]:
        sys.modules[f"{__package__}.{earlier}"] = load(earlier)
    spec = PathFinder.find_spec(f"{__package__}.{name}", [FOLDER])
    if spec is None or spec.loader is None:
        raise ImportError(f"{FOLDER} has no {name}.py")
    module = module_from_spec(spec)
    # Python 3.9's zip importer has no `exec_module`.
    exec(spec.loader.get_code(spec.name), module.__dict__)  # type: ignore[attr-defined]
    return module
