"""Wikitext to plain paragraphs, with the spans of their links.

Each step is one regex pass, and no pattern looks far for a closer that may be missing, so time is linear.
Control characters, which XML cannot hold, carry links and holes from step to step.
"""

import html
import re
import unicodedata
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from kgannot.dumps.archive import Tally
from kgannot.dumps.templates import HOLE, Disambiguation, expand_templates, nested_pattern
from kgannot.text.language import Language, get_language
from kgannot.text.sentences import ends_as_sentence

_OPEN, _ANCHOR, _CLOSE = "\x01", "\x02", "\x03"  # a link: _OPEN, its number, _ANCHOR, its text, _CLOSE

_SILENT_TAGS = "ref|references|gallery|imagemap|timeline|graph|mapframe|templatedata|includeonly|inputbox|indicator"
_BLOCK_TAGS = "table|pre|source|syntaxhighlight|score|poem|categorytree"
_FORMULA_TAGS = "math|chem|ce|hiero|maplink"
_OPAQUE = re.compile(rf"<(?:!--|({_SILENT_TAGS}|{_BLOCK_TAGS}|{_FORMULA_TAGS}|nowiki)(?:\s[^<>]*+|/)?>)", re.I)
_HTML_TAG = re.compile(
    r"</?(?:(br|p|div|li|ul|ol|dl|dd|dt|hr|center|blockquote|tr|td|th|h\d)|b|i|u|s|a|q|em|strong|small|big|sub|sup|span|font"
    r"|tt|code|kbd|var|abbr|cite|del|ins|strike|mark|bdi|wbr|time|noinclude|onlyinclude|section|templatestyles|ruby|r[btp])"
    r"(?:\s[^<>]*+|/)?>",
    re.I,
)
_TABLE_EDGE = re.compile(r"\n[ \t:]*+(?:(\{\|)|\|\})")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]++ ?([^\[\]\n]*+)\]")
_MAGIC_WORD = re.compile(r"__[^\W_a-z]++(?:_[A-Z]++)*+__")
_QUOTES = re.compile(r"(''+)")
_ENTITY = re.compile(r"&#?\w{1,30};")
_INVISIBLE = r"\x00\x05-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_ODD_CHARACTER = re.compile(
    rf"[{_INVISIBLE}\t\x0b-\r\x1c-\x1f\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
)
_LEFT_OVER = {
    markup: re.compile(rf"{re.escape(markup)}[^\s{_OPEN}-{_CLOSE}]*+")
    for markup in ("{{", "}}", "[[", "]]", "<ref", "</", "://", "\\displaystyle")
}
# What is left where a pronunciation or a note stood: "Name (; born", "Name ()", "word ,".
_EMPTY_BRACKETS = re.compile(r" ?\([ ,;]*+\)")
_STRAY_MARKS = re.compile(r"(?<=\()[ ,;]++| (?=[,;)]|\.(?: |$))|[,;](?= ?[,;)])")
_HAS_STRAY_MARK = re.compile(r"[(),;.](?:(?<= [^(])|(?<=\()[ ,;)]|(?<=[,;])[,;)])").search  # far faster than those two
_MARKER = re.compile(f"([{_OPEN}-{HOLE}](?:(?<={_OPEN})[0-9]+{_ANCHOR})?)")
# Right after a full stop, an unknown template is a note on the sentence and no part of it.
_NOTE = re.compile(f"(?m){HOLE}(?:(?<=[.!?]{HOLE}){HOLE}*+|(?<=[.!?] {HOLE})[ {HOLE}]*+$)")


class Article(NamedTuple):
    text: str  # one paragraph a line
    holes: list[int]  # offsets where something stood that could not be rendered
    link_starts: list[int]
    link_ends: list[int]
    link_targets: list[str]


def clean_wikitext(source: str, language: Language, tally: Tally) -> Article | None:
    """None for a disambiguation page."""
    text = _without_opaque_tags(unicodedata.normalize("NFC", source))
    try:
        text = expand_templates(text, language, tally.unrendered_templates)
    except Disambiguation:
        return None
    text = _without_tables(text)
    targets: list[str] = []
    text = _mark_links(text, targets, language)
    text = _EXTERNAL_LINK.sub(r"\1", text)
    text = _HTML_TAG.sub(lambda tag: "" if not tag[1] else " " if tag[1].lower() == "br" else "\n\n", text)
    if "__" in text:
        text = _MAGIC_WORD.sub("", text)
    return _assemble(_tidy("\n".join(_paragraphs(text, language, tally))), targets)


