"""Spanish word classes from simplemma's dictionary, with contraction and apocope."""

import unicodedata
from collections.abc import Iterable

import regex

from ufer.morphology.forms import conjugate_verb
from ufer.morphology.lexeme import InflectionError, Lexeme
from ufer.morphology.romance.grammar import (
    AgreementForms,
    Grammar,
    parse_paradigms,
    parse_words,
)

_APOCOPATED = {"bueno": "buen", "malo": "mal", "primero": "primer", "tercero": "tercer"}
_BEFORE_STRESSED_A = {"la": "el", "una": "un", "alguna": "algún", "ninguna": "ningún"}
_STRESSED_A = regex.compile(r"h?(?:á.*|a[iu]?[^aeiouáéíóú]+[iu]?[aeo])")
_FEMININE_SUFFIXES = ("ción", "sión", "dad", "tad", "tud", "umbre", "eza", "ura", "ncia", "ería")
_MASCULINE_SUFFIXES = ("aje", "dor", "tor", "miento", "ismo")
_GENDER_EXCEPTIONS = parse_words("mano foto moto radio cura día mapa planeta cometa guía tranvía")


def _strip_last_accent(word: str) -> str:
    return word[:-2] + unicodedata.normalize("NFD", word[-2])[0] + word[-1]


class SpanishGrammar(Grammar):
    code = "es"
    determiners = parse_paradigms(
        """el la los las, un una unos unas, este esta estos estas, ese esa esos esas,
        aquel aquella aquellos aquellas, mi mi mis mis, tu tu tus tus, su su sus sus,
        nuestro nuestra nuestros nuestras, vuestro vuestra vuestros vuestras, cada cada - -,
        algún alguna algunos algunas, ningún ninguna - -, cuyo cuya cuyos cuyas,
        mucho mucha muchos muchas, cuánto cuánta cuántos cuántas, tanto tanta tantos tantas,
        - - varios varias, - - ambos ambas, cualquier cualquier - -, todo toda todos todas"""
    )
    predeterminer = AgreementForms("todo", "toda", "todos", "todas")
    contractions = {"del": "de el", "al": "a el"}  # noqa: RUF012
    full_forms = {  # noqa: RUF012
        **{short: full for full, short in _APOCOPATED.items() if short != "mal"},
        "gran": "grande",
    }
    prepositions = parse_words(
        """a de en con sin por para sobre entre hacia hasta desde contra según tras ante durante
        mediante bajo"""
    )
    conjunctions = parse_words("y e o u pero ni")
    subordinators = parse_words("que quien donde si cuando como porque aunque mientras qué")
    adverbs = parse_words(
        """muy más menos tan bastante bien mal no nunca ya aún todavía siempre casi también ahora
        aquí allí ayer hoy mañana apenas solo sólo luego antes después cerca junto demasiado"""
    )
    adverb_suffix = "mente"
    numerals = parse_words("dos tres cuatro cinco seis siete ocho nueve diez doce veinte cien mil")
    reflexives = parse_words("se")
    clitics = parse_words("se me te le les nos os lo")
    subject_persons = {"yo": 0, "tú": 1, "él": 2, "ella": 2, "usted": 2, "nosotros": 3}  # noqa: RUF012
    subject_relative = "que"
    anaphors = parse_paradigms("él ella ellos ellas, lo - - -, suyo suya suyos suyas")
    relatives = parse_paradigms("cual cual cuales cuales")
    copulas = parse_words("ser estar parecer quedar resultar seguir permanecer volver encontrar")
    perfect_auxiliary = "haber"
    infinitive_endings = ("ar", "er", "ir")
    governed_prepositions = parse_words("a al de del con")

    def is_verb(self, lemma: str) -> bool:
        if not (lemma.endswith(("ar", "er", "ir", "ír")) and self.lookup_lemma(lemma)):
            return False
        return bool(self.lookup_lemma(conjugate_verb(lemma, "es").get(("conditional", 3), "")))

    def is_noun(self, form: str) -> bool:
        lemma = self.lookup_lemma(form)
        is_other = self.is_function_word(form) or self.is_verb(lemma) or form.endswith("mente")
        return bool(lemma) and (not is_other or form == "mente")

    def get_noun_gender(self, form: str) -> str:
        lemma = next(iter(self.get_singulars(form)), form)
        if lemma in _GENDER_EXCEPTIONS or lemma.endswith(("ma", "sta", "ta", "ida")):
            return ""
        if lemma.endswith((*_FEMININE_SUFFIXES, "a")):
            return "f"
        return "m" if lemma.endswith((*_MASCULINE_SUFFIXES, "o")) else ""

    def get_singulars(self, form: str) -> Iterable[str]:
        if not form.endswith("s"):
            return ()
        candidates = {self.lookup_lemma(form), form[:-1], form[:-2], f"{form[:-4]}ón"} - {form, ""}
        return sorted(
            (
                lemma
                for lemma in candidates
                if self.lookup_lemma(lemma) and form in self._list_plurals(lemma)
            ),
            key=lambda lemma: (
                lemma != self.lookup_lemma(form),
                self.is_verb(self.lookup_lemma(lemma)),
                lemma,
            ),
        )[:1]

    def pluralize(self, word: str) -> str:
        plurals = self._list_plurals(word)
        listed = [form for form in plurals if self.lookup_lemma(form)]
        if not listed and not word.endswith(("a", "e", "o", "ón", "d", "or", "al")):
            raise InflectionError(f"the plural of {word!r} is unknown")
        return (listed or plurals)[0]

    def _list_plurals(self, word: str) -> list[str]:
        if word.endswith(tuple("aeiouáéó")) or len(word) < 2:
            return [f"{word}s"]
        if word.endswith("z"):
            return [f"{word[:-1]}ces"]
        if word[-2] in "áéíóú" and word[-1] in "ns" and word[-3:-1] not in ("aí", "aú"):
            return [f"{_strip_last_accent(word)}es"]
        if word.endswith("en") and (match := regex.search(r"(?r)[aeiou](?=[^aeiou]+en$)", word)):
            accented = "áéíóú"["aeiou".index(match[0])]
            return [f"{word[: match.start()]}{accented}{word[match.end() :]}es"]
        return [f"{word}es", word if word[-1] in "sx" else f"{word}s"]

    def find_adjective(self, form: str) -> AgreementForms | None:
        if self.is_function_word(form) or form in ("sido", "estado"):
            return None
        stem = regex.sub(r"[oa]s?$", "", form)
        regular = self.inflect_participle(f"{stem}o")
        if form in regular and sum(bool(self.lookup_lemma(value)) for value in regular) > 2:
            is_derived = f"{stem}o" in map(self.lookup_lemma, regular[1::2])
            is_participle = any(self.get_participle(v) == regular for v in self.find_verbs(form))
            has_adverb = self.lookup_lemma(f"{stem}amente")
            if is_derived or is_participle or has_adverb or not self.is_finite(regular.feminine):
                return regular
        lemma = self.lookup_lemma(form)
        if not self.is_noun(lemma) or lemma.endswith(("a", "o")):
            return None
        plural = self._list_plurals(lemma)[0]
        feminine = f"{plural.removesuffix('es')}a"
        if lemma.endswith(("or", "n", "és", "ol", "uz")) and self.lookup_lemma(f"{feminine}s") in (
            lemma,
            feminine,
        ):
            paradigm = AgreementForms(lemma, feminine, plural, f"{feminine}s")
        elif lemma.endswith(("e", "al", "il", "ar", "z", "or", "ul", "ven", "ún", "is")):
            paradigm = AgreementForms(lemma, lemma, plural, plural)
        else:
            return None
        return paradigm if form in paradigm else None

    def inflect_participle(self, participle: str) -> AgreementForms:
        return AgreementForms(*(participle[:-1] + ending for ending in ("o", "a", "os", "as")))

    def is_prenominal(self, adjective: AgreementForms) -> bool:
        return adjective.masculine in (
            *_APOCOPATED, "grande", "nuevo", "viejo", "otro", "mismo", "último", "próximo", "poco",
            "pequeño", "mejor", "peor", "segundo", "antiguo", "largo", "cierto", "numeroso",
        )  # fmt: skip

    def split_reflexive(self, lexeme: Lexeme) -> tuple[str, bool]:
        verb, space, rest = lexeme.lemma.partition(" ")
        return verb.removesuffix("se") + space + rest, verb.endswith("rse")

    def apply_sandhi(self, text: str, following: str, is_noun: bool, gender: str) -> str:
        *preposition, last = text.split(" ")
        following = following.lower().split(" ")[0]
        if is_noun and _STRESSED_A.fullmatch(following):
            last = _BEFORE_STRESSED_A.get(last, last)
        if gender:
            last = "gran" if last == "grande" else _APOCOPATED.get(last, last)
        if last in ("y", "e"):
            last = "e" if regex.match(r"h?[ií](?![aeo])", following) else "y"
        elif last in ("o", "u"):
            last = "u" if regex.match(r"h?[oó]", following) else "o"
        text = " ".join([*preposition, last])
        return next((short for short, full in self.contractions.items() if full == text), text)
