import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgannot.text.boundaries import split_suffix
from kgannot.text.language import get_language
from kgannot.text.names import NameIndex, name_keys
from kgannot.text.sentences import mark_sentences
from kgannot.text.tokens import Tokens, word_keys

TR, EN = get_language("tr"), get_language("en")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (TR, "Kaleyi IV. Murad yaptırdı.|Sonra yıkıldı."),
        (TR, "Okul 20. yüzyılda açıldı.|Açılış yılı 1931.|Bina eskidir."),
        (TR, "Birlik 3. Ordu emrine girdi.|Maç 2-1.|Seyirci dağıldı."),
        (TR, "Doç. Dr. Ayşe N. Kaya (d. 1950 - ö. 2001) yazdı."),
        (TR, "Elma, armut vb. meyveler satılır.|Kiraz, dut vb.|Bunlar pahalıdır."),
        (TR, 'Ona "Gel!" dedi.|"Olmaz."|Gitti mi?|Evet…|Belki.'),
        (TR, "Kent (eskiden köydü. Sonradan büyüdü) kıyıdadır.|1990'da il oldu."),
        (EN, "Mr. Poe met John F. Kennedy in the U.S.|The talk was short.|He scored 3.|Rain fell."),
    ],
)
def test_sentences(language, expected):
    assert mark_sentences(expected.replace("|", " "), language) == expected.replace("|", "\n")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (TR, "Dr. O'Neil'e, 19. yy.da 1.250,5 km.", "Dr. O'Neil'e , 19. yy.da 1.250,5 km ."),
        (TR, "\"Kış\"'ın A.Ş.'nin (1961-2020) %10'u...", "\" Kış \" 'ın A.Ş.'nin ( 1961 - 2020 ) % 10'u ..."),
        (TR, "Ona 'gel' dedi.", "Ona ' gel ' dedi ."),
        (EN, "Poe's cat didn't join AT&T in the U.S.", "Poe 's cat didn't join AT&T in the U.S ."),
    ],
)
def test_tokens(language, text, expected):
    assert Tokens.of_lines([text], language).tokenized_lines() == [expected]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("aSİı9 .,'’-(\n\u0307😀", max_size=30), st.sampled_from([TR, EN]))
def test_tokens_cover_the_text_but_for_its_spaces(text, language):
    tokens = Tokens(text, language)
    assert "".join(tokens.words) == text.replace(" ", "")
    assert tokens.words == [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    assert list(tokens.keys) == list(word_keys([tokens.words[position] for position in range(len(tokens))], language))


@pytest.mark.parametrize("pieces", ["Sinop|'ta", "O'Neil|", "O'Neil|'e", "IĞDIR|'DA", "Van|’ın", "1990|'da"])
def test_suffixes(pieces):
    assert split_suffix(pieces.replace("|", "")) == tuple(pieces.split("|"))


def test_keys_fold_as_the_language_does():
    same = [("IĞDIR", "ığdır"), ("İZMİR", "izmir"), ("Hakkâri", "Hakkari"), ("O’Neil", "O'Neil")]
    assert all(len(set(word_keys(pair, TR))) == 1 for pair in same)
    assert len(set(word_keys(["ISI", "isi", "sıı"], TR))) == 3
    assert len(set(word_keys(["IRIS", "iris"], EN))) == 1


def test_the_index_finds_overlapping_names_but_none_across_lines_or_suffixes():
    keyed = name_keys(["Van", "Van Gölü", "Gölü", "Kur'an"], TR)
    tokens = Tokens.of_lines(["Van Gölü'nde Kur'an'ı Van'da Gölü Van", "Gölü Vanlı"], TR)
    matches = NameIndex.build(keyed.keys, keyed.prefixes).find(tokens)
    assert list(zip(matches.starts, matches.ends, strict=True)) == [
        (0, 2),
        (0, 1),
        (1, 2),
        (2, 3),
        (3, 4),
        (4, 5),
        (5, 6),
        (7, 8),
    ]


def test_sentence_f1_on_pud(shared):
    with gzip.open(shared / "data/gold/ud-turkish/pud.conllu.gz", "rt", encoding="utf-8") as lines:
        gold = [line.removeprefix("# text =").strip() for line in lines if line.startswith("# text =")]
    groups = [gold[start : start + 10] for start in range(0, len(gold), 10)]
    found = [mark_sentences(" ".join(group), TR).split("\n") for group in groups]
    right = sum(len(set(ours) & set(theirs)) for ours, theirs in zip(found, groups, strict=True))
    assert 2 * right / (len(gold) + sum(map(len, found))) >= 0.97