def _without_opaque_tags(text: str) -> str:
    """Remove comments and the tags whose content is not prose."""
    kept, position, unclosed = [], 0, set()
    while tag := _OPAQUE.search(text, position):
        kept.append(text[position : tag.start()])
        position = tag.end()
        name = (tag[1] or "").lower()
        if not name:
            position = text.find("-->", position) + 3
            if position < 3:
                return "".join(kept)  # As in MediaWiki, an open comment hides the rest.
        elif tag[0].endswith("/>"):
            kept.append("\x00" if name == "nowiki" else "")  # It keeps quotes or a link trail apart.
        elif name in unclosed or not (closer := _closing_tag(name).search(text, position)):
            unclosed.add(name)
            kept.append(HOLE)
        else:
            if name == "nowiki":
                kept.append(
                    re.sub(r"[\[\]{}'<>|*#=]", lambda mark: f"&#{ord(mark[0])};", text[position : closer.start()])
                )
            elif name not in _SILENT_TAGS.split("|"):
                kept.append(HOLE)
            position = closer.end()
    return "".join(kept) + text[position:]


@cache
def _closing_tag(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}\s*>", re.I)


def _without_tables(text: str) -> str:
    if "{|" not in text:
        return text
    text = "\n" + text
    kept, position, depth = [], 0, 0
    for edge in _TABLE_EDGE.finditer(text):
        if not depth:
            kept.append(text[position : edge.start()])
        depth = depth + 1 if edge[1] else max(0, depth - 1)
        position = edge.end()
    return "\n\n".join(kept if depth else [*kept, text[position:]])


@cache
def _link_patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    namespaces = language.wiki.hidden_namespaces | get_language("en").wiki.hidden_namespaces
    # Files, categories, and the links to other languages' articles that old dumps have.
    hidden = rf" ?(?i:{'|'.join(sorted(namespaces))}) ?:|(?:[a-z]{{2,3}}(?:-[a-z-]+)?|simple):[^|\[\]]*+\]"
    if not language.wiki.hidden_namespaces:
        hidden += r"|[^\s:|\[\]]++:\S"  # In a title, a space follows a colon.
    return (
        re.compile(rf"\[\[(?={hidden}){nested_pattern('[', ']', depth=3)}\]\]"),
        re.compile(rf"\[\[([^\[\]|\n]++)(?:\|((?:[^\[\]\n]++|\[[^\[\]\n]*+\])*+))?\]\]({language.wiki.link_trail})"),
    )


def _mark_links(text: str, targets: list[str], language: Language) -> str:
    def mark(link: re.Match[str]) -> str:
        target, anchor, trail = link.groups()
        anchor = (anchor or target.lstrip(":")) + trail
        if "&" in target or "%" in target:
            target = html.unescape(unquote(target))
        if "#" in target:
            return anchor  # The anchor names a section, not the article's subject.
        targets.append(language.title_key(target.lstrip(": ")))
        before, after = " " * anchor.startswith(" "), " " * anchor.endswith(" ")
        return f"{before}{_OPEN}{len(targets) - 1}{_ANCHOR}{anchor.strip()}{_CLOSE}{after}"

    hidden, link = _link_patterns(language)
    end = text.rfind("]]") + 100  # room for the trail
    return link.sub(mark, hidden.sub("", text[:end])) + text[end:]


