from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import NearestNeighbors

from paperlib.datasets import factorial_suite, load_folder, shapes_suite


def test_factorial_suite_crosses_its_factors():
    suite = factorial_suite()
    assert len({each.name for each in suite}) == 720
    cells = Counter(tuple(each.factors.values()) for each in suite)
    assert (len(cells), set(cells.values())) == (72, {10})
    for each in suite[:72]:
        k, features, _, ratio, noise = each.factors.values()
        sizes = [100 * ratio] + [100] * (k - 1)
        assert np.bincount(each.labels + 1).tolist() == [round(noise * sum(sizes)), *sizes]
        assert (each.X.shape[1], each.n_clusters) == (features, k)
        assert each.X[each.labels == 0].std(axis=0).mean() == pytest.approx(1, abs=0.2)


def test_centres_keep_their_distance():
    error = 0.6  # of a distance between two means of 100 points: four standard errors
    for each in factorial_suite(2):
        means = np.array([each.X[each.labels == i].mean(axis=0) for i in range(each.n_clusters)])
        nearest = np.sort(squareform(pdist(means)))[:, 1]
        if each.factors["overlap"]:
            assert nearest == pytest.approx(3, abs=error)
        else:
            assert nearest.min() >= 10 - error
        assert 3 - error <= means.min() < means.max() <= 47 + error


@pytest.mark.parametrize("suite", [factorial_suite, shapes_suite])
def test_suites_are_seeded_and_grow_at_the_end(suite):
    for few, more, other in zip(suite(1), suite(2), suite(1, seed=1), strict=False):
        assert np.array_equal(few.X, more.X)
        assert not np.array_equal(few.X, other.X)


def test_shapes_stay_apart_in_every_dimension():
    suite = shapes_suite(1)
    assert {each.X.shape[1] for each in suite} == {2, 10, 100}
    for each in suite:
        X, labels = each.X[each.labels >= 0], each.labels[each.labels >= 0]
        neighbours = NearestNeighbors(n_neighbors=5).fit(X).kneighbors(return_distance=False)
        assert (labels[neighbours] == labels[:, None]).mean() > 0.97, each.name


def test_folder_with_noise_and_several_references(tmp_path):
    (tmp_path / "a").mkdir()
    np.savetxt(tmp_path / "a/x[1].data.gz", [[0, 0], [1, 0], [5, 5], [6, 5]])
    for number, labels in {0: [1, 1, 2, 2], 2: [1, 1, 2, 0], 10: [1, 2, 3, 3]}.items():
        np.savetxt(tmp_path / f"a/x[1].labels{number}.gz", labels)
    (tmp_path / "a/x[1].labels0.bak").write_text("1\n2\n1\n2")
    (tmp_path / "a/._x[1].data.gz").write_bytes(b"\0\5")
    (found,) = load_folder(tmp_path)
    assert (found.name, found.factors, found.n_clusters) == ("a/x[1]", {"battery": "a"}, 2)
    assert np.array_equal(found.references, [[0, 0, 1, 1], [0, 0, 1, -1], [0, 1, 2, 2]])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no NAME.data"),
        ({"x.data": "1\n2"}, "x.labels0 is missing"),
        ({"x.data": "1\n2", "x.labels0": "1"}, "1 labels for 2 points"),
        ({"x.data": "1\n2", "x.labels0": "1\n1.5"}, "not a whole number"),
        ({"x.data": "1\nword", "x.labels0": "1\n2"}, "Cannot read .*x.data"),
        ({"x.data": "1\nnan", "x.labels0": "1\n2"}, "x.data"),
    ],
)
def test_bad_folder_names_the_cause(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        load_folder(tmp_path)
