"""What a user ships holds nothing that ε does not cover, and its noise cannot be replayed."""

import copy
import io
import pickle
import secrets

import joblib
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from privlab import dp
from tests.private_models import IRIS

SEED = 0x1234_5678
SEEDS = [SEED, np.random.default_rng(SEED), np.random.RandomState(SEED)]


def through_joblib(model):
    file = io.BytesIO()
    joblib.dump(model, file)
    return joblib.load(io.BytesIO(file.getvalue()))


def through_pickle(model):
    return pickle.loads(pickle.dumps(model))


def trainer(**settings):
    return dp.DPSGDClassifier(4, epsilon=1, epochs=3, **IRIS, **settings)


@pytest.mark.parametrize("ship", [through_pickle, through_joblib, copy.deepcopy])
@pytest.mark.parametrize("seed", SEEDS, ids=lambda seed: type(seed).__name__)
def test_a_shipped_model_predicts_the_same_without_its_secrets(iris, ship, seed):
    model = trainer(per_example="exact", random_state=seed)
    pipeline = make_pipeline(Normalizer(), model).fit(*iris)
    shipped = ship(pipeline)
    assert np.array_equal(shipped.predict_proba(iris[0]), pipeline.predict_proba(iris[0]))
    assert shipped[-1].random_state is None and shipped[-1].epsilon_ == model.epsilon_
    assert not hasattr(shipped[-1], "per_example_epsilon_")
    assert model.random_state is seed and len(model.per_example_epsilon_) == 150


def test_a_checkpoint_holds_no_rows_or_seed_and_training_goes_on(iris):
    model = trainer(per_example="exact", random_state=SEED)
    checkpoints = [pickle.dumps(model) for _ in model.staged_fit(*iris)]
    for secret in (iris[0][:3].astype(np.float32).tobytes(), SEED.to_bytes(4, "little"), b"Ledger"):
        assert not any(secret in checkpoint for checkpoint in checkpoints)
    undisturbed = clone(model).fit(*iris)
    assert np.array_equal(model.per_example_epsilon_, undisturbed.per_example_epsilon_)


def test_an_unfitted_recipe_keeps_its_seed_for_parallel_workers():
    assert through_pickle(trainer(random_state=SEED)).random_state == SEED


@pytest.mark.parametrize(
    "train",
    [
        lambda X, y: trainer().fit(X, y).coefs_[0],
        lambda X, y: dp.private_logistic(X / 99, y > 0, classes=[False, True], lam=1, epsilon=1),
    ],
    ids=["DPSGDClassifier", "private_logistic"],
)
def test_without_a_seed_all_randomness_comes_from_fresh_secret_keys(iris, monkeypatch, train):
    assert not np.array_equal(train(*iris), train(*iris))
    monkeypatch.setattr(secrets, "token_bytes", bytes)
    assert np.array_equal(train(*iris), train(*iris))
