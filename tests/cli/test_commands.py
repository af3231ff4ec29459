import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import scale

import paperlib
from paperlib._files.arrays import read_array
from paperlib.cli import main

X, TRUTH = make_blobs([30, 20, 10], centers=[[0, 0], [12, 0], [0, 12]], random_state=0)
MARKUP = "<script>alert(1)</script> $x^$"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({MARKUP: X[:, 0], "grams": 1000 * X[:, 1], "kind": TRUTH})
    frame.assign(kind=frame["kind"].map("kind {}".format)).to_csv("in.csv")

    def command(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return command


def test_select_scales_by_default_and_writes_the_rows(run):
    result = json.loads(run("select in.csv --json --out out.csv").out)
    assert (result["n_points"], result["n_features"], result["n_clusters"]) == (60, 2, 3)
    assert result["features"] == [MARKUP, "grams"]
    assert result["left_out"] == {"unnamed 1": "row numbers", "kind": "few values"}
    assert (result["scale"], result["labels"]) == ("zscore", TRUTH.tolist())
    written = pd.read_csv("out.csv", dtype=str)
    assert written.pop("cluster").astype(int).tolist() == TRUTH.tolist()
    assert written.equals(pd.read_csv("in.csv", dtype=str))


def test_select_says_what_it_did(run):
    line = "select in.csv --scale raw --by dunn --algorithms ward -k 2-4"
    text = " ".join(run(line).out.split())
    for part in ["(row numbers)", "did not decide them: 'kind'", "'grams' swamps", "2 features"]:
        assert part in text
    result = json.loads(run(f"{line} --json").out)
    assert result["scale"] == "raw"
    assert {row["candidate"] for row in result["ranking"]} == {f"ward k={k}" for k in (2, 3, 4)}


def test_a_category_decides_when_it_is_asked_for(run):
    result = json.loads(run("select in.csv --columns kind --json").out)
    assert (result["features"], result["labels"]) == (["kind"], TRUTH.tolist())


@pytest.mark.parametrize(
    ("option", "used"), [("", ["x", "y"]), ("--columns x,flag,y", ["x", "flag", "y"])]
)
def test_score_names_the_columns_that_it_measured(run, option, used):
    frame = pd.DataFrame({"x": X[:, 0], "flag": np.arange(60) % 2, "y": 1000 * X[:, 1]})
    frame.assign(group=TRUTH).to_csv("t.csv", index=False)
    result = json.loads(run(f"score t.csv --labels group --scale auto --json {option}").out)
    assert result["features"] == used
    expected = silhouette_score(scale(frame[used]), TRUTH)
    assert result["scores"]["silhouette"] == pytest.approx(expected)


def test_the_report_is_self_contained_and_text_stays_text(run, tmp_path):
    run("select in.csv --report report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "The 60 rows fall into 3 clusters." in page
    assert "Stability" not in page
    assert re.findall(r'(?:src|href)="(.{15})', page) == ["data:image/png;"] * 3
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt; $x^$" in page
    assert str(tmp_path) not in page


def test_the_report_gives_each_clusters_stability(run, tmp_path):
    line = "select in.csv --by stability --algorithms ward -k 5 --json --report report.html"
    expected = [f"{each['stability']:.2f}" for each in json.loads(run(line).out)["clusters"]]
    page = (tmp_path / "report.html").read_text("utf-8")
    table = page.partition("<th>Stability</th>")[2].partition("</table>")[0]
    assert re.findall(r"<td>(\d\.\d\d)</td>", table) == expected
    assert len(set(expected)) > 1


@pytest.mark.parametrize(("option", "scored"), [("", X * [1, 1000]), ("--scale zscore", scale(X))])
def test_score_scales_only_when_told_to(run, option, scored):
    result = json.loads(run(f"score in.csv --labels KIND --json {option}").out)
    assert result["scores"]["silhouette"] == pytest.approx(silhouette_score(scored, TRUTH))
    assert (result["n_points"], result["n_features"], result["n_clusters"]) == (60, 2, 3)
    assert f"{result['scores']['dunn']:.6g}" in run(f"score in.csv --labels kind {option}").out


def test_json_stays_valid_with_infinite_and_undefined_scores(run, tmp_path):
    (tmp_path / "t.csv").write_text("x,a,b\n0,1,1\n0,1,1\n9,2,1\n9,2,1\n")
    result = json.loads(run("score t.csv --labels a,b --indices dunn --json").out)
    assert result["scores"] == {"a": {"dunn": "inf"}, "b": {"dunn": None}}
    assert "only one cluster" in run("score t.csv --labels a,b").out


def test_indices(run):
    assert list(json.loads(run("indices --json").out)) == list(paperlib.list_indices().index)
    assert "best: min" in run("indices davies_bouldin").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("select absent.csv", "absent.csv: No such file"),
        ("select .", "directory"),
        ("select in.csv --out ./in.csv", "never overwritten"),
        ("select in.csv --out out.csv --by nothing", "unknown index"),
        ("score in.csv --labels grams --columns kind", "Row 2, column 'kind'"),
        ("select in.csv --metric nothing", "nothing"),
        ("select in.csv --encoding nothing", "nothing"),
        ("score in.csv --labels absent", "No column is named"),
        ("indices dun", "did you mean 'dunn'"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run, tmp_path, line, message):
    output = run(line, status=2)
    assert message in output.err
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "paperlib", "select", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--drop-missing" in result.stdout
    assert not re.search("numpy|pandas|numba", result.stderr)


def test_a_plain_table_is_clustered_without_the_slowest_imports(tmp_path):
    pd.DataFrame(X, columns=["a", "b"]).to_csv(file := tmp_path / "in.csv", index=False)
    command = [sys.executable, "-X", "importtime", "-m", "paperlib", "select", file]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "3 clusters" in result.stdout
    assert not re.search(r"sklearn|scipy\.stats|matplotlib|highspy", result.stderr)


@pytest.mark.parametrize("noise", ["-1", "-1.0", "-1.000", "-1.000000000000000000e+00", "−1"])
def test_score_counts_the_noise(run, tmp_path, noise):
    rows = f"x,c\n0,0\n1,0\n10,1\n11,1.0\n5,{noise}\n6,-1\n"
    (tmp_path / "t.csv").write_text(rows, "utf-8")
    result = json.loads(run("score t.csv --labels c --noise drop --json").out)
    assert (result["n_clusters"], result["n_noise"]) == (2, 2)
    assert result["scores"]["silhouette"] == pytest.approx(0.899749)
    assert "2 noise point(s)" in run("score t.csv --labels c").out


def test_a_table_too_wide_for_a_workbook_is_refused_before_the_work(run, tmp_path):
    (tmp_path / "t.csv").write_text("\n".join(",".join([cell] * 16_384) for cell in "a21"))
    assert "16,384 columns" in run("select t.csv --out o.xlsx --by nothing", status=2).err


@pytest.mark.parametrize("name", ["o.csv", "o.xlsx", "o.parquet"])
def test_a_full_disk_costs_one_line(run, tmp_path, name):
    resource = pytest.importorskip("resource")
    line = f"select in.csv --by dunn --algorithms ward -k 3 --out {name}"
    run(line)
    before = (tmp_path / name).read_bytes()
    result = subprocess.run(
        [sys.executable, "-B", "-m", "paperlib", *line.split()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert result.stderr.endswith(f"{name}: File too large\n")
    assert (tmp_path / name).read_bytes() == before


@pytest.mark.parametrize("out", ["o.csv", "o.xlsx", "o.parquet"])
def test_an_array_is_clustered_and_scored(run, out):
    np.save("x.npy", X.T)
    np.save("y.npy", TRUTH)
    run(f"select x.npy --transpose --algorithms ward -k 3 --by dunn --out {out}")
    if out == "o.csv":
        assert pd.read_csv(out).to_dict("list") == {"cluster": TRUTH.tolist()}
    line = f"score x.npy --transpose --labels {out} --labels y.npy --scale raw --json"
    found = [each["silhouette"] for each in json.loads(run(line).out)["scores"].values()]
    assert found == pytest.approx([silhouette_score(X, TRUTH)] * 2)


def test_arrays_are_passed_on_as_they_are(tmp_path):
    np.save(tmp_path / "x.npy", X)
    scipy.sparse.save_npz(tmp_path / "x.npz", scipy.sparse.csr_array(X))
    dense, sparse = (read_array(tmp_path / n, [], False)[1].values for n in ("x.npy", "x.npz"))
    assert isinstance(dense, np.memmap)
    assert np.array_equal(sparse.toarray(), dense)


def test_other_arrays_are_refused(run, tmp_path):
    np.save("objects.npy", np.array([{}, {}]))
    np.save("cube.npy", np.zeros((2, 2, 2)))
    np.savez("dense.npz", X)
    for name in ("text.npy", "text.npz"):
        (tmp_path / name).write_text("1,2\n3,4\n")
    for name in ("objects.npy", "cube.npy", "dense.npz", "text.npy", "text.npz"):
        assert name in run(f"select {name}", status=2).err


@pytest.mark.parametrize(("title", "genes"), [("gene", ["TP53", "MYC"]), ("gene_id", [7157, 4609])])
def test_samples_in_columns(run, title, genes):
    table = pd.DataFrame(X.T, pd.Index(genes, name=title)).add_prefix("s")
    table.assign(about=["one", "another"]).to_csv("genes.csv")
    result = json.loads(run("select genes.csv --transpose --json --out o.csv").out)
    assert (result["features"], result["labels"]) == ([*map(str, genes)], TRUTH.tolist())
    assert "'about'" in " ".join(result["notes"])
    written = pd.read_csv("o.csv", index_col="sample")
    assert list(written.index) == list(table.columns)
    assert np.allclose(written, np.column_stack([X, TRUTH]))

    table.iloc[1, 4] = np.nan
    table.to_csv("genes.csv")
    result = json.loads(run("select genes.csv --transpose --json").out)
    assert result["labels"] == TRUTH.tolist()
    assert "1 of 60 rows have gaps" in " ".join(result["notes"])
    refusal = run(f"score genes.csv --transpose --labels {genes[0]}", status=2).err
    assert f"Column 6, row '{genes[1]}'" in refusal
