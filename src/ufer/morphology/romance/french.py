"""French word classes from pyrealb's lexicon, with elision and contraction."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from ufer.morphology.forms import load_lexicon
from ufer.morphology.lexeme import InflectionError, Lexeme
from ufer.morphology.romance.grammar import (
    AgreementForms,
    Grammar,
    parse_paradigms,
    parse_words,
)

_ELIDABLE = parse_words("le la de je me te se ne que jusque lorsque puisque")
_PREVOCALIC = {
    "ce": "cet", "ma": "mon", "ta": "ton", "sa": "son", "beau": "bel", "nouveau": "nouvel",
    "vieux": "vieil",
}  # fmt: skip


@cache
def _load_declensions() -> Any:
    from pyrealb import getRules

    return getRules("fr")["declension"]


def _decline(lemma: str, entry: Any) -> dict[tuple[str, str], str]:
    """Return the forms of a lexicon entry, by gender and number."""
    table = _load_declensions().get(entry["tab"], {"ending": "", "declension": ()})
    stem = lemma.removesuffix(table["ending"])
    rows = reversed(table["declension"])
    return {(row.get("g", "x"), row.get("n", "x")): stem + row["val"] for row in rows}


@cache
def _load_adjectives() -> dict[str, AgreementForms]:
    adjectives: dict[str, AgreementForms] = {}
    for lemma, entries in load_lexicon("fr").items():
        forms = _decline(lemma, entries["A"]) if "A" in entries else {}
        if len(forms) == 4 and ("f", "p") in forms and lemma not in _PREVOCALIC.values():
            paradigm = AgreementForms(
                *(forms[gender, number] for number in "sp" for gender in "mf")
            )
            adjectives |= dict.fromkeys(paradigm, paradigm)
    return adjectives


class FrenchGrammar(Grammar):
    code = "fr"
    determiners = parse_paradigms(
        """le la les les, un une des des, ce cette ces ces, mon ma mes mes, ton ta tes tes,
        son sa ses ses, notre notre nos nos, votre votre vos vos, leur leur leurs leurs,
        quel quelle quels quelles, aucun aucune - -, chaque chaque - -, - - plusieurs plusieurs,
        - - certains certaines, quelque quelque quelques quelques, tout toute tous toutes"""
    )
    predeterminer = AgreementForms("tout", "toute", "tous", "toutes")
    contractions = {"du": "de le", "au": "à le", "aux": "à les", "des": "de les"}  # noqa: RUF012
    full_forms = {  # noqa: RUF012
        **{f"{word[:-1]}'": word for word in _ELIDABLE - {"la"}},
        "c'": "ce", "cet": "ce", "bel": "beau", "nouvel": "nouveau", "vieil": "vieux",
    }  # fmt: skip
    prepositions = parse_words(
        """à de en dans sur sous pour par avec sans chez vers entre contre depuis pendant après
        avant devant derrière selon parmi malgré dès durant envers via jusque"""
    )
    conjunctions = parse_words("et ou mais ni")
    subordinators = parse_words("que qui dont où si quand comme lorsque puisque car parce")
    adverbs = parse_words(
        """très plus moins si trop assez aussi bien mal peu pas non jamais déjà encore toujours
        souvent plutôt presque désormais maintenant donc alors ensuite ici là tant parfois enfin
        longtemps beaucoup hier bientôt pourtant cependant toutefois même ainsi"""
    )
    adverb_suffix = "ment"
    numerals = parse_words("deux trois quatre cinq six sept huit dix douze quinze vingt cent mille")
    reflexives = parse_words("se")
    clitics = parse_words("ne se me te lui y")
    subject_persons = {  # noqa: RUF012
        "je": 0, "tu": 1, "il": 2, "elle": 2, "on": 2, "nous": 3, "vous": 4, "ils": 5, "elles": 5,
    }  # fmt: skip
    subject_relative = "qui"
    anaphors = parse_paradigms(
        "il elle ils elles, celui celle ceux celles, chacun chacune - -, - - eux elles"
    )
    relatives = parse_paradigms(
        """lequel laquelle lesquels lesquelles, auquel - auxquels auxquelles,
        duquel - desquels desquelles"""
    )
    copulas = parse_words("être sembler paraître rester devenir demeurer apparaître avérer")
    perfect_auxiliary = "avoir"
    infinitive_endings = ("er", "ir", "re")
    governed_prepositions = parse_words("à de du des au aux")

    def is_verb(self, lemma: str) -> bool:
        return "V" in load_lexicon("fr").get(lemma, ())

    def is_noun(self, form: str) -> bool:
        lexicon = load_lexicon("fr")
        return any("N" in lexicon.get(lemma, ()) for lemma in (form, *self.get_singulars(form)))

    def get_noun_gender(self, form: str) -> str:
        lexicon = load_lexicon("fr")
        entries = (lexicon.get(lemma, {}).get("N") for lemma in (*self.get_singulars(form), form))
        return str(next((entry.get("g", "x") for entry in entries if entry), "x")).strip("x")

    def get_singulars(self, form: str) -> Iterable[str]:
        candidates = {form[:-1], f"{form[:-2]}l", f"{form[:-2]}il", self.lookup_lemma(form)} - {
            form
        }
        lexicon = load_lexicon("fr")
        return sorted(
            lemma
            for lemma in candidates
            if "N" in lexicon.get(lemma, ()) and self._get_listed_plural(lemma) == form
        )

    def _get_listed_plural(self, word: str) -> str:
        entry = load_lexicon("fr").get(word, {}).get("N")
        forms = sorted(_decline(word, entry).items(), reverse=True) if entry else []
        return next((form for (_, number), form in forms if number != "s"), "")

    def pluralize(self, word: str) -> str:
        if plural := self._get_listed_plural(word):
            return plural
        if "-" in word or word.endswith(("al", "ail", "ou")):
            raise InflectionError(f"the plural of {word!r} is unknown")
        if word.endswith(("s", "x", "z")) or word.isupper():
            return word
        return word + ("x" if word.endswith(("au", "eu")) else "s")

    def find_adjective(self, form: str) -> AgreementForms | None:
        if self.is_function_word(form) or form in ("été", "est"):
            return None
        participles = (self.get_participle(verb) for verb in self.find_verbs(form))
        participle = next((p for p in participles if p and form in p), None)
        return _load_adjectives().get(form) or participle

    def inflect_participle(self, participle: str) -> AgreementForms:
        stem = participle.replace("û", "u") if participle.endswith("û") else participle
        return AgreementForms(participle, f"{stem}e", stem.removesuffix("s") + "s", f"{stem}es")

    def is_prenominal(self, adjective: AgreementForms) -> bool:
        entry = load_lexicon("fr").get(adjective.masculine, {}).get("A", {})
        return entry.get("pos") == "pre" or adjective.masculine in (
            "long", "ancien", "seul", "prochain", "nombreux", "différent", "vrai", "fort", "divers",
        )  # fmt: skip

    def split_reflexive(self, lexeme: Lexeme) -> tuple[str, bool]:
        lemma = lexeme.lemma.removeprefix("se ").removeprefix("s'").removeprefix("s’")
        return lemma, lemma != lexeme.lemma

    def is_transitive(self, verb: str) -> bool | None:
        patterns = load_lexicon("fr").get(verb, {}).get("V", {}).get("pat")
        return "tdir" in patterns if patterns else None

    def apply_sandhi(self, text: str, following: str, is_noun: bool, gender: str) -> str:
        last = text.rpartition(" ")[2]
        if self._starts_with_vowel(following):
            if last in _ELIDABLE:
                return f"{text[:-1]}'"
            if last in _PREVOCALIC and not (last == "vieux" and following.endswith(("s", "x"))):
                return text.removesuffix(last) + _PREVOCALIC[last]
        return next((short for short, full in self.contractions.items() if full == text), text)

    def _starts_with_vowel(self, word: str) -> bool:
        word = word.lower().split(" ")[0]
        if not word.startswith("h"):
            is_vowel = word.startswith(tuple("aeiouàâäéèêëîïôöùûœæ"))
            return (is_vowel and not word.startswith(("onz", "oui"))) or word in ("yeux", "y")
        lexicon = load_lexicon("fr")
        for lemma in (word, self.lookup_lemma(word), *self.find_verbs(word)):
            if lemma in lexicon:
                return not any(isinstance(e, dict) and e.get("h") for e in lexicon[lemma].values())
        raise InflectionError(f"the h of {word!r} may be aspirated")
