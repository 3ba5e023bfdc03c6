"""Measures each named section, prints it, and writes it between its markers in docs/benchmarks.md."""

import datetime
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import chart
import guides
import planner
import ratios
from measure import ROOT


def machine() -> Iterator[str]:
    cpu = Path("/proc/cpuinfo").read_text()
    model = cpu.partition("model name")[2].partition(": ")[2].partition("\n")[0]
    vectors = "AVX-512" if "avx512bw" in cpu else "AVX2" if "avx2" in cpu else "no AVX2"
    yield f"Measured on {datetime.date.today()}, on {os.cpu_count()} cores of an {model}, with {vectors}."


SECTIONS: dict[str, Callable[[], Iterator[str]]] = {
    "machine": machine,
    "ratios": ratios.table,
    "guides": guides.table,
    "chart": chart.draw,
    "planner": planner.table,
}


def write(section: str) -> None:
    lines = []
    for line in SECTIONS[section]():
        print(line, flush=True)
        lines.append(line)
    page, start, end = ROOT / "docs/benchmarks.md", f"<!-- {section} -->", f"<!-- end of {section} -->"
    text = page.read_text()
    page.write_text("\n".join([text[: text.index(start)] + start, *lines, text[text.index(end) :]]))


if __name__ == "__main__":
    for name in sys.argv[1:] or SECTIONS:
        write(name)
