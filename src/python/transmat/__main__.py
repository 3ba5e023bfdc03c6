"""The `transmat` command."""

import signal
import sys

from ._core import run_command


def main() -> None:
    # Python's own handler would only run once the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `bench` starts the command again for each run. With `-m`, a transmat.py in the current folder would run instead.
    again = f"import sys; sys.path[:] = {sys.path!a}; from transmat.__main__ import main; main()"
    sys.exit(run_command([sys.executable, "-c", again], ["transmat", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
