"""Sees what only the process that runs the tests can see, and puts it on the reports, which cross xdist."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import suppress
from inspect import ismodule
from json import dumps
from pathlib import Path
from typing import Any

import pytest

from .lazy import load
from .project import Project


class Observer:
    def __init__(self, config: pytest.Config, project: Project) -> None:
        self.config = config
        self.project = project
        self.files: dict[str, str] = {}
        self.whole: dict[str, Path] = {}
        self.partial: set[str] = set()
        self.opened: dict[str, Path] = {}
        self.collected: dict[int, pytest.Item] = {}
        self.collector: pytest.Collector | None = None
        self.item: pytest.Item | None = None
        self.raised: dict[str, tuple[Any, Any]] = {}
        self.comparison: dict[str, str] | None = None
        self.strays = False
        self.grouped = False

    def name(self, nodeid: str, path: Path | None = None) -> str:
        """The node id from the project root. pytest's own counts from its rootdir, and is ambiguous outside that."""
        file, cut, rest = nodeid.partition("::")
        if self.grouped and rest.rfind("@") > rest.rfind("]"):
            rest = rest.rpartition("@")[0]
        if path is not None and self.strays:
            return self.project.relative(path) + cut + rest
        if file not in self.files:
            self.files[file] = self.project.relative(self.config.rootpath / file)
        return self.files[file] + cut + rest

    def pytest_sessionstart(self) -> None:
        option = self.config.option
        self.grouped = getattr(option, "loadgroup", False) or getattr(option, "dist", None) == "loadgroup"

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        with suppress(Exception):
            self.collector = collector
            if isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package):
                file = self.project.relative(collector.path)
                self.strays = self.strays or self.name(collector.nodeid) != file
                self.files[collector.nodeid] = file
                self.opened[file] = collector.path

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            self.raised["collect"] = (node, call.excinfo)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.annotate(report, self.collector)
            self.partial.add(getattr(report, "mcp_nodeid", "").partition("::")[0])

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, None, None]:
        # Before anything is deselected. A session may collect in several batches, as watch mode does.
        self.collected.update(zip(map(id, items), items))
        self.whole.update(self.opened)
        if hasattr(self.config, "workeroutput"):
            with suppress(Exception):
                self.config.workeroutput["mcp_collection"] = [self.collected_names(), self.whole_files()]
        yield

    def collected_names(self) -> list[str]:
        return [self.name(item.nodeid, item.path) for item in self.collected.values()]

    def whole_files(self) -> list[str]:
        """Files from which nothing was held back, so that a test that is absent no longer exists."""
        selected = [
            self.config.invocation_params.dir / arg.partition("::")[0] for arg in self.config.args if "::" in arg
        ]
        # --lf drops tests while it collects, and a module's name under --pyargs does not tell its file.
        if self.config.getoption("lf", False) or not all(map(Path.is_file, selected)):
            return []
        partial = self.partial.union(map(self.project.relative, selected))
        doctests = self.config.getoption("doctestmodules", False)
        conftests = [getattr(one, "__file__", "") for one in self.config.pluginmanager.get_plugins() if ismodule(one)]
        return [self.project.relative(path) for path in conftests if str(path).endswith("conftest.py")] + [
            file
            for file, path in self.whole.items()
            if file not in partial and (doctests or path.suffix != ".py" or b">>> " not in path.read_bytes())
        ]

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        with suppress(Exception):
            self.comparison = load("values").comparison(left, op, right)

    def pytest_runtest_makereport(self, item: pytest.Item, call: Any) -> None:
        # A wrapper would see the report too, but costs several times as much for each passing test.
        self.item = item
        if call.excinfo is not None:
            self.raised[call.when] = (item, call.excinfo)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        if self.strays or report.outcome != "passed":
            self.annotate(report, self.item)

    def annotate(self, report: Any, node: Any) -> None:
        raiser, excinfo = self.raised.pop(report.when, (None, None))
        comparison, self.comparison = self.comparison, None
        with suppress(Exception):
            if node is not None and node.nodeid != report.nodeid:
                node = None
            if not hasattr(report, "mcp_nodeid"):
                report.mcp_nodeid = self.name(report.nodeid, node and node.path)
            if report.mcp_nodeid == "." and excinfo and excinfo.typename == "ConftestImportFailure":
                report.mcp_nodeid = self.project.relative(excinfo.value.path)  # pytest 7 blames the whole session
            if report.outcome in ("failed", "rerun") and not hasattr(report, "mcp_error"):
                excinfo = excinfo if raiser is node else None
                report.mcp_error = dumps(load("failure").describe(self.project, report, node, excinfo, comparison))
