"""Turn the saved timings into the tables and the plot that the book's performance page includes."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

import paperlib
from paperlib.publishing.show import markdown_table

RESULTS = Path(__file__).with_name("results")
PAGE_PARTS = Path(__file__).parents[1] / "book" / "reference" / "measured"
AIM = 2  # times the fastest peer


def write(machine: str) -> None:
    catalogue = _read("catalogue")
    best = _against_fastest(catalogue)
    tasks = pd.concat(map(_read, ["workflows", "book", "suite"]), ignore_index=True)
    parts = {
        "machine": machine,
        "targets": _targets(pd.concat(map(_read, ["targets", "refitting"]), ignore_index=True)),
        "selecting": _targets(
            pd.concat(map(_read, ["real", "selecting"]), ignore_index=True), "peer"
        ),
        "summary": _summary(best),
        "agreement": _agreement(catalogue),
        "behind": _behind(best),
        "catalogue": _catalogue(best),
        "limits": _limits(pd.concat(map(_read, ["mapped", "limits"]))),
        "tasks": _tasks(tasks),
    }
    for name, text in parts.items():
        (PAGE_PARTS / f"{name}.txt").write_text(f"{text}\n", "utf-8")
    _growth(_read("growth")).savefig(PAGE_PARTS / "growth.png", dpi=130)


def _read(part: str) -> pd.DataFrame:
    return pd.read_csv(RESULTS / f"{part}.csv")


def _against_fastest(rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
    best = rows.sort_values("peer_seconds").drop_duplicates(["name", "input", *keys]).sort_index()
    return best.assign(ratio=best["peer_seconds"] / best["seconds"])


def _time(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g}\N{NO-BREAK SPACE}{unit}"


def _ratio(ratio: float) -> str:
    return "" if pd.isna(ratio) else f"{float(f'{ratio:.2g}'):,g}×"


def _verdict(target: str, met: bool) -> str:
    if not target:
        return ""
    kind, word = ("good", "met") if met else ("bad", "missed")
    return f'<mark class="{kind}">{target}: {word}</mark>'


def _table(columns: str, rows: list[list[object]]) -> str:
    return markdown_table(pd.DataFrame(rows, columns=columns.split("|")), markup=True, index=False)


def _targets(rows: pd.DataFrame, each: str = "target") -> str:
    return _table(
        "Work|Input|paperlib|Peer|Speed-up|Target",
        [
            [
                row.name,
                row.input,
                _time(row.seconds),
                f"{row.peer}, {_time(row.peer_seconds)}",
                _ratio(row.ratio),
                _verdict(_ratio(row.target), row.ratio >= row.target),
            ]
            for row in _against_fastest(rows, each).itertuples()
        ],
    )


def _summary(best: pd.DataFrame) -> str:
    compared = best.dropna(subset="ratio")
    kind = compared["name"].isin(paperlib.list_indices().index)
    groups = compared.groupby([kind.map({True: "indices", False: "measures"}), "input"], sort=False)
    rows = [
        [data, what, f"{(r >= AIM).sum()} of {len(r)}", _ratio(r.min()), _ratio(r.median())]
        for (what, data), r in groups["ratio"]
    ]
    rows.sort(key=lambda row: row[1])
    return _table(f"Input|Of|At least {AIM}× faster|Least speed-up|Median", rows)


def _agreement(rows: pd.DataFrame) -> str:
    checked = rows["agrees"].dropna().astype(bool)
    return f"{checked.sum()} of the {len(checked)} values that should equal a peer's do."


def _behind(best: pd.DataFrame) -> str:
    slow = best[best["ratio"] < AIM]
    return _table(
        "Input|Peer|Indices and measures|paperlib|Speed-up",
        [
            [
                data,
                peer,
                ", ".join(f"`{name}`" for name in rows["name"]),
                f"up to {_time(rows['seconds'].max())}",
                " to ".join(dict.fromkeys(map(_ratio, rows["ratio"].agg(["min", "max"])))),
            ]
            for (data, peer), rows in slow.groupby(["input", "peer"], sort=False)
        ],
    )


def _catalogue(best: pd.DataFrame) -> str:
    ratios = best["ratio"].map(_ratio)
    cells = best.assign(
        cell=best["seconds"].map(_time) + (" (" + ratios + ")").where(ratios > "", "")
    )
    grid = cells.pivot_table("cell", "name", "input", "first", sort=False)
    return markdown_table(grid.rename_axis(index=None, columns=None))


def _limits(rows: pd.DataFrame) -> str:
    def verdict(row: object) -> str:
        limits = [f"{row.most_gib:g} GiB"] * (row.most_gib > 0)
        limits += [f"{row.most_seconds:g} s"] * (row.most_seconds > 0)
        return _verdict(
            ", ".join(limits), not (row.gib > row.most_gib or row.seconds > row.most_seconds)
        )

    return _table(
        "Work|Input|Time|Peak memory|Target",
        [
            [r.name, r.input, _time(r.seconds), f"{r.gib:.2f} GiB", verdict(r)]
            for r in rows.itertuples()
        ],
    )


def _tasks(rows: pd.DataFrame) -> str:
    def verdict(row: object) -> str:
        return _verdict(
            f"{row.most_seconds:g} s" * (row.most_seconds > 0), row.seconds <= row.most_seconds
        )

    return _table(
        "Task|Time|Target", [[r.name, _time(r.seconds), verdict(r)] for r in rows.itertuples()]
    )


def _growth(rows: pd.DataFrame) -> Figure:
    figure = Figure((9, 3.4), layout="constrained")
    curves = rows.groupby(["name", "P"], sort=False)
    colours = {peer: f"C{i}" for i, peer in enumerate(rows["peer"].unique())}
    lines = {}
    for axes, ((name, P), curve) in zip(
        figure.subplots(1, len(curves), sharey=True), curves, strict=True
    ):
        (lines["paperlib"],) = axes.loglog(curve["n"], curve["seconds"], "o-", color="black", ms=4)
        for peer, theirs in curve.groupby("peer"):
            (lines[peer],) = axes.loglog(
                theirs["n"], theirs["peer_seconds"], ".--", color=colours[peer]
            )
        axes.set(title=f"{name}, {P} features", xlabel="points")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("seconds")
    figure.legend(
        lines.values(), lines, loc="outside lower center", ncols=len(lines), frameon=False
    )
    return figure
