import bz2
import re
from xml.etree import ElementTree

import mwparserfromhell
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgannot.dumps.archive import Tally
from kgannot.dumps.wikitext import clean_wikitext
from kgannot.text.language import get_language


def clean(source, lang="tr", tally=None):
    return clean_wikitext(source, get_language(lang), tally or Tally())


def links(article):
    spans = zip(article.link_starts, article.link_ends, article.link_targets, strict=True)
    return [(article.text[start:end], target) for start, end, target in spans]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Su<ref name=a/b/> akar.<ref>{{kitap kaynağı|[[x]]}}</ref><!-- not -->", "Su akar."),
        ("[[Resim:a.jpg|sol|[[Van]] [http://a.b c]]]Göl.[[KAT:Göller]][[en:Lake]]", "Göl."),
        ("{{Göl bilgi kutusu\n|a={{b|{{c}}}}\n|}}\nGöl.\n{|\n|\n{|\n|a\n|}\n|b\n|}\nDağ.", "Göl.\nDağ."),
        ("'''Van''''da ''Kış'''ın ve ''Yaz'''ın '''''Güz'''''ü", "Van'da Kış'ın ve Yaz'ın Güzü"),
        ("'''Van'''<nowiki>'</nowiki>da {{'}}x <nowiki>*</nowiki>", "Van'da 'x *"),
        ("A.\n== Kaynakça ==\nB.\n=== Alt ===\nC.\n== Tarih ==\nD.", "A.\nD."),
        ("* Liste öğesi\n* Bu bir cümledir.\n# ''''''\n;Terim", "Bu bir cümledir."),
        (
            "Satır burada\ndevam eder.\nBaşlıksız satır\nYeni cümle.",
            "Satır burada devam eder.\nBaşlıksız satır\nYeni cümle.",
        ),
        ("5&nbsp;km\u200b &amp;\tI\u0307zmir<br>__NOTOC__ [http://a.b site]", "5 km & İzmir site"),
        ("{{Ölüm tarihi ve yaşı|df=yes|2001|2|9|1950|1|1}} {{BİÇİMNUM:1234567.5}}", "9 Şubat 2001 1.234.567,5"),
        ("{{dönüştür|1.5|to|2|km2|sqmi}} {{dil-de|See}} {{dil|fr|{{nowrap|lac}}}}", "1,5 ila 2 km² Almanca: See lac"),
        ("Göl ({{IPA|gœl}}; eski ad) ve dağ ({{ses|a.ogg}}) .", "Göl (eski ad) ve dağ."),
        ("Bitti.{{tuhaf not}} Yeni cümle. {{tuhaf}}\n{{Gezinti şeridi}}", "Bitti. Yeni cümle."),
    ],
)
def test_markup_leaves_clean_text(source, text):
    article = clean(source)
    assert (article.text, article.holes) == (text, [])


def test_links_keep_their_spans():
    article = clean("[[ırmak]]lar, [[van_Gölü| göl ]] de [[A#b|c]] [[x|<b></b>]] {{nowrap|[[iz|İz]]}}'e")
    assert article.text == "ırmaklar, göl de c İz'e"
    assert links(article) == [("ırmaklar", "Irmak"), ("göl", "Van Gölü"), ("İz", "İz")]


@pytest.mark.parametrize("missing", ["{{yok|1}}", "<math>x</math>", "{{doğum tarihi|bin}}", "{{açık", "[[açık"])
def test_what_cannot_be_rendered_leaves_a_hole(missing):
    article = clean(f"İlk. Alan {missing} kadardır.")
    assert (article.text, article.holes) == ("İlk. Alan kadardır.", [10])


def test_unrendered_templates_are_counted():
    tally = Tally()
    clean("A {{Yok|1}} ve {{yok}} ile {{kaynak belirt}} b.", tally=tally)
    assert tally.unrendered_templates == {"yok": 2}


@pytest.mark.parametrize("template", ["Anlam ayrımı", "kişi adları (anlam ayrımı)", "Disambig"])
def test_disambiguation_pages(template):
    assert clean("Anlamlar. {{" + template + "}}") is None


@pytest.mark.parametrize(
    "opener", ["{{", "{{a|", "[[", "[[Dosya:a|", "<ref>", "<!--", "\n{|", "[http://a ", "<b ", "( ", "{{dil|"]
)
def test_a_page_of_unclosed_markup_keeps_what_came_before(opener):
    assert clean("İlk cümle.\n\n" + opener * (2**21 // len(opener)) + " }} ]] .").text.startswith("İlk cümle.")


PIECES = [
    *"ab İ.,()|=*:\n",
    "{{",
    "}}",
    "[[",
    "]]",
    "''",
    "'''",
    "<ref>",
    "</ref>",
    "{{dil|x|",
    "&nbsp;",
    "&#1;",
    "\n{|",
    "<br>",
    "\u0307",
]


@settings(derandomize=True, max_examples=1000, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_gives_tidy_text_and_valid_spans(source):
    article = clean(source)
    for line in article.text.splitlines():
        assert line == " ".join(line.split()) != "" and line.isprintable()
    assert all(anchor == anchor.strip() != "" and "\n" not in anchor for anchor, _ in links(article))
    assert all(0 <= hole < len(article.text) for hole in article.holes)


def test_real_links_agree_with_mwparserfromhell(shared):
    root = ElementTree.fromstring(bz2.decompress((shared / "data/english/enwiki-2021-27-pages.xml.bz2").read_bytes()))
    checked, english = 0, get_language("en")
    for source in [text.text for text in root.iterfind(".//{*}text")][:12]:
        if article := clean(source, "en"):
            known = {
                english.title_key(link.title.strip_code().lstrip(":"))
                for link in mwparserfromhell.parse(source).filter_wikilinks()
            }
            assert len(set(article.link_targets) - known) <= len(
                re.findall(r"(?i)\{\{(?:ill|interlang|flag\|)", source)
            )
            checked += len(article.link_targets)
    assert checked > 500
