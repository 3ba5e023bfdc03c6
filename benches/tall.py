"""The methods beside each other on tall boards, as a table and a plot."""

import subprocess
from collections.abc import Iterator

from measure import BINARY, ROOT

WORDS = "bench kings 14x10^n -n 1..10 --mod 1e6 --method power,sweep,recurrence,profile-dp --max-time 2s"


def table_and_plot() -> Iterator[str]:
    command = [BINARY, *WORDS.split()]
    table = subprocess.check_output(command, text=True)
    (ROOT / "docs/tall.svg").write_bytes(subprocess.check_output([*command, "--format", "svg"]))
    yield f"\n```text\n$ transmat {WORDS}\n{table}```\n"
    yield "![Time and peak memory against the height, for each method](tall.svg)"
