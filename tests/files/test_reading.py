"""A file as people save it gives the clean file's numbers, or a message that names the cause."""

import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from paperlib._files.features import choose_features
from paperlib._files.formats import read_table
from paperlib.datasets import load_folder, read_dataset

VALUES = [[1.5, 2000.25], [-0.25, 1500.5], [3.0, 80.0], [4.75, 1234567.5]]
ROWS = "1.5,2000.25\n-0.25,1500.5\n3,80\n4.75,1234567.5\n"
CLEAN = "width,mass\n" + ROWS
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def features(content, name="table.csv", layout=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return choose_features(read_table(path, **layout or {}), **options)

    return features


def with_column(name, cells, text=CLEAN):
    return "".join(f"{c},{row}\n" for c, row in zip([name, *cells], text.split(), strict=True))


SAME = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "Windows": ("Größen\n" + CLEAN).replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "thousands points": GERMAN.replace("2000", "2.000").replace("1234567", "1.234.567"),
    "thousands spaces": GERMAN.replace("2000", "2\u00a0000"),
    "thousands commas": CLEAN.replace("2000.25", '"2,000.25"'),
    "typeset": CLEAN.replace("-0.25", "−25%").replace("80", "$80"),
    "title": "Parts as measured\n\n" + CLEAN,
    "export details": "Exported by\nDate,2024-01-01,,\n\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "units": CLEAN.replace("mass\n", "mass\ncm,g\n"),
    "no units": CLEAN.replace("mass\n", "mass\n-,-\n"),
    "empty rows": CLEAN.replace("3,80\n", "\n3,80\n,\n") + "\n\n",
    "total": with_column("name", "abcd") + "Total,9,1238148.25\n",
    "footnote": CLEAN + "\nSource: the workshop\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(",", " , "),
    "aligned": "# " + CLEAN.replace(",", "   "),
    "pandas index": with_column("", [0, 1, 5, 7]),
    "pandas index, saved twice": with_column("Unnamed: 0", [0, 1, 5, 7]),
    "R write.csv": with_column('""', ['"1"', '"2"', '"3"', '"4"']),
    "R write.table": with_column("", "1234").replace(",", " ").lstrip(),
    "identifier": with_column("CustomerID", [17, 4, 17, "n/a"]),
    "leading zeros": with_column("site", ["0042", "1300", "0007", "0042"]),
    "long codes": with_column("account", [4401234567, 4409876543, 4405550001, 4400000002]),
    "text": with_column("name", ['"a, b"', '"two\nlines"', "7", "c"]),
    "labels": with_column("Class", [0, 0, 1, 1]),
    "serial dates": with_column("order date", [45292, 45300, 45300, 45411]),
    "constant": with_column("year", [2024] * 4),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_same_numbers_as_the_clean_file(read, content):
    features = read(content)
    assert features.values.to_numpy().tolist() == VALUES
    assert list(features.values) == ["width", "mass"]


@pytest.mark.parametrize("header", ["", "A title\n", "0,1\n", "2019,2020\n"])
def test_without_names_no_row_is_lost_or_gained(read, header):
    assert read(header + ROWS).values.to_numpy().tolist() == VALUES


def test_rows_that_only_look_like_names_are_data(read):
    assert len(read("0,1\n5,3\n4,4\n9,2\n").values) == 4
    assert len(read("1,2,3,4\n5,3,1,1\n4,4,0,9\n9,2,7,7\n").values) == 4
    assert len(read("2019,2020\n2001,2005\n1999,2010\n2003,2003\n").values) == 4


def test_a_record_called_mean_is_data_unless_it_sums_up_the_rest(read):
    assert len(read(with_column("grade", ["good", "poor", "average", "average"])).values) == 4


def test_everything_left_out_is_reported(read):
    features = read("Title\n" + with_column("id", "1234", with_column("name", "abcd")))
    assert features.left_out == {"id": "identifiers", "name": "free text"}
    assert re.search("row 1.*'id'.*'name'", " ".join(features.notes))


def test_counting_columns_are_row_numbers_but_integer_measurements_stay(read):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"n": np.arange(40), "age": rng.integers(18, 90, 40)})
    frame["lipid"] = rng.permutation(400)[:40]
    frame["refractive index"] = rng.random(40)
    assert read(frame.to_csv(index=False)).left_out == {"n": "row numbers"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("80", "eighty"), "Row 4, column 'mass' holds 'eighty'"),
        (CLEAN.replace("80", "inf"), "Row 4, column 'mass' holds 'inf'"),
        (CLEAN.replace("80", "8_0"), "Row 4, column 'mass' holds '8_0'"),
        (CLEAN.replace("1.5,", "?x,"), "Row 2, column 'width' holds '?x'"),
        (ROWS.replace("1.5,", "about 1,"), "Row 1, column 'column 1' holds 'about 1'"),
        ("Title\n\n" + CLEAN.replace("80", ""), "Row 6, column 'mass' has no value"),
        (CLEAN.replace("3,80", "3"), "Row 4, column 'mass' has no value"),
        (CLEAN.replace("3,80", "3,8,0"), "Row 4 has more cells"),
        (CLEAN.replace("3,80", '3,"80'), "Line 4 has a quotation mark"),
        (GERMAN.replace("4,75", "4.75"), "holds '4.75', which is not a finite number with the"),
        ("a;b\n1.234;5\n2.500;7\n", "could be 2.5 or 2500"),
        ('a,b\n"1,234",5\n"2,500",7\n', "could be 2500 or 2.5"),
        ("width\n1,5\n2,25\n3,75\n", "1,5 could be two whole numbers"),
        ("name,kind\na,b\nc,d\n", "No column is left"),
        ("width,mass\n", "only one row"),
        ("", "is empty"),
        (b"\x1f\x8b\x08\x00\x00\x00", "is not text"),
        (("Größen\n" + CLEAN).encode("cp1252"), "give --encoding"),
        (CLEAN.encode("utf-16"), "give --encoding"),
    ],
)
def test_the_message_names_the_cause(read, content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(content)


def test_options_settle_what_is_ambiguous(read):
    def first(content, **layout):
        return read(content, layout=layout).values.iloc[0, 0]

    assert first("a;b\n1.234;5\n2.500;7\n", decimal=",") == 1234
    assert first("a;b\n1.234;5\n2.500;7\n", decimal=".") == 1.234
    assert first("width\n1,5\n2,25\n3,75\n", delimiter=";") == 1.5
    assert first("width\n1,5\n2,25\n3,75\n", header=0) == 1
    assert first("10,35\n" + ROWS, header=1) == 1.5
    cyrillic = read(CLEAN.replace("mass", "вес").encode("cp1251"), layout={"encoding": "cp1251"})
    assert list(cyrillic.values) == ["width", "вес"]


def test_columns_are_found_in_any_case_or_by_number(read):
    text = with_column("Part ID", [9, 4, 7, 1])
    assert list(read(text, columns=["part_id,MASS"]).values) == ["Part ID", "mass"]
    assert list(read(text, ignore=["2"]).values) == ["mass"]
    with pytest.raises(ValueError, match="No column is named 'height'"):
        read(text, ignore=["height"])
    with pytest.raises(ValueError, match="Give its number: 1 or 3"):
        read(with_column("mass", "1234"), columns=["mass"])


def test_drop_missing_drops_gaps_but_not_words(read):
    features = read(CLEAN.replace("80", "NA"), missing="drop")
    assert features.rows.tolist() == [True, True, False, True]
    with pytest.raises(ValueError, match="holds 'lots'"):
        read(CLEAN.replace("80", "lots"), missing="drop")


def test_labels(read):
    def labels(cells):
        rows = "".join(f"{i / 2},{cell}\n" for i, cell in enumerate(cells))
        return read("x,kind\n" + rows, labels=["KIND"]).labels["kind"]

    assert labels(["1.0", "1", "-1.0", "01", "none"]) == [1, 1, -1, "01", "none"]
    assert labels(["é", "e\u0301 ", "a", "A"]) == ["é", "é", "a", "A"]
    with pytest.raises(ValueError, match="Row 6, column 'kind' holds 'Rose', but others 'rose'"):
        labels(["rose"] * 4 + ["Rose"])


@pytest.fixture
def frame():
    extra = {"when": pd.date_range("2024-01-01", periods=4), "ok": [True, False, True, True]}
    return pd.DataFrame(VALUES, [3, 9, 4, 1], ["width", "mass"]).assign(**extra)


def test_workbook(tmp_path, frame):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["nothing"]}).to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Data", startrow=2, startcol=1)
    features = choose_features(read_table(path))
    assert features.values.to_numpy().tolist() == VALUES
    assert "'Data'" in features.notes[0]
    with pytest.raises(ValueError, match="The sheets are Notes, Data"):
        read_table(path, sheet="Other")


