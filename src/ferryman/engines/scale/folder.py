"""A work folder: whose it is, and what has been committed to it.

Rank 0 holds the lock and writes the manifest. Each rank has two journals of its own.
The format is described in docs/beyond-memory.md.
"""

import json
import os
import re
import zlib
from typing import Any

from ferryman.engines.scale.files import FileJournal, damaged, explained, open_locked, write_all
from ferryman.engines.scale.ranks import Ranks
from ferryman.errors import ProblemError

FORMAT = 1
MANIFEST, DRAFT, LOCK = "ferryman.json", "ferryman.json.new", "ferryman.lock"
SCRATCH_PREFIX = ".ferryman-"
JOURNALS = ("states", "layers")
JOURNAL_NAME = re.compile(r"(states|layers)\.\d+")
LEFT_BY_SYSTEMS = (SCRATCH_PREFIX, ".nfs", ".DS_Store", "lost+found")

type Record = dict[str, Any]

# How to name each part of a search's identity, when the folder holds another.
DIFFERENCES = {
    "question": "it holds the work of `{theirs}`, not of `{ours}`",
    "ranks": "it was made by {theirs} rank(s), and this run has {ours}",
    "python": "it was made under Python {theirs}, and this is {ours}",
    "starts": "the problem's start has changed",
    "moves": "the problem's moves, or a constant that they read, have changed",
    "state_key": "the problem's `state_key` has changed",
    "reversible": "the problem's `reversible` has changed",
    "goal": "the problem's goal has changed",
}


class Folder:
    def __init__(self, path: Any, ranks: Ranks, identity: Record) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise ProblemError(f"`work_dir` must be the path of a folder, not {path!r}.")
        self.path, self.ranks, self.identity = os.path.abspath(path), ranks, identity
        self.manifest: Record = {}
        self.journals: dict[str, FileJournal] = {}
        self._lock: int | None = None

    def open(self) -> None:
        """Take the folder, and read its manifest if it has one."""
        with explained(self.path):
            if not os.path.lexists(self.path):
                os.makedirs(self.path, exist_ok=True)
            if self.ranks.rank == 0:
                self._refuse_strangers()
                self._lock = open_locked(self._file(LOCK), create=True)
                self.manifest = self._read_manifest()
        self.manifest = self.ranks.gather(self.manifest)[0]
        if not self.manifest:  # each machine may have a folder of its own, with old work in it
            with explained(self.path):
                self._refuse_strangers()
                if any(map(JOURNAL_NAME.fullmatch, os.listdir(self.path))):
                    raise damaged(self._file(MANIFEST), "is missing")

    def share(self) -> Record | None:
        """What this rank had done at the last commit."""
        shares = self.manifest.get("shares")
        return shares[self.ranks.rank] if shares else None

    def start_over(self, layout: Record) -> None:
        self._write_manifest({"identity": self.identity, "layout": layout, "shares": None})

    def open_journals(self, check: Any) -> None:
        """Verify them. Nothing is changed until every rank has."""
        self._close_journals()
        share = self.share()
        for name in JOURNALS:
            mark = share[name] if share else {"bytes": 0, "crc32": 0}
            self.journals[name] = FileJournal(self._file(f"{name}.{self.ranks.rank}"), mark)
            self.journals[name].verify(check)
        self.ranks.total()
        for journal in self.journals.values():
            journal.drop_unfinished()

    def commit(self, share: Record | None) -> None:
        """Make a finished layer last: first the journals, then the manifest that names it."""
        for journal in self.journals.values():
            journal.sync()
        shares = self.ranks.gather(share)
        depths = {share and share["layers"]["bytes"] for share in shares}
        if len(depths) == 1 and None not in depths and shares != self.manifest["shares"]:
            self._write_manifest(self.manifest | {"shares": shares})

    def refusal(self, cause: str) -> ProblemError:
        return ProblemError(
            f"Cannot resume from the work folder {self.path}: {cause}. Nothing was deleted. "
            "Run what made it, or start again in an empty folder."
        )

    def close(self) -> None:
        self._close_journals()
        if self._lock is not None:
            os.close(self._lock)

    def _close_journals(self) -> None:
        while self.journals:
            self.journals.popitem()[1].close()

    def _file(self, name: str) -> str:
        return os.path.join(self.path, name)

    def _refuse_strangers(self) -> None:
        with os.scandir(self.path) as listing:
            entries = {entry.name: entry.is_file(follow_symlinks=False) for entry in listing}
        for name, is_file in sorted(entries.items()):
            ours = name in (MANIFEST, DRAFT, LOCK) or JOURNAL_NAME.fullmatch(name)
            begun = LOCK in entries or MANIFEST in entries
            if not ((ours and is_file and begun) or name.startswith(LEFT_BY_SYSTEMS)):
                raise ProblemError(
                    f"The work folder {self.path} holds other files, such as {name!r}. "
                    "Nothing was changed. Choose an empty folder, or a new one."
                )

    def _read_manifest(self) -> Record:
        path = self._file(MANIFEST)
        if not os.path.exists(path):
            return {}
        with open(path, "rb") as file:
            try:
                manifest = json.load(file)
                version, checksum = manifest.pop("format"), manifest.pop("crc32", None)
            except ValueError, LookupError, TypeError, AttributeError, RecursionError:
                raise damaged(path, "is not a manifest of Ferryman's") from None
        if version != FORMAT:
            raise self.refusal(
                f"it has format {version!r}, and this Ferryman reads format {FORMAT}"
            )
        if checksum != zlib.crc32(_text(manifest)):
            raise damaged(path, "does not match its checksum")
        for part, difference in DIFFERENCES.items():
            theirs, ours = manifest["identity"][part], self.identity[part]
            if theirs != ours:
                raise self.refusal(difference.format(theirs=theirs, ours=ours))
        return manifest  # type: ignore[no-any-return]

    def _write_manifest(self, manifest: Record) -> None:
        if self.ranks.rank == 0:
            text = _text({"format": FORMAT, "crc32": zlib.crc32(_text(manifest)), **manifest})
            with explained(self.path):
                flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW
                _write_and_sync(self._file(DRAFT), flags, text + b"\n")
                os.replace(self._file(DRAFT), self._file(MANIFEST))
                _write_and_sync(self.path, os.O_RDONLY, b"")
        self.ranks.total()
        self.manifest = manifest


def _text(record: Record) -> bytes:
    return json.dumps(record, sort_keys=True, separators=(",", ":")).encode()


def _write_and_sync(path: str, flags: int, data: bytes) -> None:
    descriptor = os.open(path, flags, 0o666)
    try:
        write_all(descriptor, memoryview(data), 0)
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
