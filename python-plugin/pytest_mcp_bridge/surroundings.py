"""What stood around a failing test: its definition, parameters and fixtures, and modules from odd places."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import lru_cache
from inspect import unwrap
from os import listdir
from os.path import dirname, isfile, join
from typing import Any

from .frames import file_of, is_project_file
from .project import Project
from .values import show


def surroundings(project: Project, node: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    # Each is optional, and a collector or another plugin's item lacks most of them.
    with suppress(Exception):
        found["params"] = {name: show(value) for name, value in list(node.callspec.params.items())[:30]}
    with suppress(Exception):
        path, line, _ = node.reportinfo()
        found["definition"] = {"file": project.relative(path), "line": line + 1}
    with suppress(Exception):
        definitions = node._fixtureinfo.name2fixturedefs
        used = [definitions[name][-1] for name in node.fixturenames if definitions.get(name)]
        fixtures = [
            fixture_of(project, one) for one in used if one.argname not in found.get("params", ()) or one.params
        ]
        found["fixtures"] = [one for one in fixtures if "file" in one or one["name"] in node._fixtureinfo.argnames][:40]
    with suppress(Exception):
        found["odd_imports"] = odd_imports(project, len(sys.modules))
    return {key: value for key, value in found.items() if value}


def fixture_of(project: Project, definition: Any) -> dict[str, Any]:
    fixture = {"name": definition.argname, "scope": definition.scope}
    code = getattr(unwrap(definition.func), "__code__", None)
    if code and is_project_file(project, file := file_of(project, code.co_filename)):
        fixture.update(file=file, line=code.co_firstlineno)
    return fixture


def modules_in(folder: str) -> set[str]:
    try:
        entries = listdir(folder)
    except OSError:
        return set()
    return {
        name.removesuffix(".py")
        for name in entries
        if name.endswith(".py") or isfile(join(folder, name, "__init__.py"))
    }


@lru_cache(maxsize=1)
def odd_imports(project: Project, _loaded: int) -> dict[str, str]:
    """Project files that shadow a library, and the project's own packages when they came from elsewhere."""
    own = modules_in(project.root) | modules_in(join(project.root, "src"))
    standard = modules_in(dirname(unwrap.__code__.co_filename)) - {"test"}
    installed = set().union(*(modules_in(folder) for folder in sys.path if folder.endswith("-packages")))
    odd = {}
    for name, module in list(sys.modules.items()):
        # A lazy module would load on any ordinary attribute access.
        with suppress(Exception):
            path = object.__getattribute__(module, "__dict__")["__file__"]
            if "." in name or name in ("__main__", "conftest"):
                continue
            file = file_of(project, path)
            shadows = name in standard or (name in installed and not file.endswith("__init__.py"))
            if shadows if is_project_file(project, file) else name in own:
                odd[name] = file
    return dict(list(odd.items())[:10])
