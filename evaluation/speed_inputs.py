"""Large inputs for the benchmarks: the real data, repeated under fresh ids and titles."""

import bz2
import gzip
import json
import re

from harness import DATA

TURKISH_GRAPH = DATA / "turkish/wikidata-tr.json.gz"
TURKISH_ARTICLES = DATA / "turkish/trwiki-pages-articles-multistream.xml.bz2"
ENGLISH_ARTICLES = sorted((DATA / "english").glob("enwiki-*.xml.bz2"))
_ID_STEP = 200_000_000


def wikidata_dump(path, megabytes):
    """Whole items in all languages, as the dump writes them. Returns the unpacked size in MB."""
    with bz2.open(DATA / "wikidata/full-items.jsonl.bz2") as lines:
        items = [json.loads(line) for line in lines]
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
