"""The frames of a traceback, with the locals of those in the project."""

from __future__ import annotations

import sys
from itertools import islice
from linecache import getline
from traceback import walk_tb
from types import FrameType, FunctionType, ModuleType
from typing import Any

from .project import Project
from .values import show

OUTER_FRAMES, INNER_FRAMES = 8, 22
FRAMES_WITH_LOCALS = 8
MOST_LOCALS = 30
MACHINERY = ("_pytest", "pluggy", "importlib", "_frozen_importlib", "_frozen_importlib_external", "pytest_asyncio")


def is_project_file(project: Project, file: str) -> bool:
    """Takes what `Project.relative` returned."""
    if file.startswith(("/", "<")) or file[1:3] == ":/" or "site-packages/" in file:
        return False
    # A whole Python can be installed inside the project, by conda for one.
    python = project.relative(sys.base_prefix)
    return python == "." or not file.startswith(python + "/")


def file_of(project: Project, filename: str) -> str:
    absolute = filename.startswith(("/", "\\")) or filename[1:2] == ":"
    return project.relative(filename) if absolute else f"<{filename.strip('<>')}>"


def is_hidden(frame: FrameType, excinfo: Any) -> bool:
    if str(frame.f_globals.get("__name__")).partition(".")[0] in MACHINERY or "__unittest" in frame.f_globals:
        return True
    try:
        hide = frame.f_locals.get("__tracebackhide__", frame.f_globals.get("__tracebackhide__"))
        return bool(hide(excinfo) if callable(hide) else hide)
    except Exception:
        return False


def locals_of(frame: FrameType) -> dict[str, str]:
    at_top = frame.f_code.co_name == "<module>"
    names = (
        (name, value)
        for name, value in list(frame.f_locals.items())
        if isinstance(name, str)
        and not name.startswith(("@", ".", "__"))
        and not (at_top and issubclass(type(value), (ModuleType, FunctionType, type)))
    )
    return {name: show(value) for name, value in islice(names, MOST_LOCALS)}


def frames_of(project: Project, error: BaseException, excinfo: Any, with_locals: bool) -> list[dict[str, Any]]:
    """Outermost first, from the first frame in the project. A recursion keeps its two ends."""
    places = [
        (frame, line or frame.f_code.co_firstlineno, file_of(project, frame.f_code.co_filename))
        for frame, line in walk_tb(error.__traceback__)
        if not is_hidden(frame, excinfo)
    ]
    ours = [index for index, (_, _, file) in enumerate(places) if is_project_file(project, file)]
    # Library frames give way first: a deep framework must not push out the project's own.
    chosen = ours if len(ours) <= OUTER_FRAMES + INNER_FRAMES else ours[:OUTER_FRAMES] + ours[-INNER_FRAMES:]
    others = sorted(set(range(ours[0] if ours else 0, len(places))).difference(ours))
    valued = ours[:1] + ours[1 - FRAMES_WITH_LOCALS :] if with_locals else []
    frames = []
    for index in sorted(chosen + others[-OUTER_FRAMES:]):
        frame, line, file = places[index]
        described = {"file": file, "line": line, "function": frame.f_code.co_name, "in_project": index in chosen}
        if source := getline(frame.f_code.co_filename, line).strip():
            described["source"] = source
        if index in valued and (values := locals_of(frame)):
            described["locals"] = values
        frames.append(described)
    if isinstance(error, SyntaxError) and isinstance(error.filename, str) and error.lineno:
        file = file_of(project, error.filename)
        place = {"file": file, "line": error.lineno, "function": None, "in_project": is_project_file(project, file)}
        frames.append({**place, "source": (error.text or "").strip()})
    return frames
