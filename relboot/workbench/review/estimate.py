"""Precision from a stratified sample, with a 95% interval."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from msgspec import Struct

from relboot.runtime.facts import Fact
from relboot.workbench.review.sample import Sample

_Z = NormalDist().inv_cdf(0.975)


class Estimate(Struct, frozen=True):
    """`right` of the `judged` are right, among so many `results`. `precision` is None when none is judged."""

    results: int
    judged: int
    right: int
    precision: float | None
    low: float
    high: float


@dataclass(slots=True)
class Count:
    """Of one stratum."""

    results: int = 0
    judged: int = 0
    right: int = 0


def estimate(strata: Collection[Count]) -> Estimate:
    """Each stratum weighs as its results do. One with no verdict might be all right or all wrong.

    The interval is Wilson's at Kish's effective sample size, which needs no variance from a stratum of one verdict.
    """
    seen = [stratum for stratum in strata if stratum.judged]
    results, covered = sum(stratum.results for stratum in strata), sum(stratum.results for stratum in seen)
    if not seen:
        return Estimate(results, 0, 0, None, 0.0, 1.0)
    precision = sum(stratum.results * stratum.right / stratum.judged for stratum in seen) / covered
    sampled = [stratum for stratum in seen if stratum.judged < stratum.results]
    certain = sum(stratum.right for stratum in seen if stratum.judged == stratum.results)
    low, high = (bound * sum(stratum.results for stratum in sampled) for bound in _bounds(sampled))
    judged, right = sum(stratum.judged for stratum in seen), sum(stratum.right for stratum in seen)
    low, high = max(certain + low, right), min(certain + high + results - covered, results - judged + right)
    return Estimate(results, judged, right, precision, low / results, high / results)


def _bounds(strata: Collection[Count]) -> tuple[float, float]:
    """Of strata that each have results with a verdict and without."""
    results = sum(stratum.results for stratum in strata)
    if not results:
        return 0, 0
    share = sum(s.results * s.right / s.judged for s in strata) / results
    size = results**2 / sum(s.results**2 / s.judged * (s.results - s.judged) / (s.results - 1) for s in strata)
    centre, spread = share + _Z**2 / (2 * size), _Z * sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2)
    return (centre - spread) / (1 + _Z**2 / size), (centre + spread) / (1 + _Z**2 / size)


def estimates(
    sample: Sample, verdicts: Mapping[str, bool], groups_of: Callable[[Fact], Iterable[str]]
) -> dict[str, Estimate]:
    """For each group of results, such as a rule's. `verdicts` are those that the sample drew."""
    counts: dict[str, dict[int, Count]] = defaultdict(lambda: defaultdict(Count))
    for number, stratum in enumerate(sample.strata):
        for key in stratum:
            for group in groups_of(sample.facts[key]):
                count = counts[group][number]
                count.results += 1
                count.judged += key in verdicts
                count.right += verdicts.get(key, False)
    return {group: estimate(strata.values()) for group, strata in counts.items()}
