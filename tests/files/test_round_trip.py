"""Random tables in many dialects: no row is lost or gained, in reading or in writing."""

import csv
import io
import random
import re
from dataclasses import dataclass

import pandas as pd
import pytest

from paperlib._files.features import choose_features
from paperlib._files.formats import read_table
from paperlib._files.writing import write_clusters

PLAIN = [
    "fine",
    "Zoë",
    "two words",
    "",
    "NA",
    "Total",
    "a, b; c|d",
    "# 1",
    "it's",
    "order 123456 x",
]
QUOTES = ['"Best ever', '5"', 'a "b" c', '"']
BREAKS = ["two\nlines", "Main St\r\nLeeds, UK", "tab\there", "\n"]


@dataclass
class Written:
    content: bytes
    header: int
    names: list[str]
    records: dict[int, list[str]]
    values: list[list[float]]
    n_rows: int


def write_random_table(seed):
    rng = random.Random(seed)
    delimiter, decimal = rng.choice(",;\t|"), rng.choice(".,")
    bare = delimiter == "\t" and rng.random() < 0.5
    n, width = rng.randint(6, 40), rng.randint(2, 5)
    values = [[round(rng.uniform(-20, 90), 2) for _ in range(width)] for _ in range(n)]
    place = rng.randint(0, width)

    def row(cells, text):
        cells = [str(cell).replace(".", decimal) for cell in cells]
        return [*cells[:place], text, *cells[place:]]

    names = row(rng.choice(["abcde", range(2001, 2006)])[:width], "comment")
    rows = rng.choice([[], [["Survey of parts"]], [["Survey"], []]])
    rows.append(names)
    header, records = len(rows), {}
    if rng.random() < 0.2:
        rows.append(row(["cm"] * width, ""))
    for i, numbers in enumerate(values):
        # A bare quotation mark that never closes is what shows that a file has no quoting.
        text = '"Best' if bare and i == n - 1 else rng.choice(PLAIN + QUOTES + BREAKS * (not bare))
        rows.append(row(numbers, text))
        records[len(rows)] = rows[-1]
        if rng.random() < 0.05:
            rows.append(rng.choice([[], [""] * (width + 1)]))
    if rng.random() < 0.4:
        sums = [round(sum(column), 2) for column in zip(*values, strict=True)]
        rows.append(row(sums, rng.choice(["All", "Yhteensä", ""])))
    if rng.random() < 0.3:
        rows += [[], ["Source: the workshop"]]

    def line(cells):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerow(cells)
        return "\t".join(cells) if bare else text.getvalue().removesuffix("\r\n")

    quoting, ending = (
        rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        rng.choice(["\n", "\r\n", "\r"]),
    )
    content = ending.join(map(line, rows)) + ending
    encoding = rng.choice(["utf-8", "utf-8-sig"])
    return Written(content.encode(encoding), header, names, records, values, len(rows))


def named_as_skipped(notes):
    text = " ".join(note for note in notes if note.startswith("Skipped"))
    spans = re.findall(r"(\d+)(?:-(\d+))?", text)
    return [i for first, last in spans for i in range(int(first), int(last or first) + 1)]


@pytest.mark.parametrize("seed", range(200))
def test_every_row_is_the_header_a_record_or_named_as_skipped(tmp_path, seed):
    written = write_random_table(seed)
    (tmp_path / "t.txt").write_bytes(written.content)
    table = read_table(tmp_path / "t.txt")
    features = choose_features(table)
    assert list(table.cells.columns) == written.names
    assert table.cells.T.to_dict("list") == written.records
    assert features.values.to_numpy().tolist() == written.values
    accounted = [written.header, *written.records, *named_as_skipped(features.notes)]
    assert sorted(accounted) == list(range(1, written.n_rows + 1))


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.xlsx", "o.parquet"])
def test_every_record_is_written_with_its_cluster(tmp_path, seed, name):
    written = write_random_table(seed)
    (tmp_path / "t.txt").write_bytes(written.content)
    table = read_table(tmp_path / "t.txt")
    labels = [i % 3 - 1 for i in range(len(written.values))]
    write_clusters(tmp_path / name, table, choose_features(table), labels)

    back = read_table(tmp_path / name)
    features = choose_features(back, labels=["cluster"])
    assert list(back.cells.columns) == [*written.names, "cluster"]
    assert features.values.to_numpy().tolist() == written.values
    assert features.labels["cluster"] == labels
    comments = pd.DataFrame(written.records.values(), columns=written.names)["comment"]
    assert back.cells["comment"].tolist() == comments.tolist()
