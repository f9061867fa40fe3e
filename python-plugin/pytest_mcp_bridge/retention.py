"""Keeps the snapshots' disk use bounded when nothing else of ours is running."""

from __future__ import annotations

import os
from contextlib import suppress

from .repository import STALE_SECONDS, Repository, SnapshotProblem

MAX_BYTES = 256 << 20


def reclaim(repository: Repository, kept_runs: int) -> None:
    """Drops the oldest runs' snapshots. Those under refs/keep/, and the latest, always stay."""
    lock = repository.path / "tidying"
    # A lock that is held, or a git that fails, leaves the work to a later run.
    with suppress(OSError, SnapshotProblem):
        if repository.age("tidying") > STALE_SECONDS:
            lock.unlink(missing_ok=True)
        lock.touch(exist_ok=False)
        try:
            if not others_at_work(repository):
                shrink(repository, kept_runs)
        finally:
            lock.unlink()


def others_at_work(repository: Repository) -> bool:
    """A snapshot under way has objects that no ref protects yet. One that starts later waits for the lock."""
    if any(repository.age(claim.name) < STALE_SECONDS for claim in repository.path.glob("work-*.claim")):
        return True
    for leftover in repository.path.glob("work-*"):
        if not leftover.name.endswith(".claim") or repository.age(leftover.name) > STALE_SECONDS:
            leftover.unlink(missing_ok=True)
    return False


def shrink(repository: Repository, kept_runs: int) -> None:
    for index in repository.path.glob("index-*"):
        repository.write("refs/latest", index.name.partition("-")[2] + "\n")
    runs = sorted((repository.path / "refs" / "runs").iterdir(), key=os.path.getmtime, reverse=True)
    (repository.path / "untidy").unlink(missing_ok=True)
    repository.write("growth", "0")
    while True:
        for run in runs[kept_runs:]:
            run.unlink()
        runs = runs[:kept_runs]
        repository.git("repack", "-a", "-d", "-q", "-n", "--window-memory=32m")
        repository.git("prune", "--expire=now")
        if len(runs) <= 1 or sum(file.stat().st_size for file in repository.path.glob("objects/pack/*")) <= MAX_BYTES:
            return
        kept_runs = len(runs) // 2
