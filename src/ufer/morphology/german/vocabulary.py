"""German word classes and compounds, by dictionary lookup without a tagger."""

from collections import Counter
from functools import lru_cache

import regex

from ufer.morphology.forms import PAST_PARTICIPLE, conjugate_verb, find_slots
from ufer.morphology.german.noun_table import Noun, find_nouns, load_rows
from ufer.morphology.lexeme import CompoundPart, InflectionError
from ufer.morphology.tokens import capitalize_first
from ufer.text.lemma_tables import load_lemma_table

ADJECTIVE_ENDINGS = ("en", "em", "er", "es", "e")
PARTICLES = frozenset(
    """ab an auf aus bei dar durch ein empor entgegen fest fort frei her herab heran herauf heraus
    herbei herein herum herunter hervor hin hinab hinauf hinaus hinein hinunter hinzu hoch los mit
    nach nieder raus rein runter statt teil um unter vor voran voraus vorbei weg weiter wieder zu
    zurecht zurück zusammen über""".split()
)
_PREFIXES = PARTICLES - {"fest", "frei", "hoch", "teil"} | {"un", "ur", "miss", "ge", "ver"}
_BOUND_MODIFIERS = frozenset(
    """anti außen binnen bio doppel einzel elektro euro gegen gesamt hinter höchst innen kilo makro
    mehr mega mikro mindest mini multi neben nicht ober online rück selbst sonder vize zwei drei
    vier zwischen öko""".split()
)
_SUFFIXES = frozenset(
    "schaft ling tum sal ion ration ette ade age ant ist ente bar sam los haft".split()
)
_ADJECTIVE_SUFFIXES = tuple("isch ig lich iv ös ell är ant ent ral nal bar los haft farben".split())
_LINKING_ELEMENTS = ("", "s", "n", "en", "es", "e", "ens")
_LINKING_S_SUFFIXES = ("ung", "heit", "keit", "schaft", "ion", "tät", "ling", "tum")
_DERIVATION = regex.compile(r"^((?:Ver|Be|Er|Ent|Zer).+)(?:er|ung)$")
_ORDINAL_STEM = regex.compile(
    r"(?:ers|zwei|drit|vier|fünf|sechs|sieb|ach|neun|elf|zwölf|.*zehn|.+[zß]igs|.*hunderts)t"
)
_MAX_WORD_LENGTH = 64


def lookup_lemma(form: str) -> str:
    return load_lemma_table("de").get(form, "")


@lru_cache(maxsize=100_000)
def is_verb(lemma: str) -> bool:
    """Return whether `lemma` is an infinitive whose conjugated forms the dictionary lists."""
    if not (lemma.endswith("n") and lemma.islower() and lookup_lemma(lemma)):
        return False
    paradigm = conjugate_verb(lemma, "de")
    forms = [
        paradigm.get(slot, "")
        for slot in (("present", 1), ("present", 2), ("preterite", 1), PAST_PARTICIPLE)
    ]
    return any(lookup_lemma("".join(reversed(form.split()))) == lemma for form in forms)


def is_adjective(lemma: str) -> bool:
    """Return whether the dictionary lists `lemma` and the declined forms of an adjective."""
    stem = get_attributive_stem(lemma)
    if lemma.endswith("bar") and any(is_verb(lemma[:-3] + ending) for ending in ("en", "n")):
        return True
    return bool(lookup_lemma(lemma)) and bool(
        lookup_lemma(f"{stem}em")
        or (lemma.islower() and lookup_lemma(f"{stem}es") == lemma)
        or (
            lemma.endswith(_ADJECTIVE_SUFFIXES)
            and lookup_lemma(lemma) == lemma
            and lemma.islower()
            and len(lemma) > 4
        )
    )


def get_attributive_stem(adjective: str) -> str:
    """Return the stem that takes the endings: *dunkl* for *dunkel*, *hoh* for *hoch*."""
    if adjective.endswith("hoch"):
        return adjective[:-2] + "h"
    if adjective.endswith(("el", "auer", "euer")):
        contracted = adjective[:-2] + adjective[-1]
        if lookup_lemma(f"{contracted}em") or adjective.endswith(("abel", "ibel")):
            return contracted
    return adjective.removesuffix("e")


def split_adjective_ending(form: str) -> tuple[str, str]:
    ending = next((ending for ending in ADJECTIVE_ENDINGS if form.endswith(ending)), "")
    return form.removesuffix(ending), ending


