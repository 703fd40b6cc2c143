import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, EsmForMaskedLM

from pha_core.embedding.loading import locate
from pha_core.embedding.masking import masked_probabilities
from pha_core.errors import LimitError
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
