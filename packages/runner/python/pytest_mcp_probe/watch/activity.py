"""Tells the watch process what the tests do to the project's files, so that it can tell their writes from saves."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Generator
from os import O_RDWR, O_WRONLY, fsdecode, getcwd
from os.path import isabs, join
from time import time
from types import FrameType
from typing import Any

import pytest

from .plan import Log, Plan

# For each audit event that changes a file: which arguments are paths, each with the one that may name its folder.
_CHANGES: dict[str, dict[int, int | None]] = {
    "os.rename": {0: 2, 1: 3},
    "os.remove": {0: 1},
    "os.truncate": {0: None},
    "os.utime": {0: 3},
    "os.chmod": {0: 2},
    "os.link": {1: 3},
    "os.symlink": {1: 2},
    "shutil.rmtree": {0: None},
    "sqlite3.connect": {0: None},
}
_CHILDREN = {"subprocess.Popen", "os.system", "os.fork", "os.posix_spawn", "os.spawn"}
_EVENTS = frozenset({"open", "os.putenv", *_CHANGES, *_CHILDREN})


class Activity:
    def __init__(
        self, plan: Plan, log: Log, on_read: Callable[[str], None], on_putenv: Callable[[str, FrameType], None]
    ) -> None:
        self._plan = plan
        self._log = log
        self._on_read = on_read
        self._on_putenv = on_putenv
        self._read: set[str] = set()
        self._test: str | None = None
        self._has_child = False
        self.read_on_import: set[str] = set()

    def listen(self) -> None:
        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _EVENTS:
                # An exception here would be raised in the test.
                try:
                    self._on_event(event, arguments)
                except Exception:
                    return

        sys.addaudithook(hook)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, None, None]:
        self._test = item.nodeid
        yield
        if self._has_child:
            self._log.say(child_ended=item.nodeid, at=time() * 1000)
        self._test, self._has_child = None, False

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _CHILDREN:
            if self._test is not None and not self._has_child:
                self._has_child = True
                self._log.say(child_started=self._test, at=time() * 1000)
        elif event == "os.putenv":
            self._on_putenv(fsdecode(arguments[0]), sys._getframe())
        elif event != "open":
            for path, folder in _CHANGES[event].items():
                if folder is None or arguments[folder] in (None, -1):
                    self._on_write(arguments[path])
        elif arguments[2] & (O_WRONLY | O_RDWR):
            self._on_write(arguments[0])
        else:
            self._on_open(arguments[0])

    def _on_write(self, path: Any) -> None:
        file = self._project_file(path)
        if file is not None:
            self._log.say(wrote=file, at=time() * 1000)

    def _on_open(self, path: Any) -> None:
        if isinstance(path, int) or fsdecode(path).endswith((".py", ".pyc")):
            return
        file = self._project_file(path)
        if file is None:
            return
        self._on_read(join(self._plan.root, file.replace("/", os.sep)))
        if self._test is None:
            self.read_on_import.add(file)
        if file not in self._read:
            self._read.add(file)
            self._log.say(read=file)

    def _project_file(self, path: Any) -> str | None:
        if isinstance(path, int):
            return None
        name = fsdecode(path)
        if "__pycache__" in name or ".pytest-mcp" in name:
            return None
        return self._plan.project.relative(name if isabs(name) else join(getcwd(), name))
