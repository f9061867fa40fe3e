"""What a run was started with: interpreter, packages, arguments and settings."""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from typing import Any

import pytest

from .lazy import load
from .project import Project

STEERING = ("PYTHON", "PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_DISABLE", "DJANGO_SETTINGS_MODULE", "TZ", "LC_ALL")
# Loose on purpose: it only spares most green runs the import of the masking rules.
MAY_BE_SECRET = re.compile(r"(?i)pass|pwd|secret|token|key|auth|cred|cookie|bearer|dsn|://|\d[\w-]{11}|[\w-]{20}")


def at_start(config: pytest.Config, project: Project) -> dict[str, Any]:
    # Options that a conftest adds are unknown as yet, so their values pass for paths.
    paths = [path for path in config.known_args_namespace.file_or_dir if os.path.exists(path.partition("::")[0])]
    return {
        "root": project.root,
        "python": sys.executable,
        "python_version": sys.version.split()[0],
        "pytest_version": pytest.__version__,
        "cwd": project.relative(config.invocation_params.dir),
        "rootdir": project.relative(config.rootpath),
        **arguments(config, paths),
        "packages": packages(),
        "settings": settings(config),
    }


def once_configured(config: pytest.Config) -> dict[str, Any]:
    seeds = [getattr(config.option, name, None) for name in ("randomly_seed", "random_order_seed", "hypothesis_seed")]
    seed = next((str(seed) for seed in seeds if seed is not None and not str(seed).startswith("default")), None)
    return {**arguments(config, config.option.file_or_dir), "seed": seed}


def arguments(config: pytest.Config, paths: list[str]) -> dict[str, list[str]]:
    args = list(map(str, config.invocation_params.args))
    for index in reversed(range(len(args) - 1)):
        if args[index : index + 2] == ["-p", __package__]:
            del args[index : index + 2]
    selectors = set(paths)
    if any(MAY_BE_SECRET.search(arg) for arg in args if arg not in selectors):
        args = load("values").safe_arguments(args, selectors)
    return {"args": args, "paths": [arg for arg in args if arg in selectors]}


def packages() -> dict[str, str]:
    """Read from folder names: importlib.metadata opens a file for each package."""
    found: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for entry in os.listdir(folder or "."):
                if entry.endswith((".dist-info", ".egg-info")) and "-" in entry.rpartition(".")[0]:
                    name, version = entry.rpartition(".")[0].split("-")[:2]
                    found.setdefault(name.lower().replace("_", "-"), version)
    return dict(sorted(found.items()))


def settings(config: pytest.Config) -> dict[str, str]:
    found = {"environment": " ".join(sorted(name for name in os.environ if name.startswith(STEERING)))}
    # pytest 9 renamed the table and wrapped its values.
    for name, setting in (config._inicfg if hasattr(config, "_inicfg") else getattr(config, "inicfg", {})).items():
        value = getattr(setting, "value", setting)
        text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
        if name == "env":  # pytest-env's variables
            text = re.sub("=.*", "", text)
        found[name] = load("values").safe_text(text, name) if MAY_BE_SECRET.search(f"{name} {text}") else text[:2000]
    return found


def stock_report(config: pytest.Config) -> str | None:
    """Where the user's own --junitxml goes."""
    path = getattr(config.option, "xmlpath", None) or getattr(config.known_args_namespace, "xmlpath", None)
    return path and os.path.join(config.invocation_params.dir, os.path.expanduser(os.path.expandvars(path)))


def twin(config: pytest.Config, started_at: float) -> str | None:
    """Identifies the stock report of this same run, so that a reader counts the run once."""
    path = stock_report(config)
    if not path or not os.path.isfile(path) or os.path.getmtime(path) < started_at - 2:
        return None
    with open(path, "rb") as file:
        match = re.search(rb' timestamp="([^"]*)" hostname="([^"]*)"', file.read(2000))
    return f"{match[2].decode()}|{match[1].decode()}" if match else None
