import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, EsmForMaskedLM

from pha_core.embedding.loading import locate
from pha_core.embedding.masking import masked_guesses, masked_probabilities
from pha_core.errors import LimitError
from pha_core.settings import Settings
from pha_core.types.sequences import AMINO_ACIDS

UBIQUITIN_START = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQ"


def test_guesses_agree_with_stock_transformers():
    folder = locate("8M").folder
    tokenizer, model = AutoTokenizer.from_pretrained(folder), EsmForMaskedLM.from_pretrained(folder)
    guesses = masked_probabilities(UBIQUITIN_START, "8M")
    assert guesses.sum(axis=1) == pytest.approx(np.ones(len(UBIQUITIN_START)))
    for hidden in 0, 9, 39:
        text = f"{UBIQUITIN_START[:hidden]}<mask>{UBIQUITIN_START[hidden + 1 :]}"
        with torch.inference_mode():
            logits = model(**tokenizer(text, return_tensors="pt")).logits[0, hidden + 1]
        expected = logits[tokenizer.convert_tokens_to_ids(list(AMINO_ACIDS))].softmax(dim=0)
        assert guesses[hidden] == pytest.approx(expected.numpy(), abs=0.04)


def test_a_sequence_longer_than_the_window_is_refused():
    with pytest.raises(LimitError, match="1,022"):
        masked_probabilities("A" * 1023, "8M")


def test_past_the_window_each_residue_is_guessed_where_it_is_most_central():
    residues, settings = (UBIQUITIN_START * 30)[:1100], Settings(model="8M", precision="float32")
    guesses = masked_guesses(residues, settings, 2)
    folder = locate("8M").folder
    tokenizer, model = AutoTokenizer.from_pretrained(folder), EsmForMaskedLM.from_pretrained(folder)
    hidden = range(550, 1100, 2)  # the second window begins at 78, and its share at 550
    text = "".join("<mask>" if k in hidden else residues[k] for k in range(78, 1100))
    with torch.inference_mode():
        logits = model(**tokenizer(text, return_tensors="pt")).logits[0, 1:-1]
    expected = logits[:, tokenizer.convert_tokens_to_ids(list(AMINO_ACIDS))].softmax(dim=1)
    assert np.abs(guesses[550::2] - expected[550 - 78 :: 2].numpy()).mean() < 0.0001
    assert guesses.sum(axis=1) == pytest.approx(np.ones(1100))
