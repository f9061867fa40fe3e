"""The file that outlives a run that dies."""

from __future__ import annotations

import os
from contextlib import suppress
from mmap import mmap
from os import close, write
from pathlib import Path

SLOT_BYTES = 512


class Journal:
    """Lines are appended, except the name of the running test.

    A system call for each test would cost a trivial one 3% more, so that name is kept in a line of fixed width that is
    mapped into memory. It is appended instead for a reader that follows the file, and where the line cannot serve.
    """

    def __init__(self, path: Path, head: str, followed: bool) -> None:
        self.path = path
        self.fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0), 0o600)
        self.append(head if followed else f"{head}{' ' * SLOT_BYTES}\n")
        self.span = slice(len(head.encode()), len(head.encode()) + SLOT_BYTES)
        self.slot: mmap | None = None
        with suppress(OSError, ValueError):
            self.slot = None if followed else mmap(self.fd, self.span.stop)

    def append(self, text: str) -> None:
        with suppress(OSError):
            write(self.fd, text.encode())

    def show_running(self, escaped_nodeid: str) -> None:
        element = f'<started nodeid="{escaped_nodeid}"/>'
        padded = element.encode().ljust(SLOT_BYTES)
        if self.slot is not None and len(padded) == SLOT_BYTES:
            self.slot[self.span] = padded
        else:
            self.give_up_slot()
            self.append(element + "\n")

    def give_up_slot(self) -> None:
        if self.slot is not None:
            self.slot[self.span] = b" " * SLOT_BYTES
            self.slot.close()
            self.slot = None

    def close(self) -> None:
        with suppress(OSError):
            self.give_up_slot()
            close(self.fd)
