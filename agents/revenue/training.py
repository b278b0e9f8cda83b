"""Fits the model of revenue matters as intake fits its own, and like it, in a child process."""

import sys

import numpy as np

from agents.intake import caching, corpus
from agents.intake.rendering import Renderer
from agents.intake.training import WORDS_WEIGHT, Array, kernel_of, save, word_matrix
from agents.revenue.recognising import EXAMPLES, Matter, Votes
from knowledge import encoders

ONE_IN = 2  # Of intake's examples, none of which is the revenue team's.
IN_CHANNELS = {"deal_question": Matter.DEAL_QUESTION, "escalation_by_customer": Matter.ESCALATION}


def train() -> dict[str, Array]:
    """A column for each of `Votes`.

    `left_out` has each example's votes from a fit without it, which is what the thresholds were chosen on.
    """
    renderer = Renderer()
    labelled = {
        next(iter(renderer.tickets(example))): "personal" if example.private else "other"
        for example in corpus.examples()[::ONE_IN]
    }
    for file in sorted(caching.CHANNEL_EXAMPLES.glob("*.txt")):
        said = file.read_text(encoding="utf-8").splitlines()
        labelled |= dict.fromkeys(said, IN_CHANNELS.get(file.stem, "other"))
    for file in sorted(EXAMPLES.glob("*.txt")):
        labelled |= dict.fromkeys(file.read_text(encoding="utf-8").splitlines(), file.stem)
    texts = list(labelled)
    y = np.array([[label == each for each in Votes._fields] for label in labelled.values()], dtype=np.float32)
    vocabulary, idf, x = word_matrix(texts)
    vectors = encoders.embed(texts)
    inverse = np.linalg.inv(kernel_of(x, vectors))
    votes = (inverse @ y).astype(np.float32)
    weights = np.vstack([x.T @ votes * WORDS_WEIGHT, np.zeros(y.shape[1])]).astype(np.float32)
    model = {"vocabulary": vocabulary, "idf": idf, "weights": weights, "vectors": vectors, "votes": votes}
    return model | {"targets": y, "left_out": y - votes / inverse.diagonal()[:, None]}


if __name__ == "__main__":
    save(sys.argv[1], train)
