"""Large inputs for the benchmarks: the real data, repeated under fresh ids and titles."""

import bz2
import gzip
import json
import random
import re

from harness import DATA

from kgannot.dumps.wikidata import entity_decoder, entity_row
from kgannot.text.language import get_language

TURKISH_GRAPH = DATA / "turkish/wikidata-tr.json.gz"
TURKISH_ARTICLES = DATA / "turkish/trwiki-pages-articles-multistream.xml.bz2"
ENGLISH_ARTICLES = sorted((DATA / "english").glob("enwiki-*.xml.bz2"))
_ID_STEP = 200_000_000


def wikidata_dump(path, megabytes, kept_share=None):
    """Whole items in all languages, as the dump writes them. Returns the unpacked size in MB."""
    with bz2.open(DATA / "wikidata/full-items.jsonl.bz2") as lines:
        items = [json.loads(line) for line in lines]
    if kept_share:
        is_kept = [
            entity_row(entity_decoder("tr").decode(json.dumps(item)), get_language("tr")).is_kept for item in items
        ]
        kept, others = (
            [item for item, flag in zip(items, is_kept, strict=True) if flag is wanted] for wanted in (True, False)
        )
        items = others + random.Random(0).sample(kept, round(len(others) * kept_share / (1 - kept_share)))
        random.Random(0).shuffle(items)
    texts = [(int(item["id"][1:]), item["id"][0], json.dumps(item, separators=(",", ":")).encode()) for item in items]
    copies = -(-megabytes * 10**6 // sum(len(text) for *_, text in texts))
    size = copies * sum(len(text) + 2 for *_, text in texts) / 1e6
    if not path.exists():
        with gzip.open(path, "wb", 6) if path.suffix == ".gz" else bz2.open(path, "wb") as dump:
            for copy in range(copies):
                dump.write(b",\n" if copy else b"[\n")
                dump.write(b",\n".join(_renumbered(text, kind, number, copy) for number, kind, text in texts))
            dump.write(b"\n]\n")
    return size


def _renumbered(text, kind, number, copy):
    return text.replace(f'"id":"{kind}{number}"'.encode(), f'"id":"{kind}{number + copy * _ID_STEP}"'.encode(), 1)


def freebase_dump(path, copies):
    """Returns the number of triples."""
    text = gzip.decompress((DATA / "freebase/assembled-fb15k.nt.gz").read_bytes())
    if not path.exists():
        with gzip.open(path, "wb", 6) as dump:
            dump.writelines(text.replace(b"/ns/m.0", b"/ns/m.%x" % copy) for copy in range(copies))
    return copies * text.count(b"\n")


def wikipedia_dump(path, sources, copies):
    """Returns the size in MB."""
    texts = [bz2.decompress(source.read_bytes()).decode() for source in sources]
    pages = {
        re.search("<title>(.*)</title>", page)[1]: page
        for text in texts
        for page in re.findall(r"(?s)  <page>.*?</page>\n", text)
    }
    with path.open("w", encoding="utf-8") as dump:
        dump.write(texts[0][: texts[0].index("  <page>")])
        for copy in range(copies):
            for number, (title, page) in enumerate(pages.items(), 1 + copy * len(pages)):
                page = page.replace(f"<title>{title}<", f"<title>{_copy_title(title, copy)}<", 1)
                dump.write(re.sub(r"<id>\d+", f"<id>{number}", page, count=1))
        dump.write("</mediawiki>\n")
    return path.stat().st_size / 1e6


def turkish_graph(path, copies):
    """The graph, with one more item for each copy of an article, so that as many articles have a pivot."""
    with gzip.open(TURKISH_GRAPH) as lines, path.open("w", encoding="utf-8") as dump:
        for line in lines:
            if len(line) > 3:
                item = json.loads(line.rstrip(b",\n"))
                print(json.dumps(item), file=dump)
                if sitelink := (item.get("sitelinks") or {}).get("trwiki"):
                    for copy in range(1, copies):
                        links = {"trwiki": sitelink | {"title": _copy_title(sitelink["title"], copy)}}
                        fresh = {"id": f"Q{int(item['id'][1:]) + copy * _ID_STEP}", "sitelinks": links}
                        print(json.dumps(item | fresh), file=dump)


def _copy_title(title, copy):
    # In front, since shards go by title: copies side by side would share their names, which real articles do not.
    return f"{copy}-{title}" if copy else title
