"""Groups by meaning, in time that grows with the number of texts and memory that does not.

Average linkage runs on a batch at a time, beside the largest groups so far. The mean cosine between two
groups is the product of their mean vectors, so a group needs to remember nothing else.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from knowledge.encoders import Floats

BATCH = 1000
CARRIED = 1000
ALIKE = 0.42  # the least mean cosine between two groups that become one
ESTABLISHED = 5  # requests, from which a group has a character of its own
JOINS = 0.62  # of an established group's likeness to itself, for a newcomer
MERGES = 0.64  # and for another established group
FORMS = 0.26  # more, the more uniform both are: two forms with like names are still two forms


@dataclass
class Cluster:
    items: list[int]
    mean: Floats  # of unit vectors
    weight: int
    side: int = 0  # Those of different sides never merge, however alike they sound.


def unit(vector: Floats) -> Floats:
    return (vector / max(float(np.linalg.norm(vector)), 1e-9)).astype(np.float32)


def pack(mean: Floats) -> str:
    return b64encode(mean.astype("<f2").tobytes()).decode()


def unpack(packed: str) -> Floats:
    return np.frombuffer(b64decode(packed), "<f2").astype(np.float32)


def merged(clusters: Sequence[Cluster]) -> Cluster:
    weight = sum(each.weight for each in clusters)
    mean = np.sum([each.mean * (each.weight / weight) for each in clusters], axis=0)
    items, *others = sorted((each.items for each in clusters), key=len, reverse=True)
    for other in others:
        items += other  # in place, or a growing group would be copied at every step
    return Cluster(items, mean, weight, clusters[0].side)


def _agglomerate(clusters: list[Cluster]) -> list[Cluster]:
    means = np.stack([each.mean for each in clusters])
    cosines = means @ means.T
    weights = np.array([each.weight for each in clusters])
    sides = np.array([each.side for each in clusters])
    alive = np.ones(len(clusters), bool)

    def nearest(at: int) -> tuple[float, int]:
        tightness = np.where(weights >= ESTABLISHED, cosines.diagonal(), 0)
        own = tightness[at]
        both = np.sqrt(tightness * own)
        needed = np.maximum(JOINS * np.maximum(tightness, own), both * (MERGES + FORMS * both))
        allowed = alive & (sides == sides[at]) & (cosines[at] >= np.maximum(needed, ALIKE))
        allowed[at] = False
        scores = np.where(allowed, cosines[at], 0)
        return float(scores.max()), int(scores.argmax())

    best = np.array([nearest(at)[0] for at in range(len(clusters))])
    while best.max() > 0:
        at = int(best.argmax())
        score, other = nearest(at)
        if score < best[at]:  # Its neighbour has since merged.
            best[at] = score
            continue
        clusters[at] = merged([clusters[at], clusters[other]])
        share = weights[other] / clusters[at].weight
        cosines[at] = cosines[:, at] = (1 - share) * cosines[at] + share * cosines[other]
        cosines[at, at] = clusters[at].mean @ clusters[at].mean
        weights[at], alive[other], best[other] = clusters[at].weight, False, 0
        best[at] = nearest(at)[0]
    return [each for each, lives in zip(clusters, alive, strict=True) if lives]


def group(clusters: Iterable[Cluster]) -> list[Cluster]:
    """The largest first."""
    waiting = iter(clusters)
    carried: list[Cluster] = []
    settled: list[Cluster] = []
    while batch := list(islice(waiting, BATCH)):
        # Of equals, the newest stay, so that a kind that starts late can still gather.
        found = sorted(_agglomerate(batch + carried), key=lambda each: -each.weight)
        carried = found[:CARRIED]
        settled += found[CARRIED:]
    return sorted(carried + settled, key=lambda each: (-each.weight, min(each.items)))
