import json
from datetime import date, datetime, time, timedelta

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from paperlib._files.features import choose_features
from paperlib._files.formats import read_table
from paperlib._files.writing import atomic, check_outputs, write_clusters

FORMULAS = ["=1+1", "@SUM(A1)", "{=A1}", "-2+3"]


@pytest.fixture
def write(tmp_path):
    def run(content, name, labels, **layout):
        (tmp_path / "in.csv").write_bytes(content)
        table = read_table(tmp_path / "in.csv", **layout)
        features = choose_features(table, missing="drop")
        return tmp_path / name, write_clusters(tmp_path / name, table, features, labels)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251"])
def test_every_row_comes_back_as_it_was_typed(write, encoding):
    word = "вес" if encoding == "cp1251" else "Zoë"
    rows = [
        "zip;x;note;Cluster",
        f"00501;1,50;{word};a",
        '01234;;"a; ""b""";b',
        "99999;-2e3; NA ;c",
    ]
    rows += ["1;+1e+3;+49 (30) 12-34;@ann", '2;7;"- two\r\nlines";01/02/2024']
    layout = {} if encoding.startswith("utf-8") else {"encoding": encoding}
    out, _ = write("\r\n".join(rows).encode(encoding), "out.csv", [0, -1, 1, 1], **layout)
    added = ["cluster_2", "0", "", "-1", "1", "1"]
    expected = "".join(f"{row};{label}\r\n" for row, label in zip(rows, added, strict=True))
    assert out.read_bytes() == expected.encode(encoding)


TRICKY = "=name,zip,x\n" + "".join(f"{f},00{i},-{i}.5\n" for i, f in enumerate(FORMULAS))


def test_a_workbook_holds_text_as_text_and_features_as_numbers(write):
    out, _ = write(TRICKY.encode(), "out.xlsx", [0, 0, 1, 1])
    rows = list(openpyxl.load_workbook(out).active.rows)
    assert [row[0].value for row in rows] == ["=name", *FORMULAS]
    assert {row[0].data_type for row in rows} == {"s"}
    assert [cell.value for cell in rows[2][1:]] == ["001", -1.5, 0]


def test_formulas_are_guarded_in_csv_and_the_user_is_told(write):
    out, notes = write(TRICKY.encode(), "out.csv", [0, 0, 1, 1])
    back = pd.read_csv(out, dtype=str)
    assert back["'=name"].tolist() == ["'=1+1", "'@SUM(A1)", "{=A1}", "'-2+3"]
    assert back["x"][0] == "-0.5"
    assert "before 4 cell(s)" in notes[-1]


def test_parquet_keeps_types_from_end_to_end(tmp_path):
    frame = pd.DataFrame({"id": pd.array([2**60 + 1, None, 3], "Int64"), "x": [0.5, 1.5, 9.0]})
    frame.assign(when=pd.Timestamp("2024-01-02")).to_parquet(tmp_path / "in.parquet")
    table = read_table(tmp_path / "in.parquet")
    for name in ("out.parquet", "out.xlsx", "out.csv"):
        write_clusters(tmp_path / name, table, choose_features(table), [0, 0, 1])
        back = read_table(tmp_path / name)
        assert str(back.cells.iloc[0, 0]) == str(2**60 + 1)
        assert str(back.cells.iloc[0, 2]).startswith("2024-01-02")
        assert back.numbers[:, 3].tolist() == [0, 0, 1]


@pytest.mark.parametrize("name", ["out.xlsx", "out.parquet"])
def test_a_workbook_keeps_its_dates_and_times(tmp_path, name):
    when = [datetime(2024, 1, 2), datetime(2024, 1, 3, 15, 30), None]
    book = openpyxl.Workbook()
    book.active.append(["x", "when", "clock", "span", "zip"])
    for i, moment in enumerate(when):
        book.active.append([i / 2, moment, time(9, i), timedelta(hours=30), "00501"])
    book.save(tmp_path / "in.xlsx")
    table = read_table(tmp_path / "in.xlsx")
    write_clusters(tmp_path / name, table, choose_features(table), [0, 0, 1])
    back = read_table(tmp_path / name).cells.iloc[1].tolist()
    assert back == [0.5, when[1], time(9, 1), timedelta(hours=30), "00501", 0]


def test_the_input_is_never_an_output(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("x\n1\n")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.html").hardlink_to(source)
    for out, report in [
        (source, None),
        (tmp_path / "soft.csv", None),
        (None, tmp_path / "hard.html"),
    ]:
        with pytest.raises(ValueError, match="never overwritten"):
            check_outputs(source, out, report)
    with pytest.raises(ValueError, match="folder is missing"):
        check_outputs(source, tmp_path / "no" / "out.csv", None)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")

    def fail_midway():
        with atomic(path) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.fixture
def from_parquet(tmp_path):
    def run(cells, name):
        pq.write_table(pa.table({"x": [0.5, 9.0], "kept": cells}), tmp_path / "in.parquet")
        table = read_table(tmp_path / "in.parquet")
        features = choose_features(table, ignore=["kept"])
        choose_features(table)
        write_clusters(tmp_path / name, table, features, [0, 1])
        return tmp_path / name

    return run


@pytest.mark.parametrize(
    "cells",
    [
        pa.array([list(range(2000)), None]),
        pa.array([[0.1] * 9, [0.2] * 9], pa.list_(pa.float64(), 9)),
        pa.array([{"a": [1, 2], "b": "é"}, {"a": [], "b": None}]),
    ],
)
def test_nested_cells_are_kept_whole(from_parquet, cells):
    assert pq.read_table(from_parquet(cells, "o.parquet"))["kept"].to_pylist() == cells.to_pylist()
    assert len(pd.read_parquet(from_parquet(cells, "o.parquet"))) == 2
    in_text = pd.read_csv(from_parquet(cells, "o.csv"))["kept"][0]
    in_workbook = openpyxl.load_workbook(from_parquet(cells, "o.xlsx")).active["B2"].value
    assert json.loads(in_text) == json.loads(in_workbook) == cells[0].as_py()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([1.989e30, 1e-30], [1.989e30, 1e-30]),
        ([date(1850, 5, 17), date(1950, 5, 17)], ["1850-05-17", datetime(1950, 5, 17)]),
        (pa.array(["a", None], pa.string_view()), ["a", None]),
        (pa.array([0, None], pa.timestamp("s", "+02:00")), ["1970-01-01 02:00:00+02:00", None]),
    ],
)
def test_a_workbook_keeps_unusual_values(from_parquet, cells, expected):
    sheet = openpyxl.load_workbook(from_parquet(cells, "o.xlsx")).active
    assert [cell.value for cell in sheet["B"][1:]] == expected


def test_other_sheets_are_never_lost(tmp_path):
    (tmp_path / "in.csv").touch()
    book = openpyxl.Workbook()
    book.create_sheet("Budget")
    book.save(tmp_path / "out.xlsx")
    with pytest.raises(ValueError, match="'Budget', which would be lost"):
        check_outputs(tmp_path / "in.csv", tmp_path / "out.xlsx", None)
