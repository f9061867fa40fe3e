"""Turns pytest's reports into test cases, and works out how the run ended."""

from __future__ import annotations

import sys
from contextlib import suppress
from json import loads
from typing import Any

import pytest

from . import details, snapshot
from .lazy import load
from .observer import Observer
from .project import Project
from .report import Report

UNDESCRIBED = '{"phase":null,"error_type":null,"message":"The failure could not be described.","line":null,"frames":[]}'


class Recorder(Observer):
    def __init__(self, config: pytest.Config, project: Project, run_id: str | None, origin: str | None) -> None:
        super().__init__(config, project)
        self.report = Report(project, run_id, {"origin": origin, **details.at_start(config, project)})
        self.report.update(snapshot.take(project, self.report.id, details.stock_report(config)))
        self.session: pytest.Session | None = None
        # By test and worker: the report that decides a test, held until its teardown has passed too.
        self.pending: dict[tuple[str, str | None], Any] = {}
        self.retried: dict[str, Any] = {}
        self.running: dict[str, str] = {}
        # The phase that each running test has reached. xdist does not say in which one a worker died.
        self.phases: dict[str, str] = {}
        # The running test and its call's report, for as long as it is the only one and nothing has gone wrong.
        self.plain: tuple[str, str] | None = None
        self.called: Any = None
        self.seen: set[str] = set()
        self.collectors: dict[str, str] = {}
        self.total = 0
        self.from_workers: list[list[str]] | None = None
        self.stop: tuple[str, str] | None = None
        # `pytest.main` may be called from an `except` block.
        self.outer_error = sys.exc_info()[1]

    def pytest_sessionstart(self, session: pytest.Session) -> None:  # type: ignore[override]
        super().pytest_sessionstart()
        self.session = session
        with suppress(Exception):
            self.report.update(details.once_configured(self.config))

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.total = len(session.items)
        self.report.update({"total": self.total})

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self.report.journal.give_up_slot()
        if not self.total:
            self.total = len(ids)
            self.report.update({"total": self.total})

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.from_workers = self.from_workers or getattr(node, "workeroutput", {}).get("mcp_collection")

    @pytest.hookimpl(tryfirst=True)
    def pytest_collectreport(self, report: Any) -> None:
        super().pytest_collectreport(report)
        with suppress(Exception):
            # Each xdist worker collects, and reports, the same file.
            if not report.passed and report.mcp_nodeid not in self.collectors:
                self.collectors[report.mcp_nodeid] = report.outcome
                self.write(report.mcp_nodeid, report, None)

    # The hooks that run for every test use `try`, which unlike `suppress` costs nothing.
    def pytest_runtest_logstart(self, nodeid: str) -> None:
        try:
            name = self.name(nodeid)
            if self.plain or self.running or self.retried or self.strays or not self.collected:
                self.leave_plain_path()
                self.running[nodeid] = name
            else:
                self.plain, self.called = (nodeid, name), None
            self.report.started(name)
        except Exception:
            pass

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        try:
            if self.plain and report.outcome == "passed":
                if report.when == "call":
                    self.called = report
                elif report.when == "teardown":
                    name, self.plain = self.plain[1], None
                    if self.called is not None:
                        self.seen.add(name)
                        self.report.passed(name, self.called.duration, None)
                return
            self.leave_plain_path()
            super().pytest_runtest_logreport(report)
            self.record(report)
        except Exception:
            pass

    def leave_plain_path(self) -> None:
        if self.plain:
            (nodeid, name), self.plain = self.plain, None
            self.running[nodeid] = name
            if self.called is not None:
                self.record(self.called)

    def record(self, report: Any) -> None:
        nodeid, outcome, when, extras = report.nodeid, report.outcome, report.when, report.__dict__
        key = (nodeid, extras.get("worker_id"))
        if when in ("setup", "call"):
            self.phases[nodeid] = "call" if when == "setup" and outcome == "passed" else "teardown"
        if outcome == "rerun":
            self.retried.setdefault(nodeid, report)
            self.pending.pop(key, None)
        elif outcome == "failed":
            # "contains 2 failed subtests" adds nothing to those two.
            if not (key in self.pending and isinstance(report.longrepr, str) and "failed subtest" in report.longrepr):
                self.write(extras.get("mcp_nodeid") or self.name(nodeid), report, key[1])
            self.pending[key] = report
        elif when != "teardown" and "context" not in extras and (when == "call" or outcome == "skipped"):
            self.pending.setdefault(key, report)
        if when in ("teardown", "???"):
            name = self.running.pop(nodeid, None)
            self.phases.pop(nodeid, None)
            decisive = self.pending.pop(key, None)
            if decisive is None:
                return
            name = extras.get("mcp_nodeid") or name or self.name(nodeid)
            self.seen.add(name)
            if decisive.outcome == "passed" and nodeid not in self.retried:
                self.report.passed(name, decisive.duration, key[1])
            else:
                self.conclude(name, decisive, key[1])

    def conclude(self, name: str, decisive: Any, worker: str | None) -> None:
        attempt = self.retried.pop(decisive.nodeid, None)
        if decisive.outcome == "skipped":
            self.write(name, decisive, worker)
        elif decisive.outcome == "passed":
            self.report.failed(name, "flakyFailure", loads(getattr(attempt, "mcp_error", UNDESCRIBED)), worker)

    def write(self, name: str, report: Any, worker: str | None) -> None:
        if report.skipped:
            self.report.skipped(name, "pytest.xfail" if hasattr(report, "wasxfail") else "pytest.skip", worker)
            return
        if report.when != "collect":
            self.seen.add(name)
        tag = "failure" if report.when == "call" else "error"
        error = loads(getattr(report, "mcp_error", UNDESCRIBED))
        if report.when == "???":
            error["phase"] = self.phases.get(report.nodeid, "setup")
        self.report.failed(name, tag, error, worker)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        self.report.flush()

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        # pytest and xdist raise their own `Interrupted` to stop after a failure or a collection error.
        if excinfo.typename != "Interrupted":
            self.stop = self.stop or ("interrupted", excinfo.exconly())

    def pytest_internalerror(self, excrepr: object) -> None:
        self.stop = ("internal_error", str(excrepr))

    def finish(self) -> None:
        """Runs as a clean-up: after every hook that can change the exit status, and also when there was no session."""
        escaping = None if sys.exc_info()[1] is self.outer_error else sys.exc_info()[1]
        facts: dict[str, Any] = {"ending": "internal_error"}
        with suppress(Exception):
            facts = self.ending(escaping)
            if facts.get("reason"):
                facts["reason"] = load("values").safe_text(facts.pop("reason"))
        with suppress(Exception):
            facts.update(self.selection())
        with suppress(Exception):
            facts["twin"] = self.session and details.twin(self.config, self.report.started_at)
        with suppress(Exception):
            self.report.publish(facts)
            snapshot.tidy(self.project)

    def ending(self, escaping: BaseException | None) -> dict[str, Any]:
        reason: str | None
        if self.session is None:
            if self.stop or escaping is None:
                ending, reason = self.stop or ("no_tests", "pytest ended without starting a session.")
                return {"ending": ending, "reason": reason}
            facts, failure = load("failure").before_session(self.project, escaping)
            if failure:
                self.report.failed(failure[0], "error", failure[1], None)
            return dict(facts)
        self.leave_plain_path()
        status = int(self.session.exitstatus)
        ending, reason = self.stop or self.ending_of(status, escaping)
        running = next(iter(self.running.values()), None) if self.stop else None
        return {"ending": ending, "exit_status": status, "reason": reason, "running": running}

    def ending_of(self, status: int, escaping: BaseException | None) -> tuple[str, str | None]:
        if "failed" in self.collectors.values() and not self.seen:
            return "collection_error", None
        if status == pytest.ExitCode.USAGE_ERROR:
            return "usage_error", str(escaping) if escaping else None
        if status == pytest.ExitCode.INTERNAL_ERROR or escaping:
            return "internal_error", repr(escaping) if escaping else None
        failed = self.report.counts["failure"] + self.report.counts["error"] > 0
        if not failed and any(self.config.getoption(o, False) for o in ("collectonly", "setuponly", "setupplan")):
            return "no_tests", "pytest was asked not to call any test."
        if status and len(self.seen) < self.total and (failed or status == pytest.ExitCode.INTERRUPTED):
            return "stopped_early", None
        if failed or status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
            return "failed", None if failed else f"No test failed, but pytest exited with status {status}."
        return "passed" if self.seen else "no_tests", None

    def selection(self) -> dict[str, list[str]]:
        if self.from_workers:
            collected, whole = self.from_workers
        else:
            all_ran = len(self.seen) == self.total == len(self.collected)
            collected, whole = [] if all_ran else self.collected_names(), self.whole_files()
        return {"whole_files": whole, "unrun": [name for name in collected if name not in self.seen]}