def test_true_among_numbers_is_not_one(tmp_path):
    pd.DataFrame({"x": [1.5, 2.5, True, 4.5]}).to_excel(tmp_path / "t.xlsx", index=False)
    with pytest.raises(ValueError, match="Row 4, column 'x' holds 'True'"):
        choose_features(read_table(tmp_path / "t.xlsx"))


def test_parquet(tmp_path, frame):
    frame.assign(kind=pd.Categorical([1, 2, 2, 1])).to_parquet(tmp_path / "t.parquet")
    features = choose_features(read_table(tmp_path / "t.parquet"), ignore=["kind"])
    assert features.values.to_numpy().tolist() == VALUES


def test_parquet_column_of_vectors_is_not_a_crash(tmp_path, frame):
    frame.assign(vector=VALUES).to_parquet(tmp_path / "t.parquet")
    assert "vector" in choose_features(read_table(tmp_path / "t.parquet")).left_out


def test_parquet_column_of_bytes_is_left_out(tmp_path, frame):
    frame.assign(image=[b"\xff", b"a", b"b", None]).to_parquet(tmp_path / "t.parquet")
    assert "image" in choose_features(read_table(tmp_path / "t.parquet")).left_out


def test_arff(read):
    header = "% note\n@RELATION r\n@ATTRIBUTE kind {1, 2}\n@attribute width real\n"
    text = header + "@attribute 'mass' INTEGER\n@DATA\n" + with_column("", "1221").split("\n", 1)[1]
    assert read(text, "t.arff").values.to_numpy().tolist() == VALUES
    assert read(text.replace("\n", "\r"), "t.arff").left_out == {"kind": "text"}
    with pytest.raises(ValueError, match="Row 3, column 'mass' has no value"):
        read(text.replace("80", "?"), "t.arff")


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.arff"])
def test_a_damaged_file_is_a_value_error(read, name):
    start = {"t.xlsx": "PK\x03\x04", "t.parquet": "PAR1"}.get(name, "")
    with pytest.raises(ValueError, match=f"{name} is not .*(readable|valid)"):
        read(start + CLEAN, name)


