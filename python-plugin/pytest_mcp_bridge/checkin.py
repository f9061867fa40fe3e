"""Brings the snapshot index up to date. Loaded only when a file has changed."""

from __future__ import annotations

import os
import re
import stat
from contextlib import suppress

from .excludes import ALWAYS, literal
from .repository import GitFailed, Repository, SnapshotProblem

MAX_FILE_BYTES = 5 << 20
MAX_FILES = 100_000
MAX_BYTES = 500 << 20
TIDY_AFTER_BYTES = 64 << 20
# A loose object, and the trees above it, take whole disk blocks.
BYTES_PER_CHANGE = 4 << 10
BULK_FILES = 100

# These outrank the user's global settings, any of which could run a program or change the bytes.
CONFIG = f"""[core]
repositoryformatversion = 0
bare = true
filemode = {str(os.name != "nt").lower()}
autocrlf = false
safecrlf = false
fsmonitor = false
untrackedCache = false
splitIndex = false
sparseCheckout = false
ignoreStat = false
longpaths = true
hooksPath = {os.devnull}
compression = 1
[gc]
auto = 0
[repack]
writeBitmaps = false
"""


def check_in(repository: Repository, tree: str | None, changed: list[str] | None) -> str:
    (repository.path / "objects").mkdir(exist_ok=True)
    (repository.path / "refs" / "runs").mkdir(parents=True, exist_ok=True)
    repository.write("config", CONFIG)
    repository.write("info/attributes", "* -text -eol -filter -ident -working-tree-encoding\n")
    repository.write("HEAD", "ref: refs/heads/unused\n")
    # Finding out again that a folder is too large would slow every run.
    if repository.age("refused") < min(600, repository.age("../../.gitignore")):
        raise SnapshotProblem(repository.read("refused"))
    try:
        latest = update(repository, tree, changed)
    except GitFailed:
        if tree is None:
            raise
        repository.index.unlink(missing_ok=True)
        latest = update(repository, None, None)
    with suppress(OSError):
        repository.index.replace(repository.path / f"index-{latest}")
        for older in repository.path.glob("index-*"):
            if older.name != f"index-{latest}":
                older.unlink()
    return latest


def update(repository: Repository, tree: str | None, changed: list[str] | None) -> str:
    stamp = repository.users_index_stamp()
    review = changed is None or any(path.rpartition("/")[2] == ".gitignore" for path in changed)
    if changed is None:
        changed = repository.changed_files()
    environments = [re.sub(r"(pyvenv\.cfg|conda-meta/history)$", "", path) for path in changed]
    environments = [folder for folder, path in zip(environments, changed) if folder != path and folder.endswith("/")]
    if environments:
        repository.learn([literal(folder) for folder in environments])
        changed = [path for path in changed if not path.startswith(tuple(environments))]
    stale: list[str] = []
    if review:
        committed = committed_but_ignored(repository) if stamp else set()
        if tree:
            ignored = repository.paths("ls-files", "--cached", "--ignored", *(f"--exclude={rule}" for rule in ALWAYS))
            stale = [path for path in ignored if path not in committed]
        changed = sorted({*changed, *committed}.difference(stale))

    sizes = {path: size_if_kept(repository.project.prefix + path) for path in changed[: MAX_FILES + 1]}
    kept = [path for path, size in sizes.items() if size is not None]
    added_bytes = sum(filter(None, sizes.values()))
    if len(changed) > MAX_FILES or added_bytes > MAX_BYTES:
        reason = f"The project has over {MAX_FILES:,} files or {MAX_BYTES >> 20} MB. List its data in .gitignore."
        (repository.path / "refused").write_bytes(reason.encode())
        raise SnapshotProblem(reason)
    left_out = [path for path, size in sizes.items() if size is None]
    present = [path for path in left_out if os.path.lexists(repository.project.prefix + path)]
    repository.write("info/skipped", "".join(f"{literal(path)}\n" for path in present))

    if tree and (removed := stale + [path for path in left_out if not path.endswith("/")]):
        repository.git("update-index", "--force-remove", "-z", "--stdin", stdin=nul_separated(removed))
    if kept:
        bulk = ["-c", "core.bigFileThreshold=1"] if len(kept) > BULK_FILES and packs_in_bulk(repository) else []
        repository.git(
            *bulk, "update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=nul_separated(kept)
        )
    elif tree and repository.age(f"index-{tree}") > 1:
        repository.git("update-index", "-q", "--refresh", "--force-write-index")
        (repository.path / "refreshed").touch()
    latest = repository.git("write-tree").decode().strip()
    repository.write("users-index", stamp)
    repository.write("left-out", repository.stamp_of(present))
    if tree and kept:
        note_growth(repository, added_bytes + BYTES_PER_CHANGE * (len(kept) + 16))
    return latest


def committed_but_ignored(repository: Repository) -> set[str]:
    """A file that the user's repository tracks is not ignored, whatever pattern it matches."""
    with suppress(GitFailed):
        listing = ("-c", "core.fsmonitor=false", "ls-files", "--cached", "--ignored")
        if committed := set(repository.paths(*listing, users=True)):
            ours = repository.git(*listing, "-z", *(f"--exclude={rule}" for rule in ALWAYS), users=True)
            return committed.difference(os.fsdecode(ours).split("\0"))
    return set()


def size_if_kept(path: str) -> int | None:
    """None for what is gone, unreadable, too large, a private key or another repository."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return 0
        if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES or not os.access(path, os.R_OK):
            return None
        if 100 < status.st_size < 16_384 and os.path.splitext(path)[1] in ("", ".json", ".txt", ".asc"):
            with open(path, "rb") as file:
                if re.search(rb"-----BEGIN [A-Z ]*PRIVATE KEY", file.read()):
                    return None
    except OSError:
        return None
    return status.st_size


def packs_in_bulk(repository: Repository) -> bool:
    """From 2.37 on, update-index streams big files into one pack. Before, it made a pack for each."""
    return [int(number) for number in re.findall(rb"\d+", repository.git("version"))[:2]] >= [2, 37]


def note_growth(repository: Repository, added_bytes: int) -> None:
    grown = int(repository.read("growth") or 0) + added_bytes
    repository.write("growth", str(grown))
    if grown > TIDY_AFTER_BYTES:
        (repository.path / "untidy").touch()


def nul_separated(paths: list[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
