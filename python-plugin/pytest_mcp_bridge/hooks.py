"""Decides whether this process records a run, and starts the recording."""

from __future__ import annotations

import os
from contextlib import suppress

import pytest

from .observer import Observer
from .project import Project, find_root
from .recorder import Recorder

RECORDING = "PYTEST_MCP_RECORDING"
NOT_A_RUN = ("help", "version", "markers", "showfixtures", "show_fixtures_per_test", "cacheshow")
NAME = "pytest_mcp_bridge.recorder"


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Starts before any project code is imported, since that import may be what fails."""
    if "PYTEST_XDIST_WORKER" not in os.environ:
        with suppress(Exception):
            start(early_config)


def pytest_configure(config: pytest.Config) -> None:
    """Starts in xdist workers, and where a conftest's `pytest_plugins` loaded the plugin."""
    if not config.pluginmanager.has_plugin(NAME):
        with suppress(Exception):
            start(config)


def start(config: pytest.Config) -> None:
    options = config.known_args_namespace
    if os.environ.get("PYTEST_MCP_DISABLE", "") not in ("", "0") or any(getattr(options, o, None) for o in NOT_A_RUN):
        return
    root = os.environ.get("PYTEST_MCP_PROJECT") or find_root(str(config.invocation_params.dir), options.file_or_dir)
    project = Project(root)
    if hasattr(config, "workerinput"):
        config.pluginmanager.register(Observer(config, project), NAME)
    elif os.environ.get(RECORDING) != project.root:
        recorder = Recorder(config, project, os.environ.get("PYTEST_MCP_RUN_ID"), os.environ.get("PYTEST_MCP_ORIGIN"))
        config.add_cleanup(recorder.finish)
        # A pytest that a test starts is not a run of this project, and must not take this run's id.
        environment = pytest.MonkeyPatch()
        config.add_cleanup(environment.undo)
        environment.setenv(RECORDING, project.root)
        environment.delenv("PYTEST_MCP_RUN_ID", raising=False)
        environment.delenv("PYTEST_MCP_ORIGIN", raising=False)
        config.pluginmanager.register(recorder, NAME)
