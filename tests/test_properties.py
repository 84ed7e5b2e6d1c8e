"""Seeded property tests for the wikitext scanner, the tokenizer's offsets and the tag codecs."""

import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st
from world import GRAPH, World

from kgannot import api
from kgannot.corpus import Mention
from kgannot.dumps.archive import Tally
from kgannot.dumps.wikitext import clean_wikitext
from kgannot.evaluation.alignment import on_common_tokens
from kgannot.tagging import from_tags, to_bilou, to_iob2
from kgannot.text.language import get_language
from kgannot.text.raw import split_texts

seeded = settings(derandomize=True, deadline=None, max_examples=400, database=None)
languages = st.sampled_from(["tr", "en", "de"]).map(get_language)
MARKUP = "{{ }} [[ ]] [ ] | '' ''' <ref> </ref> <ref/> <!-- --> {| |} == * : # &nbsp; &#1; &#10;"
MARKUP += " <br> <nowiki> </nowiki> Dosya: dil"
WORDS = (
    "Sinop Leyla Tokat Zırva Üniversitesi Kralı nehri köyü adlı bir ve II. Dr. 19. 'ta ’nin A.Ş. ZK ( ) \" - & , . ! of"
)
SPACES = [" ", " ", " ", "\n", "\n\n", "\u00a0", "\t"]


def joined(*pieces):
    return st.lists(st.sampled_from([piece for group in pieces for piece in group]), max_size=40).map("".join)


@seeded
@given(joined(MARKUP.split(), WORDS.split(), SPACES), languages)
def test_any_wikitext_gives_clean_text_with_its_links_inside(source, language):
    article = clean_wikitext(source, language, Tally())
    assert article.text.replace("\n", "").isprintable() and "  " not in article.text
    assert all(line == line.strip() != "" for line in article.text.split("\n") if article.text)
    assert article.holes or not any(markup in article.text for markup in ("{{", "}}", "[[", "]]", "<ref"))
    assert all(0 <= hole < len(article.text) for hole in article.holes)
    bounds = [bound for link in zip(article.link_starts, article.link_ends, strict=True) for bound in link]
    assert [0, *bounds, len(article.text)] == sorted([0, *bounds, len(article.text)])


@seeded
@given(
    st.lists(
        st.one_of(joined(WORDS.split(), SPACES, ["s\u0327", "I\u0307", "🙂", "\r\n"]), st.text()),
        min_size=1,
        max_size=3,
    ),
    languages,
)
def test_token_offsets_point_at_the_tokens_and_leave_only_space_between(texts, language):
    def visible(text):
        return unicodedata.normalize(
            "NFD", "".join(mark for mark in text if mark not in "\xad\u200b\u200e\u200f\ufeff")
        )

    for text, split in zip(texts, split_texts(texts, language), strict=True):
        tokens, position = [token for sentence in split.sentences for token in sentence], 0
        for token, start, end in zip(tokens, split.starts, split.ends, strict=True):
            assert token and visible(text[start:end]) == visible(token)
            assert position <= start and not visible(text[position:start]).strip()
            position = end
        assert not visible(text[position:]).strip()


@settings(seeded, max_examples=5)
@given(
    st.lists(
        st.lists(st.sampled_from([*WORDS.split(), "[[Sinop|", "[[", "]]"]), max_size=15).map(" ".join),
        min_size=150,
        max_size=150,
    )
)
def test_any_article_gives_mentions_in_order_inside_their_sentences(tmp_path_factory, texts):
    world = World(tmp_path_factory.mktemp("any"))
    world.crawl(
        {"Sinop": "Sinop küçüktür.", **{f"A{n}": text.replace(" '", "'") for n, text in enumerate(texts)}}, GRAPH
    )
    for sentence in api.sentences(grain="fine", all_sentences=True, db=world.db):
        bounds = [bound for mention in sentence.mentions for bound in (mention.start, mention.end)]
        assert [*bounds, len(sentence.tokens)] == sorted([*bounds, len(sentence.tokens)])


@st.composite
def labelled(draw):
    mentions, length = [], 0
    for size, label in draw(st.lists(st.tuples(st.integers(1, 4), st.sampled_from([None, "PER", "I-X", "a_b"])))):
        mentions += [Mention(length, length + size, label)] if label else []
        length += size
    return mentions, length


@seeded
@given(labelled(), st.booleans())
def test_spans_survive_both_tag_schemes(case, strict):
    assert from_tags(to_iob2(*case), must_begin=strict) == from_tags(to_bilou(*case), strict, strict) == case[0]


@seeded
@given(st.lists(st.sampled_from(["O", *(f"{prefix}-{label}" for prefix in "BILUES" for label in "XY")])))
def test_any_tags_give_spans_over_just_the_tagged_tokens(tags):
    assert [tag[2:] for tag in to_iob2(from_tags(tags), len(tags))] == [tag[2:] for tag in tags]


@seeded
@given(labelled())
def test_cutting_tokens_in_two_changes_no_comparison(case):
    mentions, length = case
    halves = [Mention(2 * mention.start, 2 * mention.end, mention.label) for mention in mentions]
    assert on_common_tokens([(["ab"] * length, mentions), (["a", "b"] * length, halves)])[1] == [mentions, mentions]
