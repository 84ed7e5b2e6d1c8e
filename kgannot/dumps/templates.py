"""Templates: those that carry prose are rendered, notes and boxes vanish, and any other leaves a hole."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import count

from kgannot.text.language import Language, get_language

HOLE = "\x04"
MAX_DEPTH = 10
MAX_UNCLOSED = 100  # Past this, a page ends at its first template.


class Disambiguation(Exception):
    """The page lists meanings, and is no article."""


class _TooBroken(Exception):
    pass


def nested_pattern(opener: str, closer: str, depth: int) -> str:
    """Matches what stands between a doubled opener and its doubled closer, and never backtracks."""
    left, right = re.escape(opener), re.escape(closer)
    plain = rf"[^{left}{right}]"
    flat = rf"{plain}++|{left}(?!{left})(?:{plain}*+{right})?|{right}(?!{right})"
    pattern = f"(?:{flat})*+"
    for _ in range(depth - 1):
        pattern = f"(?:{flat}|{left}{left}{pattern}{right}{right})*+"
    return pattern


_TEMPLATE = re.compile(r"\{\{(?:(" + nested_pattern("{", "}", MAX_DEPTH) + r")\}\}|\{*+\w*+)")
_ARGUMENT = re.compile(r"\|((?:[^|\[]++|\[\[[^\[\]]*+\]\]|\[)*+)")
_NAMED = re.compile(r"\s*([\w -]+?)\s*=(.*)", re.S)
_PLACEHOLDER = re.compile(r"\{(\d)\}")
_NUMBER = re.compile(r"([-−+]?)(\d[\d,]*)(?:\.(\d+))?")
_UNIT_SYMBOLS = {"C": "°C", "F": "°F", "km2": "km²", "m2": "m²", "m3": "m³", "km3": "km³", "sqmi": "sq mi"}

Arguments = dict[str, str]


def expand_templates(text: str, language: Language, unrendered: Counter[str]) -> str:
    def expand(template: re.Match[str]) -> str:
        body = template[1]
        if body is None:
            if next(unclosed) == MAX_UNCLOSED:
                raise _TooBroken
            return HOLE
        name = body.partition("|")[0]
        if ":" in name:  # a parser function, whose first argument follows the colon
            name, body = name.partition(":")[0], body.replace(":", "|", 1)
        name, rule = _rule(name[:200], language)
        if rule == "":
            return ""
        if rule is not None:
            arguments = _arguments(_TEMPLATE.sub(expand, body) if "{{" in body else body) | {"0": name}
            try:
                if rule.startswith("@"):
                    return _RENDERERS[rule](arguments, language)
                return _PLACEHOLDER.sub(lambda place: arguments[place[1]], rule)
            except (LookupError, ValueError):
                pass  # It lacks an argument, or has one that we cannot read.
        source, (start, end) = template.string, template.span()
        starts_line = source[max(0, start - 2) : start].endswith(("\n", "}}")) or not start
        if starts_line and ("\n" in body or source[end : end + 2].lstrip(" ")[:1] in "\n{"):
            return ""  # A box on lines of its own.
        unrendered[name] += 1
        return HOLE

    if "{{" not in text:
        return text
    unclosed = count()
    try:
        return _TEMPLATE.sub(expand, text)
    except _TooBroken:
        return text[: text.find("{{")] + HOLE


@lru_cache(maxsize=50_000)
def _rule(written: str, language: Language) -> tuple[str, str | None]:
    """The template's name, and how to render it: None if unknown, and empty if it has no prose."""
    written = " ".join(written.replace("_", " ").split())
    for source in (language, get_language("en")):
        name = source.lower(written)
        disambiguation, silent = _name_patterns(source)
        if disambiguation.fullmatch(name):
            raise Disambiguation
        rules = source.wiki.templates
        if rule := rules.get(name) or rules.get(name[: name.find("-") + 1]):
            return name, rule
        if silent.fullmatch(name):
            return name, ""
    return language.lower(written), None


@cache
def _name_patterns(language: Language) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(language.wiki.disambiguation_templates), re.compile(language.wiki.silent_templates)


def _arguments(body: str) -> Arguments:
    arguments, position = {}, 0
    for argument in _ARGUMENT.findall(body):
        if "=" in argument and (named := _NAMED.match(argument[:50])):
            arguments[named[1]] = argument.partition("=")[2].strip()
        else:
            position += 1
            arguments[str(position)] = argument.strip()
    return arguments


def _positional(arguments: Arguments) -> list[str]:
    return [value for name, value in arguments.items() if name.isdigit() and name != "0" and value]


def _localized(number: str, language: Language) -> str:
    parts = _NUMBER.fullmatch(number)
    if not parts:
        raise ValueError(number)
    sign, whole, fraction = parts.groups()
    grouped = f"{int(whole.replace(',', '')):,}".replace(",", language.group_mark)
    return sign + grouped + (language.decimal_mark + fraction if fraction else "")


def _date(arguments: Arguments, language: Language) -> str:
    year, month, day = (int(part) for part in [*_positional(arguments), "0", "0"][:3])
    if not (year and 0 <= month <= 12 and 0 <= day <= 31):
        raise ValueError("no such date")
    return language.spell_date(year, month, day)[0]


def _measure(arguments: Arguments, language: Language) -> str:
    """The amount as the writer gave it. The conversion in brackets adds nothing to the sentence."""
    first, *rest = _positional(arguments)
    amount = _localized(first, language)
    joiners = language.range_words | {"-": "–", "–": "–", "x": " × "}
    while joiner := joiners.get(rest[0].removesuffix("(-)")):
        amount += joiner + _localized(rest[1], language)
        rest = rest[2:]
    if re.match(r"e\d", rest[0]):
        raise ValueError("a unit with a power of ten")
    amount += f" {_UNIT_SYMBOLS.get(rest[0], rest[0])}"
    return f"{amount} {rest[1]} {rest[2]}" if rest[0] == "ft" and rest[2:3] == ["in"] else amount


def _foreign(arguments: Arguments, language: Language) -> str:
    code, text = (
        _positional(arguments)[:2] if "-" not in arguments["0"] else (arguments["0"].split("-")[1], arguments["1"])
    )
    name = language.language_names.get(code)
    return f"{name}: {text}" if name else text


def _fraction(arguments: Arguments, language: Language) -> str:
    *whole, numerator, denominator = parts if len(parts := _positional(arguments)) > 1 else ["1", *parts]
    return " ".join([*whole, f"{numerator}/{denominator}"])


def _as_of(arguments: Arguments, language: Language) -> str:
    return arguments.get("alt") or f"{'as' if arguments.get('lc') else 'As'} of {_date(arguments, language)}"


_RENDERERS: dict[str, Callable[[Arguments, Language], str]] = {
    "@number": lambda arguments, language: _localized(arguments["1"], language),
    "@last": lambda arguments, language: _positional(arguments)[-1],
    "@date": _date,
    "@measure": _measure,
    "@foreign": _foreign,
    "@fraction": _fraction,
    "@as_of": _as_of,
}
