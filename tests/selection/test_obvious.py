"""Answers that anyone can see. Each family is seeded, and the fit saw none of these draws."""

import os

import numpy as np
import pytest
from sklearn.datasets import make_moons

from paperlib import select, similarity

# For the rates, run with OBVIOUS_DRAWS=50 and -s. The suite checks the first few of those draws.
DRAWS = int(os.environ.get("OBVIOUS_DRAWS", 5))


def groups(rng, centres, sizes):
    truth = rng.permutation(np.repeat(np.arange(len(centres)), sizes))
    return rng.normal(np.asarray(centres, float)[truth]), truth


def far_group(rng, n=500, few=8):
    direction = rng.normal(size=rng.choice([2, 3, 5, 10]))
    return groups(rng, [0 * direction, 100 * direction / np.linalg.norm(direction)], [n, few])


def far_group_among_many_rows(rng):
    return far_group(rng, 99_500, 500)


def few_far_rows_among_many(rng):
    return far_group(rng, 50_000, 8)


def repeated_rows(rng):
    X, truth = groups(rng, 20 * np.eye(3)[:, : rng.choice([2, 3])], rng.integers(15, 100))
    return np.repeat(X, 10, axis=0), np.repeat(truth, 10)


def one_column(rng):
    return groups(rng, [[0], [20], [40]], rng.integers(20, 200))


def on_a_grid(rng, count, size):
    p = rng.choice([2, 5, 20])
    side = int(np.ceil(count ** (1 / p))) + 1
    cells = np.unique(rng.integers(side, size=(20 * count, p)), axis=0)
    return groups(rng, 25 * rng.permutation(cells)[:count], size)


def sixty_clusters_of_four(rng):
    return on_a_grid(rng, 60, 4)


def two_hundred_of_a_hundred(rng):
    return on_a_grid(rng, 200, 100)


def three_hundred_of_twenty(rng):
    return on_a_grid(rng, 300, 20)


def twelve_samples_of_many_columns(rng):
    return groups(rng, [np.zeros(500), 5.0 * (np.arange(500) < 100)], 6)


QUICK = [
    far_group,
    repeated_rows,
    one_column,
    sixty_clusters_of_four,
    twelve_samples_of_many_columns,
]
LARGE = [
    far_group_among_many_rows,
    few_far_rows_among_many,
    two_hundred_of_a_hundred,
    three_hundred_of_twenty,
]


@pytest.mark.parametrize(
    "family", [*QUICK, *(pytest.param(each, marks=pytest.mark.slow) for each in LARGE)]
)
def test_plainly_separate_groups_are_found_exactly_and_without_doubt(family):
    draws, wrong = DRAWS if family in QUICK else max(2, DRAWS // 4), []
    for seed in range(draws):
        X, truth = family(np.random.default_rng(seed))
        choice = select(X)
        doubted = any("null reference" in note for note in choice.notes)
        if doubted or similarity(truth, choice.labels, "adjusted_rand") < 1:
            wrong.append((seed, X.shape, choice.name))
    print(f"{family.__name__}: {draws - len(wrong)} of {draws}")
    assert len(wrong) <= 0.02 * draws, wrong


@pytest.mark.parametrize("n", [3000, 50_000])
@pytest.mark.parametrize("seed", [10, 11, 12])
def test_a_clump_on_the_edge_of_a_moon_is_no_cluster(n, seed):
    X, truth = make_moons(n, noise=0.06, random_state=seed)
    choice = select(X)
    assert choice.n_clusters == 2
    assert similarity(truth, choice.labels, "adjusted_rand") > 0.99


def test_a_few_rows_far_from_two_moons_are_a_cluster():
    X, _ = make_moons(3000 - 12, noise=0.05, random_state=0)
    far = np.random.default_rng(0).normal([0.5, 2], 0.03, (12, 2))
    assert select(np.r_[X, far]).sizes.tolist() == [1494, 1494, 12]


@pytest.mark.parametrize("seed", range(5, 8))
def test_the_largest_of_a_hundred_groups_is_not_cut_in_two(seed):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(100), [150, 100] + [20] * 98)
    X = rng.normal(size=(100, 50))[truth] + rng.normal(0, 0.8, (len(truth), 50))
    assert similarity(truth, select(X).labels, "adjusted_rand") == 1


def one_factor(rng, shape):
    return (rng.normal(size=shape) + rng.normal(size=(shape[0], 1))) / 2**0.5


CLOUDS = {
    "normal": lambda rng, shape: rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1])),
    "flat": lambda rng, shape: rng.random(shape),
    "skewed": lambda rng, shape: np.exp(one_factor(rng, shape)),
    "counts": lambda rng, shape: rng.poisson(rng.uniform(1, 15, shape[1]), shape),
    "ratings": lambda rng, shape: (3 + 1.2 * one_factor(rng, shape)).round().clip(1, 5),
}


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_is_one_cluster(kind):
    counts = []
    for seed in range(DRAWS):
        rng = np.random.default_rng(seed)
        shape = rng.choice([100, 300, 1000]), rng.choice([2, 3, 5, 10, 20])
        counts.append(select(CLOUDS[kind](rng, shape)).n_clusters)
    print(f"{kind}: {counts.count(1)} of {DRAWS}")
    assert counts.count(1) >= 0.9 * DRAWS


def test_a_cloud_s_best_slicing_is_the_runner_up_and_k_forces_it():
    X = np.random.default_rng(0).normal(size=(200, 2))
    choice = select(X)
    runner_up = choice.ranking().index[1]
    assert (choice.n_clusters, repr(runner_up) in choice.explanation) == (1, True)
    forced = select(X, k=3)
    assert forced.n_clusters == 3
    assert "arbitrary slices" in " ".join(forced.notes)


@pytest.mark.parametrize(
    "family", [one_column, repeated_rows, lambda rng: groups(rng, np.eye(3), 60)]
)
def test_the_order_of_the_rows_changes_nothing(family):
    rng = np.random.default_rng(0)
    X, _ = family(rng)
    order = rng.permutation(len(X))
    first, second = select(X, k=[2, 3, 4]), select(X[order], k=[2, 3, 4])
    assert similarity(first.labels[order], second.labels, "rand") == 1


def test_repeats_change_nothing():
    X, _ = groups(np.random.default_rng(0), 3 * np.eye(3), 50)
    once, tenfold = select(X), select(np.repeat(X, 10, axis=0))
    assert similarity(np.repeat(once.labels, 10), tenfold.labels, "rand") == 1