@lru_cache(maxsize=100_000)
def find_lowercase_lemmas(form: str) -> frozenset[str]:
    """Return the lemmas of a lower-case form. A participle has its verb and its adjective."""
    lemmas = _find_verbs(form) | ({form, lookup_lemma(form)} if lookup_lemma(form) else set())
    stem, ending = split_adjective_ending(form)
    if form.endswith("bar") and is_adjective(form):
        lemmas.add(form)
    if ending and _ORDINAL_STEM.fullmatch(stem):
        lemmas.add(f"{stem}e")
    if ending:
        lemmas |= {
            lemma
            for lemma in (stem, f"{stem}e", lookup_lemma(stem))
            if get_attributive_stem(lemma) == stem and is_adjective(lemma)
        }
        for verb in _find_verbs(stem):
            if any("participle" in row for row, _ in find_slots(stem, verb, "de")):
                lemmas |= {stem, verb}
    if lemmas:
        return frozenset(lemmas)
    if offset := find_head_offset(form, True):
        return frozenset(form[:offset] + lemma for lemma in find_lowercase_lemmas(form[offset:]))
    return frozenset(
        particle + verb
        for particle in PARTICLES
        if form.startswith(particle)
        for rest in (form.removeprefix(particle), form.removeprefix(f"{particle}zu"))
        for verb in _find_verbs(rest)
    )


def _find_verbs(form: str) -> set[str]:
    """Return every verb that has `form`, as the dictionary gives only one lemma for each form."""
    stems = {base[:length] for base in (form, form.removeprefix("ge")) for length in (None, -1, -2)}
    candidates = {
        lookup_lemma(stem + ending) for stem in stems for ending in ("", "st", "t", "en", "et")
    }
    candidates |= {stem + ending for stem in stems for ending in ("en", "n")}
    candidates |= {
        particle + verb
        for particle in PARTICLES
        if form.startswith(f"{particle}ge")
        for verb in _find_verbs(form.removeprefix(particle))
    }
    return {verb for verb in candidates if is_verb(verb) and find_slots(form, verb, "de")}


@lru_cache(maxsize=100_000)
def find_paradigms(form: str) -> tuple[Noun, ...]:
    """Return the paradigms that a noun form may belong to, through its head if it is not listed."""
    if nouns := find_nouns(form):
        return nouns
    prefix, hyphen, head = form.rpartition("-")
    if hyphen:
        return tuple(noun.add_prefix(prefix + hyphen) for noun in find_paradigms(head))
    offset = find_head_offset(form, True)
    heads = find_nouns(capitalize_first(form[offset:])) if offset else ()
    return tuple(noun.add_prefix(form[:offset]) for noun in heads)


@lru_cache(maxsize=100_000)
def find_head_offset(word: str, allow_prefix: bool = False) -> int:
    """Return the offset of the last constituent of a compound, or 0 for any other word.

    With `allow_prefix`, a derivation such as *Vorschlag* counts as a compound.
    """
    if len(word) > _MAX_WORD_LENGTH:
        return 0
    is_noun = word[:1].isupper()
    listed = find_nouns(word) if is_noun else ()
    derivation = _DERIVATION.fullmatch(listed[0].lemma) if listed else None
    if derivation and is_verb(f"{derivation[1].lower()}en"):
        return 0
    scores = {}
    for offset in range(2, len(word) - 1):
        modifier, head = word[:offset].lower(), word[offset:]
        if is_noun:
            heads = [
                noun
                for noun in find_nouns(capitalize_first(head))
                if (noun.is_stem or len(noun.lemma) > 4)
                and noun.lemma.lower() not in _SUFFIXES
                and (not listed or any(_is_head_of(noun, compound) for compound in listed))
            ]
            if not heads:
                continue
            is_common = any(noun.is_stem for noun in heads)
        else:
            is_common = False
            if len(head) < 4 or not _is_adjective_head(head):
                continue
        if (
            head.startswith("e")
            and find_nouns(word[: offset + 1])
            and not find_nouns(word[:offset])
        ):
            continue  # the e belongs to the modifier
        if modifier in _PREFIXES:
            if not allow_prefix:
                return 0
            scores[offset] = 0
        elif modifier_score := _score_modifier(modifier):
            score = modifier_score + is_common
            if score > 2 or not any(noun.is_stem for noun in listed):
                scores[offset] = score
    return max(scores, key=lambda offset: scores[offset], default=0)


def is_unlisted_compound(word: str) -> bool:
    """Return whether a word is a truncated compound, or has a head that only simplemma lists."""
    if word.endswith("s") and word[:-1].endswith(_LINKING_S_SUFFIXES):
        return bool(find_modifier_lemmas(word.lower()))
    return len(word) <= _MAX_WORD_LENGTH and any(
        lookup_lemma(capitalize_first(word[offset:])) and _score_modifier(word[:offset].lower()) > 1
        for offset in range(4, len(word) - 7)
    )


def split_word(word: str) -> tuple[CompoundPart, ...]:
    """Return the smallest constituents of a word that has no hyphen."""
    offset = find_head_offset(word)
    if not offset:
        nouns = find_nouns(word)
        return (
            CompoundPart(0, len(word), nouns[0].lemma if nouns else lookup_lemma(word) or word),
        )
    head = capitalize_first(word[offset:]) if word[0].isupper() else word[offset:]
    modifier = (find_modifier_lemmas(word[:offset].lower()) or (word[:offset],))[0]
    *inner, last = (
        split_word(modifier) if modifier[0].isupper() else (CompoundPart(0, 0, modifier),)
    )
    return (
        *inner,
        last._replace(end=offset),
        *(
            CompoundPart(offset + start, offset + end, lemma)
            for start, end, lemma in split_word(head)
        ),
    )


