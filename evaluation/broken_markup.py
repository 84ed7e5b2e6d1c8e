"""Seconds to clean a 2 MiB page of broken markup, beside an ordinary page of that size."""

import bz2
import timeit
from xml.etree import ElementTree

from speed_inputs import ENGLISH_ARTICLES

from kgannot.dumps.archive import Tally
from kgannot.dumps.wikitext import clean_wikitext
from kgannot.text.language import get_language

SIZE = 2 << 20
OPENERS = [
    "{{",
    "{{a|",
    "{{a}} {{",
    "[[",
    "[[a ",
    "[[File:a|",
    "<ref>",
    "<ref ",
    "<ref>a ",
    "<!--",
    "\n{|",
    "[http://a ",
    "<b ",
    "''a",
    "( ",
    "&a",
    "=",
    "\n*",
]


def seconds(source):
    return min(timeit.repeat(lambda: clean_wikitext(source, get_language("en"), Tally()), number=1, repeat=2))


def main():
    root = ElementTree.fromstring(bz2.decompress(ENGLISH_ARTICLES[0].read_bytes()))
    articles = (text.text for text in root.iterfind(".//{*}text") if len(text.text or "") > 30_000)
    ordinary = seconds("\n".join(articles)[:SIZE])
    print(f"ordinary: {ordinary:.2f} s")
    for opener in OPENERS:
        ratios = (seconds(opener * (SIZE // len(opener)) + end) / ordinary for end in ("", " }} ]] ."))
        print(f"{opener!r:14}{max(ratios):5.1f}×")


if __name__ == "__main__":
    main()
