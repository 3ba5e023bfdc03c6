"""Measures each named section, prints it, and writes it between its markers in docs/.

The section `tall` needs no peer: `cargo build --release && python3 benches/report.py tall`.
"""

import datetime
import os
import sys
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

import guides
import planner
import ratios
import tall
from measure import ROOT


def machine() -> Iterator[str]:
    cpu = Path("/proc/cpuinfo").read_text()
    model = cpu.partition("model name")[2].partition(": ")[2].partition("\n")[0]
    vectors = "AVX-512" if "avx512bw" in cpu else "AVX2" if "avx2" in cpu else "no AVX2"
    yield f"Measured on {datetime.date.today()}, on {os.cpu_count()} cores of an {model}, with {vectors}."


def chart_picture() -> Iterator[str]:
    # Only the chart needs matplotlib.
    import chart

    return chart.draw()


SECTIONS: dict[str, Callable[[], Iterator[str]]] = {
    "machine": machine,
    "ratios": lambda: ratios.table(ratios.CASES),
    "flint": lambda: ratios.table(ratios.FLINT_CASES),
    "guides": guides.table,
    "chart": chart_picture,
    "tall": lambda: chain(machine(), tall.table_and_plot()),
    "planner": planner.table,
}


def write(section: str) -> None:
    lines = []
    for line in SECTIONS[section]():
        print(line, flush=True)
        lines.append(line)
    start, end = f"<!-- {section} -->", f"<!-- end of {section} -->"
    page = next(page for page in ROOT.glob("docs/*.md") if start in page.read_text())
    text = page.read_text()
    page.write_text("\n".join([text[: text.index(start)] + start, *lines, text[text.index(end) :]]))


if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        write(name)
