"""Fits the triage model as intake fits its own, and like it, in a child process."""

import sys

import numpy as np

from agents.intake.training import WORDS_WEIGHT, Array, kernel_of, save, sharpness_of, word_matrix
from knowledge import encoders
from neuradesk.slack.channels.triage import EXAMPLES, LABELS, Label, describe, readable


def examples() -> dict[str, Label]:
    return {
        readable(line): label
        for label in LABELS
        for file in sorted(EXAMPLES.glob(f"{label}*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
    }


def train() -> dict[str, Array]:
    """`left_out` has each example's log-odds from a fit without it, which is what calibrates the model."""
    labelled = examples()
    texts = list(labelled)
    y = np.eye(len(LABELS))[list(map(LABELS.index, labelled.values()))]
    vocabulary, idf, x = word_matrix(texts)
    vectors = np.array(list(map(describe, texts, encoders.embed(texts))))
    inverse = np.linalg.inv(kernel_of(x, vectors))
    left_out = y - inverse @ y / inverse.diagonal()[:, None]  # Ridge regression has this in closed form.
    sharpness = sharpness_of(left_out, y)
    votes = (inverse @ y * sharpness).astype(np.float32)
    weights = np.vstack([x.T @ votes * WORDS_WEIGHT, np.zeros(len(LABELS))]).astype(np.float32)
    model = {"vocabulary": vocabulary, "idf": idf, "weights": weights, "vectors": vectors, "votes": votes}
    return model | {"left_out": left_out * sharpness}


if __name__ == "__main__":
    save(sys.argv[1], train)
