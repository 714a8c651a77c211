"""Fits the model of `components/shared/search/src/rank/model.rs`: a weighted sum beside one layer of rectified units."""

from dataclasses import dataclass

import numpy as np

from cases import ABSENT, SOURCES, Array, Cases
from workspace import Json

# How often a pair of each source is drawn, against the others. Few are written, and they are most like users'.
DRAWS = {"long": 10.0, "topic": 8.0, "plain": 6.0, "report": 1.0, "commit": 0.6, "doc": 0.6, "test": 0.3}
# Commits change long functions and never answer with a page, and a hidden doc comment cannot match. So the
# sources that only resemble questions each get a sum of their own beside the model, which is thrown away.
WITH_OWN_SUM = [SOURCES.index(source) for source in ("commit", "doc", "test")]
BATCH = 64
# A label with less than this chance is often wrong, and pulls less on the weights.
OUT_OF_REACH = 0.01


@dataclass(frozen=True)
class Settings:
    units: int = 16
    steps: int = 2500
    rate: float = 0.01
    decay: float = 5e-3
    direct_decay: float = 1e-3
    seed: int = 0


class Network:
    def __init__(self, features: list[Json], settings: Settings, without: str = "") -> None:
        """`without` names the signals whose features are left out, with commas between them."""
        self.settings = settings
        self.random = np.random.default_rng(settings.seed)
        self.set_weights = np.array([it["set_weight"] or 0 for it in features], dtype=np.float32)
        self.is_fitted = np.array(
            [it["set_weight"] is None and it["signal"] not in without.split(",") for it in features]
        )
        self.direct = np.zeros(len(features), dtype=np.float32)
        self.inputs = self.random.normal(0, 0.1, (len(features), settings.units)).astype(np.float32)
        self.inputs[~self.is_fitted] = 0
        self.outputs = np.resize(np.array([0.3, -0.3], dtype=np.float32), settings.units)
        self.own_sums = np.zeros((len(SOURCES), len(features)), dtype=np.float32)

    def points(self, cases: Cases) -> Array:
        features = cases.features.astype(np.float32)
        points: Array = features @ (self.direct + self.set_weights)
        points += np.maximum(features @ self.inputs, 0) @ self.outputs
        return points

    def fit(self, cases: Cases) -> "Network":
        """By Adam, with a rate that falls to 0."""
        draws = np.array([DRAWS[source] for source in SOURCES])[cases.source] * cases.is_file.any(axis=1)
        weights = [self.direct, self.inputs, self.outputs, self.own_sums]
        means = [np.zeros_like(it) for it in weights]
        squares = [np.zeros_like(it) for it in weights]
        batches = self.random.choice(len(cases), (self.settings.steps, BATCH), p=draws / draws.sum())
        for step, rows in enumerate(batches, start=1):
            rate = self.settings.rate * min(step / 50, 1 - step / self.settings.steps)
            for weight, slope, mean, square in zip(weights, self.slopes(cases.take(rows)), means, squares):
                mean += 0.1 * (slope - mean)
                square += 0.01 * (slope**2 - square)
                weight -= rate * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        return self

    def slopes(self, batch: Cases) -> list[Array]:
        features = batch.features.astype(np.float32)
        rows = features.reshape(-1, features.shape[2])
        units = np.maximum(rows @ self.inputs, 0)
        sums = self.direct + self.set_weights + self.own_sums[batch.source]
        points = (features @ sums[:, :, None])[:, :, 0] + (units @ self.outputs).reshape(
            batch.file_number.shape
        )
        errors = loss_slopes(np.where(batch.file_number >= 0, points, ABSENT), batch) / BATCH

        of_pairs = (errors[:, None, :] @ features)[:, 0, :] * self.is_fitted
        own_sums = np.zeros_like(self.own_sums)
        for source in WITH_OWN_SUM:
            own_sums[source] = of_pairs[batch.source == source].sum(axis=0)
        of_units = errors.reshape(-1, 1) * (units > 0) * self.outputs
        decay = self.settings.decay
        return [
            of_pairs.sum(axis=0) + self.settings.direct_decay * self.direct,
            rows.T @ of_units * self.is_fitted[:, None] + decay * self.inputs,
            errors.reshape(-1) @ units + decay * self.outputs,
            own_sums + decay * self.own_sums,
        ]


def loss_slopes(points: Array, batch: Cases) -> Array:
    """The loss is minus the log of some chances, by softmax: that of any expected chunk among all, and that of
    each expected file against the files that are not expected."""
    odds = np.exp(np.maximum(points - points.max(axis=1, keepdims=True), -50))
    chances = odds / odds.sum(axis=1, keepdims=True)
    of_chunks = (chances * batch.is_chunk).sum(axis=1, keepdims=True)
    slopes: Array = chances * (of_chunks - batch.is_chunk) / (of_chunks + OUT_OF_REACH)

    pairs, columns = points.shape
    files = np.arange(pairs)[:, None] * columns + np.maximum(batch.file_number, 0)
    of_file = np.bincount(files.ravel(), chances.ravel())[files]
    unexpected = (chances * ~batch.is_file).sum(axis=1, keepdims=True)
    both = of_file + unexpected
    pulls = (
        batch.is_file
        * chances
        / both
        / (of_file + OUT_OF_REACH * both)
        / np.sqrt(batch.expected_files[:, None])
    )
    pushes = ~batch.is_file * chances * pulls.sum(axis=1, keepdims=True)
    slopes += pushes - pulls * unexpected
    return slopes
