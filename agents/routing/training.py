"""One training, in a child process, so that scikit-learn and its matrices stay out of the server."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from agents.routing import scoring
from agents.routing.examples import FOLDS, Example
from agents.routing.model import Array, Model, pack, unpack

MAX_SECONDS = 1800
ENOUGH_HELD_OUT = 1000  # Further folds are held out in turn until the threshold rests on this many tickets.


class TrainingFailed(Exception):
    """The message gives the cause, and holds no ticket text."""


@dataclass(frozen=True)
class Trained:
    weights: bytes
    twin: bytes
    figures: dict[str, Any]


def train(examples: Sequence[Example], vectors: Array, rival: bytes = b"") -> Trained | None:
    """None if it does no better than `rival`, the twin of the model that is in use."""
    if not (answer := _in_a_child(examples, vectors, rival=rival)):
        return None
    parts = _unbundle(answer)
    return Trained(parts["weights"], parts["twin"], json.loads(parts["figures"]))


def fit_only(examples: Sequence[Example], vectors: Array) -> bytes:
    """The weights, untested. It needs examples of two labels."""
    return _in_a_child(examples, vectors)


def _in_a_child(examples: Sequence[Example], vectors: Array, **more: bytes) -> bytes:
    rows = json.dumps([(example.text, example.label) for example in examples]).encode()
    try:
        return subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=_bundle(rows=rows, vectors=vectors.astype(np.float32).tobytes(), **more),
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            check=True,
            timeout=MAX_SECONDS,
        ).stdout
    except subprocess.TimeoutExpired:
        raise TrainingFailed(f"Training took more than {MAX_SECONDS} seconds.") from None
    except subprocess.CalledProcessError as error:
        kind = error.stderr.decode(errors="replace").strip().rpartition("\n")[2].partition(":")[0]
        raise TrainingFailed(f"Training ended with status {error.returncode}. {kind}".strip()) from None


def _train(examples: list[Example], vectors: Array, rival: bytes | None) -> bytes:
    from agents.routing import fitting

    texts = np.array([example.text for example in examples], dtype=object)
    labels = np.array([example.label for example in examples])
    folds = np.array([example.fold for example in examples])

    def fit(rows: Array) -> bytes:
        return fitting.fit(texts[rows].tolist(), vectors[rows], labels[rows]).to_bytes()

    def judge(model: bytes, rows: Array) -> list[scoring.Verdict]:
        return scoring.judge(
            Model.from_bytes(model), texts[rows].tolist(), vectors[rows], labels[rows].tolist()
        )

    if rival is None:
        return fit(folds >= 0)
    twin = fit(folds != 0)
    verdicts = judge(twin, folds == 0)
    if rival and scoring.merit(verdicts) <= scoring.merit(judge(rival, folds == 0)):
        return b""
    for fold in range(1, FOLDS):
        if len(verdicts) < ENOUGH_HELD_OUT and len(set(labels[folds != fold])) > 1:
            verdicts += judge(fit(folds != fold), folds == fold)
    figures = scoring.figures(verdicts) | {"examples": len(examples)}
    return _bundle(weights=fit(folds >= 0), twin=twin, figures=json.dumps(figures).encode())


def _bundle(**parts: bytes) -> bytes:
    return pack({name: np.frombuffer(part, np.uint8) for name, part in parts.items()})


def _unbundle(data: bytes) -> dict[str, bytes]:
    return {name: array.tobytes() for name, array in unpack(data).items()}


def _main() -> None:
    given = _unbundle(sys.stdin.buffer.read())
    examples = [Example(*row) for row in json.loads(given["rows"])]
    vectors = np.frombuffer(given["vectors"], np.float32).reshape(len(examples), -1)
    sys.stdout.buffer.write(_train(examples, vectors, given.get("rival")))


if __name__ == "__main__":
    _main()
