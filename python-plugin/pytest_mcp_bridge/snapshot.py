"""Records the project's files as a tree in a git repository of our own. The user's repository is only read.

`python -m pytest_mcp_bridge.snapshot ROOT` prints the snapshot of the files as they are now.
"""

from __future__ import annotations

import json
import os
import sys
import time
from pathlib import Path

from .project import Project
from .repository import Repository, SnapshotProblem

KEPT_RUNS = 500
SPARE_RUNS = 100


def take(project: Project, run_id: str, stock_report: str | None = None) -> dict[str, str]:
    try:
        repository = Repository(project)
        try:
            tree = repository.snapshot(stock_report)
            repository.write(f"refs/runs/{run_id}", tree + "\n")
        finally:
            repository.release()
    except Exception as error:
        reason = str(error) if isinstance(error, SnapshotProblem) else f"The snapshot failed: {error}"
        return {"snapshot_problem": reason}
    return {"snapshot": tree}


def tidy(project: Project) -> None:
    """Gives disk back, once in many runs."""
    folder = Path(project.root, ".pytest-mcp", "snapshots")
    runs = folder / "refs" / "runs"
    if (folder / "untidy").exists() or (runs.exists() and len(os.listdir(runs)) > KEPT_RUNS + SPARE_RUNS):
        from .retention import reclaim

        reclaim(Repository(project), KEPT_RUNS)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not os.path.isdir(sys.argv[1]):
        sys.exit("Usage: python -m pytest_mcp_bridge.snapshot ROOT, where ROOT is the project's folder.")
    print(json.dumps(take(Project(sys.argv[1]), f"{int(time.time() * 1000)}-{os.getpid()}-now")), flush=True)
    tidy(Project(sys.argv[1]))