def _paragraphs(text: str, language: Language, tally: Tally) -> list[str]:
    paragraphs: list[list[str]] = []
    closing_level, is_open = 0, False  # in a section such as References; a sentence runs on to the next line
    for line in text.split("\n"):
        line = line.strip()
        if not line or line[0] in "|!;" or line.startswith("----") or line == HOLE:
            is_open = False
        elif line[0] == "=" and line.rstrip(HOLE)[-1] == "=":
            is_open, level = False, len(line) - len(line.lstrip("="))
            if not closing_level or level <= closing_level:
                heading = language.lower(line.strip(f"=': {HOLE}"))
                closing_level = level if heading in language.wiki.closing_sections else 0
        elif not closing_level:
            line = _without_quotes(line) if "''" in line else line
            is_finished = ends_as_sentence(line.rstrip(_CLOSE + HOLE))
            if line[:1] in "*#:":
                is_open = False
                if is_finished:
                    paragraphs.append([line.lstrip("*#:;")])
                else:
                    tally.counts["list items that are no sentence"] += 1
                continue
            # A single line break is a space to MediaWiki, but lists that lost their bullets are lines too.
            if is_open and (line[:1].islower() or _is_wrapped(paragraphs[-1][-1])):
                paragraphs[-1].append(line)
            else:
                paragraphs.append([line])
            is_open = not is_finished and not line.endswith(":")
    return [" ".join(lines) for lines in paragraphs]


def _is_wrapped(line: str) -> bool:
    """Whether an unfinished line looks like prose that was broken at the margin."""
    return len(line) > 60 and (line.endswith(",") or (line[line.rfind(" ") + 1 :].islower() and line[-1].isalpha()))


def _without_quotes(line: str) -> str:
    """Remove bold and italics, but not the apostrophe in ''Titanik'''in."""
    parts = _QUOTES.split(line)
    runs = [len(run) for run in parts[1::2]]
    parts[1::2] = ["'" if run == 4 else "'" * (run - 5) for run in runs]
    in_italics = in_bold = False
    for place, run in enumerate(runs):
        before, after = parts[2 * place], parts[2 * place + 2]
        if run == 3 and in_italics and not in_bold and before[-1:].strip() and after[:1].islower():
            parts[2 * place + 1], in_italics = "'", False
        else:
            in_italics ^= run not in (3, 4)
            in_bold ^= run > 2
    return "".join(parts)


def _tidy(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
    text = _ODD_CHARACTER.sub(lambda odd: " " if odd[0].isspace() else "", text)
    for markup, pattern in _LEFT_OVER.items():
        if markup[0] in text:
            text = pattern.sub(HOLE, text)
    text = "\n".join(map(_without_gaps, text.split("\n")))
    return unicodedata.normalize("NFC", _NOTE.sub("", text))


def _without_gaps(paragraph: str) -> str:
    if "  " in paragraph:
        paragraph = " ".join(paragraph.split())
    return _STRAY_MARKS.sub("", _EMPTY_BRACKETS.sub("", paragraph)) if _HAS_STRAY_MARK(paragraph) else paragraph


def _assemble(marked: str, targets: list[str]) -> Article:
    """Turn the markers into offsets, and close the gaps that they leave."""
    if not any(marker in marked for marker in (_OPEN, _CLOSE, HOLE)):
        return Article("\n".join(filter(None, map(str.strip, marked.split("\n")))), [], [], [], [])
    article = Article("", [], [], [], [])
    lines, offset = [], 0
    for paragraph in marked.split("\n"):
        pieces: list[str] = []
        holes, links, opened, length, after_space = [], [], None, 0, True
        parts = _MARKER.split(paragraph)
        for marker, piece in zip(["", *parts[1::2]], parts[::2], strict=True):
            if marker == HOLE:
                holes.append(length)
            elif len(marker) > 1:
                opened = length, targets[int(marker[1:-1])]
            elif marker == _CLOSE and opened:
                links.append((*opened, length))
                opened = None
            if piece := piece.lstrip() if after_space else piece:
                pieces.append(piece)
                length, after_space = length + len(piece), piece[-1] == " "
        if not (line := "".join(pieces).rstrip()):
            continue
        article.holes.extend(offset + min(hole, len(line) - 1) for hole in dict.fromkeys(holes))
        for start, target, end in links:
            if anchor := line[start:end].strip():
                start = offset + line.index(anchor[0], start)
                article.link_starts.append(start)
                article.link_ends.append(start + len(anchor))
                article.link_targets.append(target)
        lines.append(line)
        offset += len(line) + 1
    return article._replace(text="\n".join(lines))
