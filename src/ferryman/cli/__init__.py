"""The `ferryman` command: arguments in, text or JSON out."""

import os
import sys

from ferryman.cli.output import BAD_INPUT, BROKEN_PIPE, INTERRUPTED, Output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    output = Output(sys.stdout)
    saved = sys.stdout, sys.argv
    try:
        from ferryman.cli import options, running

        request = options.parse(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout = sys.stderr  # so that the problem's own prints stay out of the results
        status = running.run(request, output)
        output.flush()
        return status
    except KeyboardInterrupt:
        output.note("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has left, as `head` does. Python's own last flush must not complain either.
        os.dup2(os.open(os.devnull, os.O_WRONLY), saved[0].fileno())
        return BROKEN_PIPE
    except Exception as error:  # Python would exit with 1, which means "unsolvable".
        output.error(error)
        return BAD_INPUT
    finally:
        sys.stdout, sys.argv = saved
