"""Sentences in the NLP Interchange Format: each a context, with its mentions as phrases linked to their entities."""

from collections.abc import Sequence

from rdflib import DCTERMS, RDF, XSD, Graph, Literal, Namespace, URIRef

from kgannot.corpus import Sentence, token_offsets

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
_OURS = Namespace("urn:kgannot:")
_WIKIDATA, _FREEBASE = Namespace("http://www.wikidata.org/entity/"), Namespace("http://rdf.freebase.com/ns/")


def nif_triples(sentences: Sequence[Sentence]) -> bytes:
    """As N-Triples, which is Turtle too, and which batches can be joined in."""
    graph = Graph(store="SimpleMemory")

    def add_string(sentence: Sentence, start: int, end: int, kind: URIRef) -> URIRef:
        node = _OURS[f"sentence:{sentence.id}#char={start},{end}"]
        graph.add((node, RDF.type, kind))
        graph.add((node, RDF.type, NIF.RFC5147String))
        graph.add((node, NIF.beginIndex, Literal(start, datatype=XSD.nonNegativeInteger)))
        graph.add((node, NIF.endIndex, Literal(end, datatype=XSD.nonNegativeInteger)))
        return node

    for sentence in sentences:
        text = sentence.text or ""
        context, offsets = add_string(sentence, 0, len(text), NIF.Context), token_offsets(text, sentence.tokens)
        graph.add((context, NIF.isString, Literal(text)))
        graph.add((context, DCTERMS.title, Literal(sentence.title)))
        if sentence.domain:
            graph.add((context, DCTERMS.subject, _OURS[f"domain:{sentence.domain}"]))
        for mention in sentence.mentions:
            start, end = offsets[mention.start][0], offsets[mention.end - 1][1]
            phrase = add_string(sentence, start, end, NIF.Phrase)
            graph.add((phrase, NIF.anchorOf, Literal(text[start:end])))
            graph.add((phrase, NIF.referenceContext, context))
            graph.add((phrase, ITS.taClassRef, _OURS[f"label:{mention.label}"]))
            if mention.entity and mention.entity[0].isalpha():  # A date is no entity.
                graph.add(
                    (phrase, ITS.taIdentRef, (_WIKIDATA if mention.entity[0] == "Q" else _FREEBASE)[mention.entity])
                )
    lines = graph.serialize(format="nt", encoding="utf-8").split(b"\n")
    return b"".join(line + b"\n" for line in sorted(filter(None, lines)))
