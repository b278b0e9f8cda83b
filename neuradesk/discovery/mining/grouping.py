"""Groups by meaning, in time that grows with the number of texts and memory that does not.

Average linkage runs on a batch at a time, beside the largest groups so far. The mean cosine between two
groups is the product of their mean vectors, so a group needs to remember nothing else.
"""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.encoders import Floats
from neuradesk.core.batching import batched

BATCH = 1000
CARRIED = 1000
ALIKE = 0.42  # the least mean cosine between two groups that become one
ESTABLISHED = 5  # requests, from which a group has a character of its own
JOINS = 0.5  # of an established group's likeness to itself, for others to join it
KNOWN = 0.6  # the cosine from which an established group is taken for one kind of known work
SAME = 0.9  # from which two are one all the same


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


def _nearest_known(mean: Floats, known: Floats) -> int:
    fits = known @ unit(mean)
    return int(fits.argmax()) if fits.max() >= KNOWN else -1


def _agglomerate(clusters: list[Cluster], known: Floats) -> list[Cluster]:
    means = np.stack([each.mean for each in clusters])
    cosines = means @ means.T
    weights = np.array([each.weight for each in clusters])
    sides = np.array([each.side for each in clusters])
    kinds = np.array([_nearest_known(each.mean, known) for each in clusters])
    alive = np.ones(len(clusters), bool)

    def nearest(at: int) -> tuple[float, int]:
        tightness = np.where(weights >= ESTABLISHED, cosines.diagonal(), 0)
        needed = np.maximum(JOINS * np.maximum(tightness, tightness[at]), ALIKE)
        if tightness[at] and kinds[at] >= 0:  # Access to a mailbox sounds much like access to a folder.
            rivals = (tightness > 0) & (kinds >= 0) & (kinds != kinds[at])
            needed[rivals] = np.maximum(SAME * np.sqrt(tightness[rivals] * tightness[at]), needed[rivals])
        allowed = alive & (sides == sides[at]) & (cosines[at] >= needed)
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
        kinds[at] = _nearest_known(clusters[at].mean, known)
        best[at] = nearest(at)[0]
    return [each for each, lives in zip(clusters, alive, strict=True) if lives]


def group(clusters: Iterable[Cluster], known: Floats) -> list[Cluster]:
    """The largest first. `known` has a vector for each kind of work that is to be kept apart."""
    carried: list[Cluster] = []
    settled: list[Cluster] = []
    for batch in batched(clusters, BATCH):
        # Of equals, the newest stay, so that a kind that starts late can still gather.
        found = sorted(_agglomerate(batch + carried, known), key=lambda each: -each.weight)
        carried = found[:CARRIED]
        settled += found[CARRIED:]
    return sorted(carried + settled, key=lambda each: (-each.weight, min(each.items)))
