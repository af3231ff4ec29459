"""Each command passes its arguments to the library and prints the result."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import paperlib
from paperlib.cli.printing import print_json, print_paragraphs, print_table

if TYPE_CHECKING:
    from paperlib._files.features import Features
    from paperlib._files.table import Table
    from paperlib.preparation import Preparation

NOISE_NOTES = {
    "nearest": "Each joined its nearest cluster. If -1 is a cluster, use --noise cluster.",
    "drop": "They were left out (--noise drop).",
    "cluster": "They were scored as one more cluster (--noise cluster).",
}


def select(a: Namespace) -> None:
    from paperlib._files.writing import check_fits, check_outputs, write_clusters
    from paperlib.preparation import Preparation

    check_outputs(a.file, a.out, a.report)
    table, features = _read(a, takes_anything=a.metric != "precomputed")
    check_fits(a.out, table)
    preparation = Preparation(a.scale, a.metric, choose_columns=not a.columns)
    sweep = {"algorithms": a.algorithms, "k": a.k}
    choice = paperlib.select(features.X, by=a.by, scaling=preparation, **sweep, **_how(a))
    choice = replace(choice, notes=[*features.notes, *choice.notes])
    written = write_clusters(a.out, table, features, choice.labels) if a.out else []
    if a.report:
        from paperlib.report import write_report

        write_report(a.report, choice, features.X, f"Clusters in {a.file.name}")
        written.append(f"Wrote {a.report}.")
    features = _deciding(features, preparation)
    if a.json:
        labels = features.by_record(choice.labels).tolist()
        more = {"scale": preparation.scaling, "notes": [*choice.notes, *written], "labels": labels}
        print_json(choice.to_dict() | features.to_dict() | more)
    else:
        print(choice, end="\n\n")
        print_paragraphs(features.summary(), *written)


def score(a: Namespace) -> None:
    from paperlib._engine import NOISE, count_clusters, encode_labels, metric_name
    from paperlib.preparation import Preparation
    from paperlib.selection.familiar import familiar_indices
    from paperlib.selection.notes import scale_note

    _, features = _read(a, labels=a.labels, takes_anything=a.metric == "gower")
    preparation = Preparation(a.scale, a.metric, choose_columns=not a.columns)
    X = preparation.fit(features.X, keep_sparse=True).transform(features.X)
    features = _deciding(features, preparation)
    familiar = familiar_indices(metric_name(a.metric), a.sample)
    wanted = None if a.indices == ["all"] else a.indices or familiar
    table = paperlib.score_table(X, features.labels, wanted, **_how(a))
    codes = {name: encode_labels(labels) for name, labels in features.labels.items()}
    clusters = {name: count_clusters(each) for name, each in codes.items()}
    noise = {name: int((each == NOISE).sum()) for name, each in codes.items()}
    notes = [*features.notes, *preparation.notes]
    if preparation.names and (swamped := scale_note(X, preparation.names)):
        notes.append(swamped)
    notes += [
        f"Column {name!r} has {clusters[name]} cluster(s) and {count:,} noise point(s) (-1). "
        + NOISE_NOTES[a.noise]
        for name, count in noise.items()
        if count
    ]
    if a.json:
        results: dict[str, Any] = {
            "n_clusters": clusters,
            "n_noise": noise,
            "scores": table.to_dict("index"),
        }
        if len(table) == 1:  # the usual case needs no level for the column's name
            results = {key: by_column[table.index[0]] for key, by_column in results.items()}
        about = features.to_dict() | {"scale": preparation.scaling, "notes": notes}
        print_json({**about, **results, **table.attrs})
    else:
        _print_scores(table)
        print_paragraphs(features.summary(), *notes)


def _print_scores(table: Any) -> None:
    shown = table.T.map("{:.6g}".format)
    for index, errors in table.attrs.get("standard_errors", {}).items():
        shown.loc[index] += [f" ± {error:.2g}" if error > 0 else "" for error in errors.values()]
    shown.insert(0, "best", paperlib.list_indices()["best"], allow_duplicates=True)
    print_table(shown.rename_axis("index"))
    print()
    for index, reasons in table.attrs["reasons"].items():
        for name, why in reasons.items():
            print_paragraphs(f"{index} is undefined for {name!r}: {why}.")


def indices(a: Namespace) -> None:
    from paperlib.indices import resolve

    catalogue = paperlib.list_indices()
    if a.name:
        catalogue = catalogue.loc[[resolve(a.name.lower()).name]]
    if a.json:
        print_json(catalogue.to_dict("index"))
    elif a.name:
        print_paragraphs(*(f"{key}: {text}" for key, text in catalogue.iloc[0].items() if text))
    else:
        print_table(catalogue[["best", "needs", "title"]])


def build(a: Namespace) -> None:
    from paperlib import publishing

    publishing.build(a.out, dict(a.parameter), a.only)


def check(a: Namespace) -> int:
    from paperlib import reproduction

    result = reproduction.check()
    print(result)
    return 0 if result.passed else 1


def _read(
    a: Namespace, takes_anything: bool, labels: Sequence[str] = ()
) -> "tuple[Table, Features]":
    """The file's features. They have gaps and categories only for a caller that takes those."""
    from paperlib._files.arrays import ARRAYS, read_array
    from paperlib._files.features import choose_features, transposed
    from paperlib._files.formats import read_table

    if a.file.suffix.lower() in ARRAYS:
        if a.columns or a.ignore or a.drop_missing:
            raise ValueError("--columns, --ignore and --drop-missing are for tables, not arrays.")
        return read_array(a.file, [Path(name) for name in labels], a.transpose)
    layout = ("header", "delimiter", "decimal", "encoding", "sheet")
    table = read_table(a.file, **{name: getattr(a, name) for name in layout})
    if a.transpose:
        table = transposed(table)
    features = choose_features(
        table,
        columns=a.columns,
        ignore=a.ignore,
        labels=labels,
        missing="drop" if a.drop_missing else "keep" if takes_anything else "refuse",
        use_categories=takes_anything,
        distances=a.metric == "precomputed",
    )
    return table, features


def _deciding(features: "Features", preparation: "Preparation") -> "Features":
    """Only the columns that the distances were measured on."""
    return features.without(preparation.columns.left_out) if preparation.columns else features


def _how(a: Namespace) -> dict[str, Any]:
    return {name: getattr(a, name) for name in ("metric", "noise", "sample", "seed")}
