"""Draws docs/performance.svg from the first table of docs/performance.md. It needs matplotlib."""

import itertools
from pathlib import Path
from typing import TypeAlias

from matplotlib import pyplot

DOCS = Path(__file__).resolve().parents[1] / "docs"

# A row of the table, by its columns' headings.
Row: TypeAlias = dict[str, str]

# Each column of ratios, with its label and its marker.
SERIES = {
    "Over Triton": ("C++, over Triton", "o"),
    "From source, over Triton": ("Triton source in Tegula, over Triton", "x"),
    "Over the rival": ("C++, over the rival", "s"),
}


def read_table(page: Path) -> list[Row]:
    lines = itertools.dropwhile(lambda line: not line.startswith("|"), page.read_text().splitlines())
    table = itertools.takewhile(lambda line: line.startswith("|"), lines)
    headings, _rule, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table)
    return [dict(zip(headings, cells, strict=True)) for cells in rows]


def label(row: Row) -> str:
    return f"{row['Workload']}  ({row['Rival']})" if row["Rival"] else row["Workload"]


def draw(rows: list[Row], picture: Path) -> None:
    # Text stays text, and the same table gives the same file.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tegula", "font.size": 9})
    figure, axes = pyplot.subplots(figsize=(10, 1.2 + 0.22 * len(rows)), layout="constrained")
    for column, (name, marker) in SERIES.items():
        points = {place: float(row[column]) for place, row in enumerate(rows) if row[column]}
        axes.scatter(points.values(), points.keys(), label=name, marker=marker, s=22, zorder=2)

    axes.set_xscale("log")
    axes.set_xlim(right=2)
    ticks = [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2]
    axes.set_xticks(ticks, map(str, ticks))
    axes.set_xlabel("Tegula's time over the other's, on an H100. In the shade, Tegula is slower")
    axes.axvspan(1, 2, color="mistyrose")
    axes.set_yticks(range(len(rows)), map(label, rows))
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper right", ncols=len(SERIES), frameon=False)
    figure.savefig(picture, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    draw(read_table(DOCS / "performance.md"), DOCS / "performance.svg")
