"""What the watch process asks of one run, and the log in which the run answers."""

from __future__ import annotations

import contextlib
import json
import os
from dataclasses import dataclass
from functools import cached_property
from json import dumps
from os import write
from pathlib import Path

from pytest_mcp_probe.project import Project


@dataclass(frozen=True)
class Plan:
    """Paths and node ids are relative to `root`."""

    root: str
    memory: str
    log: str
    changed: list[str]
    failing: list[str]
    keep_order: bool
    affected_only: bool
    failed_only: bool
    file_filter: str
    name_filter: str

    @classmethod
    def read(cls, path: str) -> Plan:
        return cls(**json.loads(Path(path).read_text(encoding="utf-8")))

    @property
    def filtered(self) -> bool:
        return bool(self.failed_only or self.file_filter or self.name_filter)

    @cached_property
    def project(self) -> Project:
        return Project(self.root)


class Log:
    """One JSON object a line. It keeps working while a test has patched `open`, `os` or `json`."""

    def __init__(self, path: str) -> None:
        self._descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)

    def say(self, **fields: object) -> None:
        with contextlib.suppress(OSError):
            write(self._descriptor, dumps(fields).encode() + b"\n")
