"""The processes that share a search: this one alone, or the ranks of an MPI communicator.

Every collective call begins with the same sum over the ranks. A rank that fails joins in that sum
with a flag set, wherever the others have come to. So all raise the same error, and none hangs.
"""

import os
import pickle
import signal
import threading
import traceback
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

from ferryman import errors
from ferryman.errors import FerrymanError, ProblemError

MOST_TOTALS = 11
_PACKAGE = os.path.dirname(errors.__file__) + os.sep


class Ranks:
    """One process."""

    rank, size = 0, 1

    def neighbours(self) -> int:
        """How many ranks run on this machine, this one included."""
        return 1

    def total(self, *numbers: int) -> list[int]:
        """Each number, summed over the ranks."""
        return list(numbers)

    def gather[T](self, value: T) -> list[T]:
        """The value that each rank gives."""
        return [value]

    def all_have(self, error: BaseException) -> bool:
        """Whether every rank is raising this error."""
        return True

    @contextmanager
    def united(self) -> Iterator[None]:
        """If any rank raises in this block, all do."""
        yield


class MpiRanks(Ranks):
    def __init__(self, comm: Any) -> None:
        from mpi4py import MPI

        self.mpi, self.comm = MPI, comm
        self.rank, self.size = comm.rank, comm.size
        self._united = False

    def neighbours(self) -> int:
        machine = self.mpi.Get_processor_name()
        return self.gather(machine).count(machine)

    def total(self, *numbers: int) -> list[int]:
        with _undisturbed():
            return self._agree(numbers)

    def gather[T](self, value: T) -> list[T]:
        with _undisturbed():
            self._agree()
            return self.comm.allgather(value)  # type: ignore[no-any-return]

    def swap(
        self, sent: memoryview, words: list[int], into: memoryview, more: bool
    ) -> tuple[int, bool]:
        """Send each rank so many 32-bit words from the start of its equal part of `sent`.

        Gives the number of words received, and whether any rank has more to send.
        """
        word, theirs = self.mpi.UINT32_T, array("q", words)
        starts = list(range(0, len(sent) // 4, len(sent) // 4 // self.size))
        with _undisturbed():
            (anyone,) = self._agree((more,))
            self.comm.Alltoall(self.mpi.IN_PLACE, theirs)
            *offsets, total = accumulate(theirs, initial=0)
            self.comm.Alltoallv([sent, (words, starts), word], [into, (theirs, offsets), word])
        return total, anyone > 0

    def all_have(self, error: BaseException) -> bool:
        return "on_all_ranks" in vars(error)

    @contextmanager
    def united(self) -> Iterator[None]:
        outermost, self._united = not self._united, True
        failure = None
        try:
            yield
        except BaseException as error:
            failure = error
        with _undisturbed():
            if outermost:
                # An error can strike while another is being handled, so wait until all are here.
                self._united, leaving = False, 0
                while leaving < self.size:
                    (leaving,), shared = self._meet(failure, (1,))
                    failure = failure if failure is not None and self.all_have(failure) else shared
            elif failure is None or not self.all_have(failure):
                _, failure = self._meet(failure)
            if failure is not None:
                raise failure

    def _agree(self, numbers: tuple[int, ...] = ()) -> list[int]:
        totals, failure = self._meet(None, (0, *numbers))
        if failure is not None:
            raise failure
        return totals[1:]

    def _meet(
        self, failure: BaseException | None, numbers: tuple[int, ...] = ()
    ) -> tuple[list[int], BaseException | None]:
        """The totals, and the error that all ranks are to raise if any has one."""
        row = array("q", [failure is not None, *numbers, *[0] * (MOST_TOTALS - len(numbers))])
        self.comm.Allreduce(self.mpi.IN_PLACE, row)
        if row[0]:
            reports = self.comm.allgather(None if failure is None else _report(failure))
            _, rank = min((report[0], rank) for rank, report in enumerate(reports) if report)
            if failure is None or rank != self.rank:
                failure = _copy(reports[rank], rank)
            vars(failure)["on_all_ranks"] = True
        return list(row[1 : len(numbers) + 1]), failure


class Setback(Exception):
    """Not an error: every rank must take up the search again in another way."""


def ranks_of(comm: Any) -> Ranks:
    if comm is None:
        return Ranks()
    if not hasattr(comm, "Alltoallv"):
        raise ProblemError(
            f"`comm` must be an mpi4py communicator, such as MPI.COMM_WORLD, not {comm!r}."
        )
    return MpiRanks(comm) if comm.size > 1 else Ranks()


def _report(error: BaseException) -> tuple[int, bytes, str, str]:
    """How little it matters, the error itself if it can travel, its message and its traceback."""
    try:
        pickled = pickle.dumps(error)
    except Exception:
        pickled = b""
    ours = isinstance(error, FerrymanError | Setback) or not isinstance(error, Exception)
    frames = traceback.extract_tb(error.__traceback__)
    shown = [frame for frame in frames if not frame.filename.startswith(_PACKAGE)]
    where = "" if ours else "".join(traceback.format_list((shown or frames)[-3:])).rstrip()
    what = "".join(traceback.format_exception_only(error))
    return isinstance(error, Exception) + isinstance(error, Setback), pickled, what, where


def _copy(report: tuple[int, bytes, str, str], rank: int) -> BaseException:
    _, pickled, what, where = report
    try:
        error: BaseException = pickle.loads(pickled)  # from a rank of this same job
        if where and "from_rank" not in vars(error):
            error.add_note(f"It was raised on rank {rank}:\n{where}")
        vars(error)["from_rank"] = rank
    except Exception:
        return FerrymanError(f"Rank {rank} failed: {what}{where}")
    return error


@contextmanager
def _undisturbed() -> Iterator[None]:
    """Hold back Ctrl-C, which between two collective calls would leave the ranks out of step."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    held: list[Any] = []
    signal.signal(signal.SIGINT, lambda *arguments: held.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if held:  # after an error that the ranks share, they are all stopping anyway
        handler(*held[0])