def test_a_large_file_is_refused_by_its_unpacked_size(tmp_path):
    pq.write_table(pa.table({"a": pa.nulls(63_000_000)}), tmp_path / "t.parquet")
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(501_000_000)
    with (
        zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("sheet.xml", "w") as member,
    ):
        for _ in range(501):
            member.write(bytes(1_000_000))
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="the limit is"):
            read_table(path)


def test_read_dataset_finds_the_labels_and_logs_what_it_left_out(tmp_path, caplog):
    (tmp_path / "parts.csv").write_text(with_column("id", "1234", with_column("kind", "aabb")))
    dataset = read_dataset(tmp_path / "parts.csv")
    assert (dataset.name, dataset.X.tolist()) == ("parts", VALUES)
    assert dataset.labels.tolist() == [0, 0, 1, 1]
    assert "'id' (identifiers)" in caplog.text


def test_numbers_that_restart_in_each_batch_are_row_numbers(read):
    rows = "".join(f"{i**1.5},{1 + i % 20}\n" for i in range(60))
    assert read("mass,sample\n" + rows).left_out == {"sample": "row numbers"}


@pytest.mark.parametrize("unit", [" mm", "kg", " °C", " m/s"])
def test_a_column_with_units_is_not_dropped_as_text(read, unit):
    content = with_column("size", [f"{x}{unit}" for x in (1.5, 20, 3, -4)])
    with pytest.raises(ValueError, match="'size' holds numbers with units"):
        read(content)
    assert read(content, ignore=["size"]).values.to_numpy().tolist() == VALUES


@pytest.mark.parametrize("cells", ["1st 2nd 3rd 1st", "12B 3A 4B 9A", "1a 2b 3c 4d"])
def test_codes_that_start_with_a_digit_are_text(read, cells):
    assert read(with_column("seat", cells.split())).left_out == {"seat": "free text"}


@pytest.mark.parametrize("name", ["Unnamed: 0", "Unnamed: 0.1", "level_0", "X"])
def test_row_numbers_from_an_earlier_round_are_left_out(read, name):
    features = read(with_column("", "0123", with_column("?", [7, 90, 3, 41])).replace("?", name))
    assert features.values.to_numpy().tolist() == VALUES


