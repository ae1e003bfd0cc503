import random

import pytest
import torch

from hdsb import HdsbError
from hdsb.training.symptoms.word2vec import word2vec

#: Words of a kind never share a text. They share only the words around them.
KINDS = {
    ("knee", "hip", "elbow"): ["stiff", "swollen", "joint", "limping"],
    ("cough", "wheeze", "phlegm"): ["chest", "night", "smoker", "breath"],
    ("rash", "hives", "spots"): ["itchy", "red", "skin", "cream"],
}


def texts_of_each_kind(count):
    chance = random.Random(0)
    return [
        ["my", chance.choice(kind), *chance.sample(around, 2), "today"]
        for kind, around in KINDS.items()
        for _ in range(count)
    ]


@pytest.mark.parametrize("skip_gram", [True, False])
def test_words_used_in_the_same_contexts_end_up_closer_than_others(skip_gram):
    words, vectors = word2vec(texts_of_each_kind(300), 16, skip_gram, 0)
    named = vectors[[words.index(word) for kind in KINDS for word in kind]]
    distances = torch.cdist(named, named)
    alike = torch.block_diag(*[torch.ones(3, 3)] * 3).bool()
    assert distances[alike].max() < distances[~alike].min()


def test_the_seed_alone_decides_the_vectors_and_cbow_is_another():
    texts, state = texts_of_each_kind(20), torch.get_rng_state()
    first, again, reseeded, cbow = (
        word2vec(texts, 8, skip_gram, seed)[1]
        for skip_gram, seed in ((True, 1), (True, 1), (True, 2), (False, 1))
    )
    assert torch.equal(first, again)
    assert not torch.allclose(first, reseeded)
    assert not torch.allclose(first, cbow)
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("skip_gram", [True, False])
def test_texts_may_be_empty_or_longer_than_a_batch_and_a_word_must_occur_twice(skip_gram):
    texts = [[], ["once"], ["sore"], ["sore", "throat"] * 600]
    words, vectors = word2vec(texts, 4, skip_gram, 0)
    assert (words, vectors.shape) == (("sore", "throat"), (2, 4))
    assert vectors.isfinite().all()


def test_texts_of_one_word_each_still_give_vectors():
    words, vectors = word2vec([["cough"], ["fever"]] * 2, 4, True, 0)
    assert words == ("cough", "fever")
    assert vectors.norm(dim=1).min() > 0


def test_texts_that_share_too_few_words_are_refused():
    with pytest.raises(HdsbError, match="too few words"):
        word2vec([["dry", "cough"], ["wet", "cough"]], 4, True, 0)
