"""These run on either interface of `tokenizers`: 0.x or 1.0, whichever is installed."""

import json

from hdsb.intake.model import MOST_TOKENS, Card, encoder_of

TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "truncation": {"max_length": 512, "strategy": "LongestFirst", "stride": 0},
    "padding": {
        "strategy": {"Fixed": 16},
        "direction": "Right",
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "[PAD]",
    },
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {"[PAD]": 0, "[UNK]": 1, "[CLS]": 2, "[SEP]": 3, "cough": 4, "##ing": 5, "كحة": 6},
    },
}


def tokens(words):
    card = Card(labels=(), trained_on="", tokenizer=json.dumps(TOKENIZER))
    return encoder_of(card)(words).tolist()


def test_a_text_for_bert_is_split_into_pieces_and_never_padded():
    assert tokens(["coughing", "كحة", "strange"]) == [2, 4, 5, 6, 1, 3]


def test_a_long_text_for_bert_is_cut_but_keeps_its_closing_token():
    assert tokens(["cough"] * 300) == [2, *[4] * (MOST_TOKENS - 2), 3]
