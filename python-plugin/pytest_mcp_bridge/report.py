"""The run as JUnit XML: line by line into the journal, and at the end into the report that replaces it."""

from __future__ import annotations

import os
import platform
import re
from contextlib import suppress
from datetime import datetime
from json import dumps
from os import getpid, replace, unlink
from time import time
from typing import Any

from .journal import Journal
from .project import Project

KEPT_REPORTS = 200
KEPT_BYTES = 256 << 20
# Past the first size a failure loses its values and output, and past the second all but its message.
DETAILED_BYTES, TRACED_BYTES = 32 << 20, 64 << 20
UNBATCHED = 100
BATCH_S, QUICKEST_TEST_S = 0.05, 0.0002

ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
SPECIAL = re.compile('[&<>"\x00-\x1f]')


def escape(text: str) -> str:
    """One line of XML. Characters that XML cannot hold are spelled as pytest spells them."""
    if not text.isascii():
        text = re.sub("[\ud800-\udfff\ufffe\uffff]", entity, text)
    return SPECIAL.sub(entity, text) if SPECIAL.search(text) else text


def entity(match: re.Match[str]) -> str:
    return ENTITIES.get(match[0]) or f"#x{ord(match[0]):02X}"


def json_property(name: str, value: dict[str, Any]) -> str:
    text = dumps(value, separators=(",", ":")).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return '<property name="pytest_mcp.{}" value="{}"/>'.format(name, text.replace('"', "&quot;"))


class Report:
    def __init__(self, project: Project, run_id: str | None, facts: dict[str, Any]) -> None:
        self.project = project
        self.started_at = time()
        self.pid = getpid()
        fresh = f"{int(self.started_at * 1000)}-{self.pid}-{os.urandom(4).hex()}"
        self.id = run_id if run_id and re.fullmatch(r"\w[\w-]{0,99}", run_id) else fresh
        self.facts: dict[str, Any] = {}
        self.cases: list[str] = []
        self.counts = {"failure": 0, "error": 0, "skipped": 0, "flakyFailure": 0}
        self.failure_bytes = 0
        self.passes: list[tuple[str, float, str | None]] = []
        self.unflushed_s = 0.0
        self.classnames: dict[str, str] = {}
        timestamp = datetime.fromtimestamp(self.started_at).astimezone().isoformat()
        self.head = f'<testsuites><testsuite name="pytest" timestamp="{timestamp}" hostname="{escape(platform.node())}"'
        # Whoever starts these runs reads the journal as it grows.
        followed = facts.get("origin") in ("watch", "run_tests")
        self.journal = Journal(project.folder("reports") / f"{self.id}.running", self.head + ">\n", followed)
        self.update({"format": 1, "id": self.id, "pid": self.pid, "started_at": self.started_at * 1000, **facts})

    def flush(self, line: str = "") -> None:
        passes, self.passes = self.passes, []
        self.unflushed_s = 0.0
        self.journal.append("".join([self.case(*passed) for passed in passes]) + line)

    def update(self, facts: dict[str, Any]) -> None:
        facts = {key: value for key, value in facts.items() if value is not None}
        self.facts.update(facts)
        self.flush(f"<properties>{json_property('run', facts)}</properties>\n")

    def started(self, nodeid: str) -> None:
        self.journal.show_running(escape(nodeid))

    def case(self, nodeid: str, seconds: float, worker: str | None, error: str = "", result: str = "") -> str:
        nodeid = escape(nodeid)
        scope, _, name = nodeid.rpartition("::")
        if scope not in self.classnames and "[" in scope.partition("::")[2]:  # that "::" was in a parameter
            scope = nodeid[: nodeid.rindex("::", 0, nodeid.index("[", nodeid.index("::")))]
            name = nodeid[len(scope) + 2 :]
        if scope not in self.classnames:
            self.classnames[scope] = re.sub(r"\.py(?=::|$)", "", scope, count=1).replace("/", ".").replace("::", ".")
        if worker:
            error += f'<property name="worker" value="{escape(worker)}"/>'
        line = (
            f'<testcase classname="{self.classnames[scope]}" name="{name}"'
            f' time="{seconds:.3f}"><properties><property name="nodeid" value="{nodeid}"/>{error}</properties>'
            f"{result}</testcase>\n"
        )
        self.cases.append(line)
        return line

    def passed(self, nodeid: str, seconds: float, worker: str | None) -> None:
        """In a long run, quick passes are written in batches. Those that a crash loses count as not run."""
        self.passes.append((nodeid, seconds, worker))
        self.unflushed_s += seconds + QUICKEST_TEST_S
        if self.unflushed_s > BATCH_S or len(self.cases) < UNBATCHED or self.journal.slot is None:
            self.flush()

    def skipped(self, nodeid: str, kind: str, worker: str | None) -> None:
        self.counts["skipped"] += 1
        if self.passes:
            self.flush()
        self.flush(self.case(nodeid, 0, worker, result=f'<skipped type="{kind}"/>'))

    def failed(self, nodeid: str, tag: str, error: dict[str, Any], worker: str | None) -> None:
        self.flush()
        traceback = error.pop("traceback", "")
        if self.failure_bytes > DETAILED_BYTES:
            traced = self.failure_bytes <= TRACED_BYTES
            frames = [{key: frame[key] for key in frame if key != "locals"} for frame in error["frames"][-5:] if traced]
            error = {key: error[key] for key in ("phase", "error_type", "line", "message")} | {"frames": frames}
            error["message"] = error["message"][:300]
            traceback = "[Details cut: this run has too many failures. Run the test alone to get them.]"
        message = escape(error["message"][:1000])
        result = f'<{tag} message="{message}">{escape(traceback)}</{tag}>'
        line = self.case(nodeid, error.get("duration_s", 0), worker, json_property("error", error), result)
        self.counts[tag] += 1
        self.failure_bytes += len(line)
        self.flush(line)

    def publish(self, facts: dict[str, Any]) -> None:
        # A child that a test forked can leave through pytest's own exit path.
        if getpid() != self.pid:
            return
        seconds = round(time() - self.started_at, 3)
        # If the report cannot be written, the journal still tells how the run ended.
        self.update({**facts, "duration_s": seconds})
        self.journal.close()
        folder = self.project.folder("reports")
        counts = ' failures="{failure}" errors="{error}" skipped="{skipped}"'.format_map(self.counts)
        draft = folder / f"{self.id}.tmp"
        draft.write_bytes(
            f'<?xml version="1.0" encoding="utf-8"?>\n{self.head} tests="{len(self.cases)}" time="{seconds}"'
            f"{counts}>\n"
            f"<properties>{json_property('run', self.facts)}</properties>\n"
            f"{''.join(self.cases)}</testsuite></testsuites>\n".encode()
        )
        replace(draft, folder / f"{self.id}.xml")
        with suppress(OSError):
            unlink(self.journal.path)
        drop_old_reports(str(folder))


def drop_old_reports(folder: str) -> None:
    files = []
    for entry in list(os.scandir(folder)):
        with suppress(OSError):
            files.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    total = 0
    for position, (_, size, path) in enumerate(sorted(files, reverse=True)):
        total += size
        if position >= KEPT_REPORTS or (position > 0 and total > KEPT_BYTES):
            with suppress(OSError):
                unlink(path)