def test_the_row_names_of_a_resample_in_r_are_left_out(read):
    assert read(with_column("", ["16", "3", "16.1", "9"])).values.to_numpy().tolist() == VALUES


def test_pandas_default_names_above_small_whole_numbers_are_names(read):
    ratings = np.random.default_rng(0).integers(1, 6, (100, 5))
    assert np.array_equal(read(pd.DataFrame(ratings).to_csv(index=False)).values, ratings)


@pytest.mark.parametrize(
    "name", ["proline", "price_index", "bid", "hybrid", "minutes_on_phone", "sales_to_date"]
)
def test_sorted_whole_measurements_stay(read, name):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: np.sort(rng.permutation(900)[:40]), "mass": rng.random(40)})
    assert read(frame.to_csv(index=False)).left_out == {}


@pytest.mark.parametrize("rows", [["a", "b", "c"], [1, 2, 3]])
def test_a_distance_matrix_keeps_its_columns_whatever_their_names(read, rows):
    matrix = pd.DataFrame([[0, 5, 7], [5, 0, 2], [7, 2, 0]], rows, ["id", "class", "date"])
    assert np.array_equal(read(matrix.to_csv(), distances=True).values, matrix)


def test_a_record_with_no_values_is_reported(read):
    features = read(CLEAN.replace("3,80\n", ",\n3,80\n"))
    assert features.values.to_numpy().tolist() == VALUES
    assert "Skipped as empty: row 4." in features.notes


def test_categories_and_gaps_can_be_kept(read):
    text = with_column("kind", ["a", "a ", "NA", "a"], with_column("size", "SSLL"))
    features = read(text.replace("80", ""), missing="keep", use_categories=True)
    assert features.values["mass"].isna().tolist() == [False, False, True, False]
    assert features.categories.to_dict("list") == {"size": list("SSLL")}
    assert features.left_out == {"kind": "constant"}


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_of_categories_alone(read, delimiter):
    text = "cap,smell\nflat,none\nbell,none\nflat,sweet\nbell,sweet\n".replace(",", delimiter)
    features = read(text, use_categories=True)
    assert (features.values.shape, features.categories.shape) == ((4, 0), (4, 2))


def commented(comments, delimiter):
    rows = [f"{i**1.5:.2f},{i % 7}.5,{comments.get(i, 'fine')}\n" for i in range(60)]
    return "".join(["x,y,comment\n", *rows]).replace(",", delimiter)


STRAY = [{10: '"Best ever'}, {10: '"Best', 40: 'a 5"'}, {10: '"Best', 11: '5"'}, {59: '"Best'}]


@pytest.mark.parametrize("comments", STRAY)
def test_a_stray_quotation_mark_loses_no_row(read, comments):
    assert len(read(commented(comments, "\t")).values) == 60
    for delimiter in ",;|":
        with pytest.raises(ValueError, match=f"Line {min(comments) + 2} has a quotation mark"):
            read(commented(comments, delimiter))


@pytest.mark.parametrize(
    "names", [range(2000, 2010), range(400, 500, 10), [2020], [2020, 2010, 2015]]
)
def test_numbers_as_names_above_a_row_that_falls_steadily(read, names):
    values = np.random.default_rng(0).uniform(1, 9, (4, len(names))).round(1)
    values[1] = np.arange(59, 59 - len(names), -1) / 10
    frame = pd.DataFrame(values, pd.Index(list("abcd"), name="Country"), names)
    assert np.array_equal(read(frame.to_csv()).values, values)


@pytest.mark.parametrize("label", ["All", "Total (n=60)", "Totaal", ""])
@pytest.mark.parametrize("how", ["sum", "mean"])
@pytest.mark.parametrize("centre", [0, 50])
def test_a_summary_row_is_known_by_its_numbers(read, label, how, centre):
    frame = pd.DataFrame(np.random.default_rng(0).normal(centre, 5, (60, 2)), columns=["x", "y"])
    frame.loc[label] = frame.agg(how)
    features = read(frame.round(2).to_csv())
    assert len(features.values) == 60
    assert "totals: row 62." in features.notes[0]


def test_a_last_row_that_only_resembles_a_total_is_data(read):
    assert len(read("x,y\n0,0\n1,1\n10,10\n11,11\n").values) == 4
    assert len(read(with_column("firm", ["Shell", "BP", "Eni", "Total"])).values) == 4
    assert len(read("x,y\n" + "1,5\n5,1\n" * 10 + "3,3\n").values) == 21