@lru_cache(maxsize=100_000)
def find_modifier_lemmas(modifier: str) -> tuple[str, ...]:
    """Return the lemmas that a lower-case `modifier` may stand for, the most probable first."""
    if modifier in _BOUND_MODIFIERS:
        return (modifier,)
    if len(modifier) < 3 and modifier not in ("öl", "ei"):
        return ()
    form = capitalize_first(modifier)
    stems = [form.removesuffix(link) for link in _LINKING_ELEMENTS if form.endswith(link)]
    nouns = [
        noun
        for stem in (*stems, f"{form}e", f"{form.removesuffix('s')}e")
        for noun in find_nouns(stem)
        if (noun.is_stem or len(noun.lemma) > 4) and form in _list_modifier_forms(noun)
    ]
    nouns.sort(key=lambda noun: not noun.is_stem)
    lemmas = [noun.lemma for noun in nouns if len(noun.lemma) <= len(form)]
    if is_adjective(modifier):
        lemmas.append(modifier)
    lemmas += [verb for verb in (f"{modifier}en", f"{modifier}n") if is_verb(verb)]
    lemmas += [noun.lemma for noun in nouns if noun.is_stem]
    if not lemmas and len(form) > 6 and find_head_offset(form):
        lemmas = [noun.lemma for noun in find_paradigms(form)]
    if not lemmas and form.endswith("s") and form[:-1].endswith(_LINKING_S_SUFFIXES):
        lemmas = [form[:-1]] if find_paradigms(form[:-1]) or lookup_lemma(form[:-1]) else []
    if not lemmas and len(form) > 5 and lookup_lemma(form) == form:
        lemmas = [form]
    return tuple(dict.fromkeys(lemmas))


def inflect_modifier(noun: Noun, head: str) -> str:
    """Return `noun` with the linking element that listed compounds give it before `head`."""
    forms = _list_modifier_forms(noun)
    attested = [form for form in forms if find_nouns(form + head) or lookup_lemma(form + head)]
    if attested:
        return attested[0]
    if noun.lemma.endswith(_LINKING_S_SUFFIXES) and not noun.lemma.endswith("prung"):
        return f"{noun.lemma}s"
    stem = noun.lemma.removesuffix("e")
    if has_linking_n(noun) and (is_verb(f"{stem.lower()}en") or is_adjective(stem.lower())):
        forms = tuple(form for form in forms if form != stem)  # Pumpwerk is from the verb
    counts = Counter(
        word[:offset]
        for word in load_rows()
        if word.startswith(forms) and word[: (offset := find_head_offset(word))] in forms
    )
    for form, count in counts.most_common(1):
        if count >= max(3, 0.75 * counts.total()):
            return form
    offset = find_head_offset(noun.lemma)
    for last in find_nouns(capitalize_first(noun.lemma[offset:])) if offset else ():
        if last.gender == "f" and last.lemma.endswith("e"):
            return noun.lemma[:offset] + inflect_modifier(last, head).lower()
    if has_linking_n(noun) and all(form == f"{noun.lemma}n" for form, _ in counts.most_common(1)):
        return f"{noun.lemma}n"
    raise InflectionError(f"the linking element of {noun.lemma!r} is uncertain")


def has_linking_n(noun: Noun) -> bool:
    """Return whether `noun` is of the class of *Pumpe*, whose compounds nearly all have an n."""
    is_unstressed = noun.lemma.endswith("e") and not noun.lemma.endswith(("ie", "ee"))
    return noun.gender == "f" and is_unstressed and f"{noun.lemma}n" in noun.plurals


def _list_modifier_forms(noun: Noun) -> tuple[str, ...]:
    lemma = noun.lemma
    stem = lemma.removesuffix("e")
    forms = (lemma, f"{lemma}s", noun.genitive, *noun.plurals, stem, f"{stem}s")
    return tuple(dict.fromkeys(forms if noun.gender == "f" else (*forms[:-2], f"{lemma}es")))


def _score_modifier(modifier: str) -> int:
    """Return 2 for a form of a common word, 1 for any other modifier, and 0 for a non-word."""
    lemmas = find_modifier_lemmas(modifier)
    is_common = any(
        lemma.islower() or any(noun.is_stem for noun in find_nouns(lemma)) for lemma in lemmas
    )
    return bool(lemmas) + is_common


def _is_head_of(head: Noun, compound: Noun) -> bool:
    plurals = tuple(plural.lower() for plural in head.plurals)
    return (
        compound.gender == "p"
        or (compound.gender == head.gender and compound.lemma.endswith(head.lemma.lower()))
    ) and (not (plurals and compound.plurals) or any(p.endswith(plurals) for p in compound.plurals))


def _is_adjective_head(form: str) -> bool:
    lemma = lookup_lemma(form)
    stem = split_adjective_ending(form)[0]
    return bool(lemma) and lemma not in _SUFFIXES and any(map(is_adjective, (form, stem, lemma)))
