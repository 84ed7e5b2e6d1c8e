"""Load and crawl at the size of Turkish Wikipedia, and at a tenth of it, on data generated from the real sample.

    python evaluation/rehearsal.py --work scratch [SCALE ...]

At scale 1: 700,000 articles with 100M tokens, 5M entities and 30M relations. Relations and links lead to entities
by a power law, so there are hubs, and names are made of real names' words, so there are namesakes.
"""

import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

import click
import numpy as np
from harness import KGANNOT, measured
from isal import igzip
from speed_inputs import TURKISH_ARTICLES, TURKISH_GRAPH

from kgannot import api

FIRST_ID = 200_000_000
RELATIONS, SENTENCES, LINKS = 6, 7, 5  # for each entity, and for each article
ENTITY = '{"type":"item","id":"Q%d","labels":{"tr":{"language":"tr","value":"%s"}},"claims":{%s},"sitelinks":{%s}}\n'
CLAIM = (
    '"%s":[{"mainsnak":{"snaktype":"value","datavalue":{"value":{"entity-type":"item","id":"%s"}}},"rank":"normal"}]'
)
PAGE = "<page><title>%s</title><ns>0</ns><id>%d</id><revision><id>1</id><text>%s</text></revision></page>\n"


def real_material():
    with tempfile.TemporaryDirectory() as folder:
        api.crawl([TURKISH_GRAPH, TURKISH_ARTICLES], db=(db := Path(folder, "real.duckdb")))
        queries = (
            r"SELECT alias, min(type) FROM aliases JOIN types USING (entity) WHERE regexp_matches(alias, '^[\pL ]+$')"
            " GROUP BY alias",
            "SELECT property FROM relations WHERE object IS NOT NULL GROUP BY property"
            " ORDER BY count(*) DESC, property LIMIT 60",
        )
        names, properties = (sorted(tuple(row.values()) for row in api.sql(query, db=db)) for query in queries)
        sentences = [
            sentence.text for sentence in api.sentences(all_sentences=True, db=db) if sentence.text.endswith(".")
        ]
    return names, [name for (name,) in properties], sentences


def generate(scale, graph, wiki, material):
    real_names, properties, sentences = material
    random, entities, articles = np.random.default_rng(0), round(5e6 * scale), round(7e5 * scale)

    def skewed(limit, *shape):
        return (limit ** random.random(shape) - 1).astype(int)

    # The first word of one real name, and the rest and the class of another.
    firsts, rests = (
        skewed(len(real_names), entities) * 7919 % len(real_names),
        random.integers(len(real_names), size=entities),
    )
    names = [
        f"{real_names[a][0].split()[0]} {real_names[b][0].split(' ', 1)[-1]}"
        for a, b in zip(firsts, rests, strict=True)
    ]
    targets = np.where(
        random.random((entities, RELATIONS)) < 0.5,
        skewed(entities, entities, RELATIONS),
        random.integers(entities, size=(entities, RELATIONS)),
    )
    with igzip.open(graph, "wt", 1, encoding="utf-8") as file:
        for number, name in enumerate(names):
            claims = [CLAIM % ("P31", real_names[rests[number]][1])]
            claims += (
                CLAIM % (properties[(number + 7 * place) % len(properties)], f"Q{FIRST_ID + target}")
                for place, target in enumerate(targets[number].tolist())
            )
            sitelink = f'"trwiki":{{"title":"{name} ({number})"}}' * (number < articles)
            file.write(ENTITY % (FIRST_ID + number, name, ",".join(claims), sitelink))
    with igzip.open(wiki, "wt", 1, encoding="utf-8") as file:
        file.write('<mediawiki xml:lang="tr">\n')
        sizes = np.maximum(1, random.lognormal(np.log(SENTENCES) - 0.5, 1, articles).round().astype(int))
        for number, (size, start) in enumerate(zip(sizes, random.integers(len(sentences), size=articles), strict=True)):
            named = [*targets[number, :2], targets[targets[number, 2], 0]]
            links = ", ".join(f"[[{names[other]} ({other})|{names[other]}]]" for other in skewed(articles, LINKS))
            lead = (
                f"'''{names[number]}''', {' ve '.join(names[other] for other in named)} ile anılır. Bunlar {links} idi."
            )
            text = escape(" ".join([lead, *sentences[start : start + size - 1]]))
            file.write(PAGE % (f"{names[number]} ({number})", number + 1, text))
        file.write("</mediawiki>\n")


@click.command(help=__doc__)
@click.argument("scales", nargs=-1, type=float)
@click.option("--work", type=click.Path(path_type=Path), required=True, help="A folder for the inputs, which are kept.")
@click.option("--only-generate", is_flag=True)
def main(scales, work, only_generate):
    work.mkdir(exist_ok=True)
    for scale in scales or (0.1, 1):
        graph, wiki, db = (work / f"rehearsal-{scale:g}.{suffix}" for suffix in ("json.gz", "xml.gz", "duckdb"))
        if not wiki.exists():
            generate(scale, graph, wiki, real_material())
        if only_generate:
            continue
        db.unlink(missing_ok=True)
        for command in (["load", TURKISH_GRAPH, graph, wiki], ["crawl"]):
            seconds, memory = measured([*KGANNOT, *command, "--db", db])
            print(
                f"| {scale:g} | {command[0]} | {seconds:.0f} s | {memory:.1f} GB |"
                f" store {db.stat().st_size / 1e9:.1f} GB |",
                flush=True,
            )
        counts = "SELECT (SELECT count(*) FROM entities) AS entities, (SELECT count(*) FROM relations) AS relations,"
        counts += " (SELECT count(*) FROM mentions) AS mentions, count(*) AS sentences,"
        counts += " sum(len(tokens)) AS tokens FROM sentences"
        print(api.sql(counts, db=db)[0], flush=True)


if __name__ == "__main__":
    main()
