"""The bare repository that holds snapshots, and the one git call that shows that nothing has changed."""

from __future__ import annotations

import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from .excludes import ALWAYS, literal, users_excludes, users_repository
from .project import Project

STALE_SECONDS = 300
USERS_GIT_SETUP = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")


class SnapshotProblem(Exception):
    """Its text tells the user why there is no snapshot."""


class GitFailed(SnapshotProblem):
    pass


class Repository:
    def __init__(self, project: Project) -> None:
        self.project = project
        if project.root == os.path.realpath(os.path.expanduser("~")) or project.prefix == project.root:
            raise SnapshotProblem("The project root is the home or top folder. Run `git init` in the project's folder.")
        self.path = project.folder("snapshots")
        self.index = self.path / f"work-{os.getpid()}-{os.urandom(4).hex()}"

    def git(self, *args: str, stdin: bytes = b"", users: bool = False) -> bytes:
        # In a git hook, the GIT_ variables point at the user's own index and objects.
        env = {key: value for key, value in os.environ.items() if not key.startswith("GIT_") or key in USERS_GIT_SETUP}
        if not users:
            env.update(GIT_DIR=str(self.path), GIT_WORK_TREE=self.project.root, GIT_INDEX_FILE=str(self.index))
            env.update(GIT_REF_PARANOIA="0")
        try:
            done = subprocess.run(
                ["git", *args], cwd=self.project.root, env=env, input=stdin, capture_output=True, timeout=60
            )
        except FileNotFoundError:
            raise SnapshotProblem("git is not installed, or not on PATH. Snapshots need it.") from None
        if done.returncode:
            raise GitFailed(f"git failed: {done.stderr.decode(errors='replace').strip()[-300:]}")
        return done.stdout

    def paths(self, *args: str, users: bool = False) -> list[str]:
        return os.fsdecode(self.git(*args, "-z", "--exclude-standard", users=users)).split("\0")[:-1]

    def read(self, name: str) -> str:
        try:
            return os.fsdecode((self.path / name).read_bytes())
        except OSError:
            return ""

    def write(self, name: str, text: str) -> bool:
        """Replaces a file in one step, and tells whether it was different."""
        if self.read(name) == text:
            return False
        draft = Path(f"{self.index}.tmp")
        draft.write_bytes(os.fsencode(text))
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        draft.replace(self.path / name)
        return True

    def age(self, name: str) -> float:
        try:
            return time.time() - (self.path / name).stat().st_mtime
        except OSError:
            return float("inf")

    def learn(self, patterns: list[str]) -> bool:
        """Leaves these out from now on, and writes all the rules. Tells whether the rules have changed."""
        learned = sorted({*self.read("info/learned").splitlines(), *patterns})
        self.write("info/learned", "".join(f"{pattern}\n" for pattern in learned))
        return self.write("info/exclude", "\n".join([*users_excludes(self.project.root), *ALWAYS, *learned, ""]))

    def borrow_index(self) -> str | None:
        """Links the latest index under a name of this run's own, so that runs never lock each other out."""
        claim = Path(f"{self.index}.claim")
        claim.touch()
        deadline = time.monotonic() + 20
        while self.age("tidying") < STALE_SECONDS and time.monotonic() < deadline:
            time.sleep(0.02)
        for name in os.listdir(self.path):
            if name.startswith("index-"):
                with suppress(FileNotFoundError):
                    try:
                        os.link(self.path / name, self.index)
                    except OSError:
                        shutil.copy2(self.path / name, self.index)
                    return name.partition("-")[2]
        return None

    def release(self) -> None:
        for suffix in ("", ".claim", ".lock"):
            Path(f"{self.index}{suffix}").unlink(missing_ok=True)

    def users_index_stamp(self) -> str:
        with suppress(OSError):
            return str((users_repository(self.project.root)[1] / "index").stat().st_mtime_ns)
        return ""

    def stamp_of(self, paths: list[str]) -> str:
        stamps = []
        for path in sorted(paths):
            try:
                stamps.append(f"{path} {path.endswith('/') or os.lstat(self.project.prefix + path).st_ctime_ns}\n")
            except OSError:
                stamps.append(f"{path} is gone\n")
        return "".join(stamps)

    def changed_files(self) -> list[str]:
        # On the command line our rules outrank a `!pattern` in the project's .gitignore.
        return self.paths("ls-files", "--modified", "--others", *(f"--exclude={pattern}" for pattern in ALWAYS))

    def snapshot(self, stock_report: str | None) -> str:
        tree = self.borrow_index()
        report = stock_report and self.project.relative(stock_report)
        new_rules = self.learn([literal(report)] if report and not os.path.isabs(report) else [])
        changed = None
        if tree and not new_rules and self.read("users-index") == self.users_index_stamp():
            with suppress(GitFailed):
                started = time.monotonic()
                changed = self.changed_files()
                # git reads a file whose times differ from the index's on every call, until the index is refreshed.
                worth_refreshing = time.monotonic() - started > 0.025 and self.age("refreshed") > 60
                # Files that are too large, say, are listed every time.
                only_left_out = len(changed) < 1000 and self.stamp_of(changed) == self.read("left-out")
                if (not changed or only_left_out) and not worth_refreshing:
                    return tree
        from .checkin import check_in

        return check_in(self, tree, changed)
