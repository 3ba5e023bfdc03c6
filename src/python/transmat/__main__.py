"""The `transmat` command."""

import signal
import sys

from ._core import run_command


def main() -> None:
    # Python's own handler would only run once the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["transmat", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
