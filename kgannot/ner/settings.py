"""The settings of the tagger and the typer. docs/training.md explains each."""

from kgannot.training.settings import Count, Share, Size, TrainingSettings


class ReaderSettings(TrainingSettings, frozen=True, kw_only=True):
    epochs: Count = 5
    patience: Count = 3
    min_steps: int = 1000
    averaging: Share = 0.999
    dropout: Share = 0.5
    word_size: Count = 100  # pretrained vectors bring their own
    word_dropout: Share = 0.5  # for a word seen once; less for commoner ones
    vectors: bool | None = None  # None: if there are any
    affix_size: Size = 24
    character_size: Count = 16
    character_filters: Size = 96
    character_width: Count = 3
    lstm_layers: Size = 1
    lstm_size: Count = 128
    gazetteer: bool | None = None  # None: if there is one
    gazetteer_size: Count = 64
    gazetteer_dropout: Share = 0.1
    span_encoding: bool = True
    self_attention: bool = True
    single_matches: bool = True
    cased_matches: bool = True
    cased_single_matches: bool = False
