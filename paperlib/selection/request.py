"""What the user asked of `select`, checked before any work."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from paperlib.clustering.problem import Algorithm
from paperlib.clustering.sweeping import as_algorithms, check_seed
from paperlib.indices import Index, resolve
from paperlib.indices.compute import check_noise_rule
from paperlib.selection.criteria import as_criterion
from paperlib.selection.criterion import Criterion


@dataclass(frozen=True)
class Request:
    criterion: Criterion
    algorithms: list[Algorithm] | None
    k: Any
    indices: list[Index]  #: the criterion's, and any that the user named
    show_familiar: bool
    noise: str
    sample: int | None
    seed: int
    own: bool  #: whether the candidates or some estimators are the user's

    @classmethod
    def checked(
        cls,
        by: Any,
        candidates: Any,
        algorithms: Any,
        k: Any,
        indices: Any,
        noise: str,
        sample: Any,
        seed: int,
    ) -> "Request":
        criterion = as_criterion(by)
        check_seed(seed)
        check_noise_rule(noise)
        if candidates is not None and (algorithms is not None or k is not None):
            raise ValueError("algorithms and k describe a sweep; give them or candidates, not both")
        if sample is not None and not (isinstance(sample, Integral) and int(sample) >= 10):
            raise ValueError(f"sample must be a number of rows, at least 10, not {sample!r}")
        algorithms = None if algorithms is None else as_algorithms(algorithms)
        named = [indices] if isinstance(indices, str) else [] if indices is None else indices
        return cls(
            criterion,
            algorithms,
            list(k) if isinstance(k, Iterable) else k,
            [*criterion.indices, *map(resolve, named)],
            indices is None,
            noise,
            None if sample is None else int(sample),
            seed,
            candidates is not None or any(each.own for each in algorithms or ()),
        )

    def algorithms_for(self, metric: str) -> list[Algorithm] | None:
        """The user's algorithms, or else the criterion's own if it has any."""
        if self.algorithms or not self.criterion.algorithms:
            return self.algorithms
        known = as_algorithms(self.criterion.algorithms)
        return [each for each in known if metric == "euclidean" or not each.euclidean_only][:1]
