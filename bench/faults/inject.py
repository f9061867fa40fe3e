"""Makes labelled scenarios: python inject.py PROJECT PACKAGE SEED COUNT PYTEST_ARG... prints them as JSON.

A fault is kept when, alone, it breaks some tests and not most. A test is labelled with the one fault that breaks it
alone, and with null when several do. PROJECT is left as it was found. Needs os.fork.
"""

from __future__ import annotations

import dataclasses
import json
import os
import random
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

import mutations
import pytest
from mutations import Edit

MOST_BROKEN = 60
HARMLESS_EDITS = 20


class Recorder:
    def __init__(self, package: str) -> None:
        self.prefix = os.path.abspath(package) + os.sep
        self.failed: set[str] = set()
        self.lines: set[tuple[str, int]] = set()

    def trace(self, frame: FrameType, event: str, arg: object) -> Any:
        if not frame.f_code.co_filename.startswith(self.prefix):
            return None
        self.lines.add((frame.f_code.co_filename, frame.f_lineno))
        return self.trace

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failed.add(report.nodeid)


def run(package: str, args: list[str], cpu_seconds: float, traced: bool = False) -> dict[str, Any] | None:
    """Runs pytest in a fork. None when it hangs, dies or cannot collect."""
    reader, writer = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(1, 2)
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            signal.alarm(int(10 * cpu_seconds))
            recorder, started = Recorder(package), time.process_time()
            sys.settrace(recorder.trace if traced else None)
            status = pytest.main([*args, "-q", "--tb=no", "-p", "no:cacheprovider"], [recorder])
            sys.settrace(None)
            result = {"failed": sorted(recorder.failed), "lines": sorted(recorder.lines)}
            with os.fdopen(writer, "w") as pipe:
                json.dump({**result, "cpu": time.process_time() - started} if status < 2 else None, pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        answer: dict[str, Any] | None = json.loads(pipe.read() or "null")
    os.waitpid(pid, 0)
    return answer


def write(file: str, text: str) -> None:
    Path(file).write_text(text, "utf-8")
    for stale in Path(file).parent.glob(f"__pycache__/{Path(file).stem}.*"):
        stale.unlink()


@contextmanager
def applied(edits: list[Edit]) -> Iterator[None]:
    originals = {edit.file: Path(edit.file).read_text("utf-8") for edit in edits}
    try:
        for file, text in originals.items():
            changed = {edit.line: edit.after for edit in edits if edit.file == file}
            write(file, "\n".join(changed.get(number, line) for number, line in enumerate(text.split("\n"), 1)))
        yield
    finally:
        for file, text in originals.items():
            write(file, text)


class Injector:
    def __init__(self, package: str, args: list[str]) -> None:
        self.package, self.args = package, args
        traced, plain = run(package, args, 300, traced=True), run(package, args, 300)
        if not traced or not plain or plain["failed"]:
            raise SystemExit(f"The suite must pass before faults go in: {plain and plain['failed']}")
        self.cpu_seconds = 2 * plain["cpu"] + 1
        ran = {(Path(os.path.relpath(file)).as_posix(), line) for file, line in traced["lines"]}
        sources = {file: Path(file).read_text("utf-8") for file in sorted({f for f, _ in ran}) if "test" not in file}
        self.faults = [e for f, text in sources.items() for e in mutations.faults(f, text) if (f, e.line) in ran]
        self.harmless = [e for f, text in sources.items() for e in mutations.harmless(f, text) if (f, e.line) in ran]

    def broken_by(self, edits: list[Edit], *extra: str) -> list[str] | None:
        with applied(edits):
            result = run(self.package, [*self.args, *extra], self.cpu_seconds)
        return result["failed"] if result else None

    def choose_faults(self, rng: random.Random) -> dict[Edit, list[str]]:
        chosen: dict[Edit, list[str]] = {}
        wanted = rng.randint(3, 6)
        while len(chosen) < wanted:
            # Drawing a line first keeps the kinds that fit many nodes of a line from crowding out the others.
            spot = rng.choice(sorted({(edit.file, edit.line) for edit in self.faults}))
            here = [edit for edit in self.faults if (edit.file, edit.line) == spot]
            kind = rng.choice(sorted({edit.kind for edit in here}))
            edit = rng.choice([edit for edit in here if edit.kind == kind])
            if any((edit.file, edit.function) == (other.file, other.function) for other in chosen):
                continue
            broken = self.broken_by([edit], f"--maxfail={MOST_BROKEN + 1}")
            # Most faults break one test, which leaves nothing to group, so only some of those are kept.
            if not broken or not rng.randint(1, 4) <= len(broken) <= MOST_BROKEN:
                continue
            trial = {**chosen, edit: broken}
            if all(set(trial[one]).difference(*(trial[o] for o in trial if o != one)) for one in trial):
                chosen = trial
        return chosen

    def choose_harmless(self, rng: random.Random, faults: list[Edit]) -> list[Edit]:
        """Half of them share a file with a fault, where there is room."""
        near = [edit for edit in self.harmless if edit.file in {fault.file for fault in faults}]
        chosen: list[Edit] = []
        for pool, until in ((near, HARMLESS_EDITS // 2), (self.harmless, HARMLESS_EDITS)):
            for edit in rng.sample(pool, len(pool)):
                clear = all(edit.file != other.file or abs(edit.line - other.line) > 1 for other in faults + chosen)
                if clear and len(chosen) < until:
                    chosen.append(edit)
        return chosen

    def scenario(self, rng: random.Random) -> dict[str, Any]:
        while True:
            alone = self.choose_faults(rng)
            failing, edits = self.broken_by(list(alone)), self.choose_harmless(rng, list(alone))
            if failing and self.broken_by(edits) == []:
                break
        ids = {edit: f"F{number}" for number, edit in enumerate(alone, 1)}
        blamed = {test: [ids[edit] for edit in alone if test in alone[edit]] for test in failing}
        return {
            "pytest_args": self.args,
            "faults": [{"id": ids[edit], **dataclasses.asdict(edit)} for edit in alone],
            "harmless": [dataclasses.asdict(edit) for edit in edits],
            "tests": [{"nodeid": test, "fault": one[0] if len(one) == 1 else None} for test, one in blamed.items()],
        }


if __name__ == "__main__":
    project, package, seed, count, *pytest_args = sys.argv[1:]
    os.chdir(project)
    sys.path.insert(0, os.getcwd())
    injector = Injector(package, pytest_args)
    json.dump([injector.scenario(random.Random(f"{seed}/{n}")) for n in range(int(count))], sys.stdout)