@pytest.mark.parametrize("header", ["", "width\tmass\n"])
def test_tabs_that_only_align(read, header):
    text = header + ROWS.replace(",", "\t").replace("3\t", "3\t\t")
    assert read(text).values.to_numpy().tolist() == VALUES


@pytest.mark.parametrize("types", ["c\tc\td\tc\tc", "continuous\tcontinuous\t1 2\tcontinuous\t"])
def test_orange_declares_types_and_roles(tmp_path, types):
    extra = ["1\t0\t5.5", "2\t0\t1.5", "1\t1\t2.5", "2\t1\t0.5"]
    rows = [f"{x}\t{y}\t{more}" for (x, y), more in zip(VALUES, extra, strict=True)]
    head = ["width\tmass\tsite\tgrade\tdose", types, "\t\t\tclass\tmeta"]
    (tmp_path / "t.tab").write_text("\n".join(head + rows))
    dataset = read_dataset(tmp_path / "t.tab")
    assert (dataset.X.tolist(), dataset.labels.tolist()) == (VALUES, [0, 0, 1, 1])
    left_out = choose_features(read_table(tmp_path / "t.tab")).left_out
    assert left_out == {"site": "text", "grade": "labels", "dose": "meta"}


@pytest.mark.parametrize("added", ["note x x a b c d", "id 1 2 3 4 5 6", "note   a b c d"])
def test_a_column_added_to_an_orange_file_is_no_gap(read, added):
    rows = ["width,mass,kind", "c,c,d", ",,class", *map("{},{}".format, ROWS.split(), "aabb")]
    text = "".join(f"{row},{cell}\n" for row, cell in zip(rows, added.split(" "), strict=True))
    features = read(text.replace(",", "\t"), "t.tab")
    assert features.values.to_numpy().tolist() == VALUES
    assert features.left_out["kind"] == "labels"


def test_a_column_with_the_other_decimal_mark_is_not_dropped_as_text(read):
    with pytest.raises(ValueError, match=r"Row 2, column 'c' holds '1\.5'.*decimal mark ','"):
        read("a;b;c\n1,5;2,5;1.5\n3,5;0,5;2.5\n4,5;7,5;0.5\n")


def test_sparse_arff_omits_the_first_declared_value(read):
    head = "@relation r\n@attribute x numeric\n@attribute class {1,0}\n@data\n"
    features = read(head + "{0 1.5}\n{1 0}\n{0 4, 1 0}\n", "t.arff", labels=["class"])
    assert (features.values["x"].tolist(), features.labels["class"]) == ([1.5, 0, 4], [1, 0, 0])


def test_a_very_long_cell(read):
    text = with_column("note", ["a" * 140_000, "b", "c", "d"])
    assert read(text).values.to_numpy().tolist() == VALUES


def test_a_file_with_the_wrong_ending(read, tmp_path, frame):
    with pytest.raises(ValueError, match=r"seems to hold text. Rename it to end in \.csv"):
        read(CLEAN, "t.xlsx")
    frame.to_excel(tmp_path / "book.xlsx")
    with pytest.raises(ValueError, match=r"Rename it to end in \.xlsx"):
        read((tmp_path / "book.xlsx").read_bytes(), "t.csv")


def test_prose_over_several_lines_is_one_cell(read):
    review = '"Good\nbig, red, cheap\nnew, firm, light"'
    text = "width,mass,review\n" + ROWS.replace("\n", f",{review}\n")
    assert read(text).values.to_numpy().tolist() == VALUES


def test_a_battery_whose_class_0_would_become_noise_is_refused(tmp_path):
    np.savetxt(tmp_path / "line.data", [0, 1, 10, 11, 50])
    np.savetxt(tmp_path / "line.labels0", [0, 0, 1, 1, -1])
    with pytest.raises(ValueError, match="0 is noise"):
        load_folder(tmp_path)


@pytest.mark.parametrize("seed", range(20))
def test_ordinary_rows_are_not_taken_for_names_or_totals(read, seed):
    rng = np.random.default_rng(seed)
    shape = (rng.integers(5, 120), rng.integers(2, 5))
    for values in rng.integers(-50, 50, shape), rng.lognormal(0, 2, shape).round(1):
        assert len(read(pd.DataFrame(values).to_csv(index=False, header=False)).values) == shape[0]
