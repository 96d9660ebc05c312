"""The paradigms of German determiners, pronouns and adjectives, and the cases of prepositions."""

from itertools import product

type Cell = tuple[str, str]
"""A case (N, A, D or G) and a gender (m, f, n, or p for the plural)."""
type Paradigm = dict[Cell, str]

CELLS: list[Cell] = list(product("NADG", "mfnp"))


def _parse_paradigm(forms: str) -> Paradigm:
    return dict(zip(CELLS, (form.strip("-") for form in forms.split()), strict=True))


DEFINITE = _parse_paradigm("der die das die  den die das die  dem der dem den  des der des der")
RELATIVE = _parse_paradigm(
    "der die das die  den die das die  dem der dem denen  dessen deren dessen deren"
)
PERSONAL = _parse_paradigm("er sie es sie  ihn sie es sie  ihm ihr ihm ihnen  - - - -")
STRONG = _parse_paradigm("er e es e  en e es e  em er em en  es er es er")
_MIXED = _parse_paradigm("- e - e  en e - e  em er em en  es er es er")
_WEAK = _parse_paradigm("e e e en  en e e en  en en en en  en en en en")
POSSESSIVE_STEMS = {"m": "sein", "n": "sein", "f": "ihr", "p": "ihr"}


def _attach_endings(stem: str, endings: Paradigm, genders: str = "mfnp") -> Paradigm:
    return {cell: stem + ending for cell, ending in endings.items() if cell[1] in genders}


WELCHER = _attach_endings("welch", STRONG)
DETERMINERS: dict[str, Paradigm] = {
    form: paradigm
    for paradigm in (
        DEFINITE,
        WELCHER,
        *(
            _attach_endings(stem, STRONG)
            for stem in "dies jen manch all jeglich irgendwelch".split()
        ),
        *(_attach_endings(stem, _MIXED) for stem in "kein mein dein sein ihr unser".split()),
        *(_attach_endings(stem, _MIXED, "mfn") for stem in ("ein", "irgendein")),
        *(
            {cell: DEFINITE[cell] + stem + _WEAK[cell] for cell in CELLS}
            for stem in ("selb", "jenig")
        ),
        _attach_endings("jed", STRONG, "mfn"),
        _attach_endings("beid", STRONG, "p"),
        {cell: f"eur{ending}" if ending else "euer" for cell, ending in _MIXED.items()},
    )
    for form in paradigm.values()
}
CONTRACTIONS = {
    "im": ("in", "dem"), "am": ("an", "dem"), "vom": ("von", "dem"), "beim": ("bei", "dem"),
    "zum": ("zu", "dem"), "zur": ("zu", "der"), "ins": ("in", "das"), "ans": ("an", "das"),
    "aufs": ("auf", "das"), "fürs": ("für", "das"), "ums": ("um", "das"),
    "durchs": ("durch", "das"), "übers": ("über", "das"), "vorm": ("vor", "dem"),
}  # fmt: skip
PREPOSITION_CASES = {
    preposition: cases
    for cases, prepositions in {
        "A": "durch für gegen ohne um wider",
        "D": "aus außer bei mit nach seit von zu gegenüber gemäß entgegen samt nebst ab nahe",
        "AD": "an auf hinter in neben über unter vor zwischen",
        "DG": "laut dank binnen",
        "GD": """wegen trotz während aufgrund innerhalb außerhalb statt anstatt anstelle angesichts
            infolge mittels hinsichtlich bezüglich oberhalb unterhalb anhand anlässlich entlang
            einschließlich jenseits seitens zugunsten mithilfe inmitten unweit""",
    }.items()
    for preposition in prepositions.split()
}


def get_adjective_ending(determiner: Paradigm | None, cell: Cell) -> str:
    has_ending = determiner and not (
        _MIXED[cell] == "" and determiner.get(("N", "m")) == determiner.get(("N", "n"))
    )
    if has_ending:
        return _WEAK[cell]
    return "en" if cell in (("G", "m"), ("G", "n")) else STRONG[cell]
