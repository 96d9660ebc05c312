"""`replace_word`. Asterisks mark the word, and brackets the part of a compound."""

import pytest

from ufer.morphology import get_morphology
from ufer.text.languages import Language
from ufer.text.words import Occurrence
from ufer.wsd.entries import parse_lexeme


def replace_marked(code, marked, lexeme, pos="n", **options):
    start, end = marked.index("*"), marked.rindex("*") - 1
    sentence = marked.replace("*", "")
    if "[" in sentence:
        options["part"] = (sentence.index("["), sentence.index("]") - 1)
        sentence, end = sentence.replace("[", "").replace("]", ""), end - 2
    morphology = get_morphology(Language(code, code, code))
    word = Occurrence(sentence, start, end)
    results = morphology.replace_word(word, parse_lexeme(lexeme), pos, **options)
    return [result.marked() for result in results]


def parametrize_rows(table):
    """Parametrize a test by rows of `sentence ; lexeme ; expected`. No `expected` is a refusal."""
    rows = [line.strip().split(" ; ") for line in table.strip().split("\n")]
    return pytest.mark.parametrize(
        ("marked", "lexeme", "expected"), [(row[0], row[1], row[2:]) for row in rows]
    )


@parametrize_rows("""
    Sie hob die *Fledermaus* auf. ; Schläger/m ; Sie hob den *Schläger* auf.
    Die *Fledermaus* liegt im Gras. ; Schläger/m ; Der *Schläger* liegt im Gras.
    Die *Kanne* traf den Ball. ; Werfer/m ; Der *Werfer* traf den Ball.
    Die Kinder suchen die *Fledermaus*. ; Schläger/m ; Die Kinder suchen den *Schläger*.
    Es gibt eine *Fledermaus*. ; Schläger/m ; Es gibt einen *Schläger*.
    Die *Fledermaus* sah sie. ; Schläger/m ; Den *Schläger* sah sie. ; Der *Schläger* sah sie.
    Der Angler stand an der *Bank*. ; Ufer ; Der Angler stand am *Ufer*.
    Im *Frühling* steckt Rost. ; Feder/f ; In der *Feder* steckt Rost.
    Wir meiden den *Ordner*, da dieser nicht lokal ist. ; Verzeichnis/n
    Wir meiden den *Ordner*, da dieser Rechner voll ist. ; Verzeichnis/n ; Wir meiden das *Verzeichnis*, da dieser Rechner voll ist.
    Wir gehen zur *Bank*. ; Ufer/n ; Wir gehen zum *Ufer*.
    Der Rand der steilen *Bank* bricht ab. ; Ufer/n ; Der Rand des steilen *Ufers* bricht ab.
    Wir sprachen mit der *Kanne*. ; Student/m ; Wir sprachen mit dem *Studenten*.
    Wir sprachen mit einer *Kanne*. ; Beamter/m ; Wir sprachen mit einem *Beamten*.
    Sie saßen auf den *Banken*. ; Ufer/n ; Sie saßen auf den *Ufern*.
    Er sieht eine neue, rote *Bank*. ; Ufer/n ; Er sieht ein neues, rotes *Ufer*.
    Die von ihm gekaufte *Fledermaus* fehlt. ; Schläger/m ; Der von ihm gekaufte *Schläger* fehlt.
    Das ist ein zu großes *Problem*. ; Aufgabe/f ; Das ist eine zu große *Aufgabe*.
    Er ging nach der *Strafe*. ; Rote Karte/f ; Er ging nach der *Roten Karte*.
    Die *Fledermaus*, die er kaufte, ist neu. ; Schläger/m ; Der *Schläger*, den er kaufte, ist neu.
    Die *Bank*, an der wir saßen, ist steil. ; Ufer/n ; Das *Ufer*, an dem wir saßen, ist steil.
    Ein *Schluck* füttert seine Jungen. ; Schwalbe/f ; Eine *Schwalbe* füttert ihre Jungen.
    Er hilft den *Menschen*. ; Bürger/m ; Er hilft den *Bürgern*.
    Tausende von *Menschen* kamen. ; Bürger/m ; Tausende von *Bürgern* kamen.
    Öffne  die <b>„*Bank*“</b>  für {name}. ; Konto/n ; Öffne  das <b>„*Konto*“</b>  für {name}.
    Lösen Sie die *Mütter*. ; Mutter/f/Muttern ; Lösen Sie die *Muttern*.
    Nehmen Sie keinen alten *Schraube*. ; Schraube ; Nehmen Sie keine alte *Schraube*.
    Der Rost zerstört die Achse die *Pumpe*. ; Pumpe ; Der Rost zerstört die Achse der *Pumpe*.
    Ziehen Sie die Welle aus der *X1*. ; Wälzlager ; Ziehen Sie die Welle aus dem *Wälzlager*.
    Er lag an der *Sonnen[bank]*. ; Sonnenliege/f ; Er lag an der *Sonnenliege*.
    Der *Waren[dienst]* beginnt. ; Wartung/f ; Die *Warenwartung* beginnt.
    Der *[Bank]weg* ist gesperrt. ; Ufer/n ; Der *Uferweg* ist gesperrt.
    Der *[Dienst]plan* hängt aus. ; Wartung/f ; Der *Wartungsplan* hängt aus.
    Er kennt die Online-*Bank*. ; Konto/n ; Er kennt das *Online-Konto*.
    Wir *bewachen* die Schiffe. ; Wache/f
    Nimm die *Fledermaus* und wirf sie weg. ; Schläger/m
    Eine der *Banken* ist steil. ; Ufer/n
    Der *Preis* steigt. ; Kosten/p
    Er hat zwei *Taschen*. ; Gepäck/n
    Er sieht die *Bank*. ; Xylomat
""")
def test_german_noun(marked, lexeme, expected):
    assert replace_marked("de", marked, lexeme) == expected


@parametrize_rows("""
    Sie kauft viel *Topf*. ; Gras/n ; Sie kauft viel *Gras*.
    Die *X1* müssen halten. ; Ventil/n ; Die *Ventile* müssen halten.
    Die *X1* muss halten. ; Ventil/n ; Das *Ventil* muss halten.
    Schließen Sie das *X1*. ; Ventil/n ; Schließen Sie die *Ventile*.
    Er öffnet die *Tür*. ; Ventil/n ; Er öffnet die *Ventile*.
    Ich weiß, wie *Nachtfisch* jagen. ; Eule/f ; Ich weiß, wie *Eulen* jagen.
    Er begrüßt die *Chefs*. ; Staatsoberhaupt/n ; Er begrüßt die *Staatsoberhäupter*.
""")
def test_german_noun_for_a_plural_source_word(marked, lexeme, expected):
    assert replace_marked("de", marked, lexeme, is_plural=True) == expected


@parametrize_rows("""
    Das Kind *ruht*. ; schlafen ; Das Kind *schläft*.
    Der Wert wurde *entschieden*. ; bestimmen ; Der Wert wurde *bestimmt*.
    *Ziehen* Sie einen Kreis. ; zeichnen ; *Zeichnen* Sie einen Kreis.
    *Zieh* einen Kreis! ; zeichnen ; *Zeichne* einen Kreis!
    *Festziehen* Sie die Schrauben. ; festziehen ; *Ziehen* Sie die Schrauben fest.
    *Bleibte* die Leitung. ; entlüften ; *Entlüften Sie* die Leitung.
    Er *strafft* die Schraube und prüft das Rad. ; fest|ziehen ; Er *zieht* die Schraube fest und prüft das Rad.
    Der Film *fängt* um acht an. ; beginnen ; Der Film *beginnt* um acht.
    Der Film *begann* spät, weil es regnete. ; an|fangen ; Der Film *fing* spät an, weil es regnete.
    Ich weiß, dass der Film *beginnt*. ; an|fangen ; Ich weiß, dass der Film *anfängt*.
    Er versucht, das Spiel zu „*beginnen*“. ; an|fangen ; Er versucht, das Spiel „*anzufangen*“.
    Er versucht, das Spiel *anzufangen*. ; beginnen ; Er versucht, das Spiel *zu beginnen*.
    Du *rettest* die Datei "a". ; ab|speichern ; Du *speicherst* die Datei "a" ab.
    Datei *retten* ; ab|speichern ; Datei *abspeichern*
    Mit meinem *getrennten* Finger ; ab|schneiden ; Mit meinem *abgeschnittenen* Finger
    Er hat *geruht*. ; ein|schlafen
    Sie *unterstützt* den Mann. ; helfen
    Er *kennt* den Tag. ; sich erinnern
    Wir *warten* auf den Bus. ; pflegen
    Die *Wache* schläft. ; beobachten
""")
def test_german_verb(marked, lexeme, expected):
    assert replace_marked("de", marked, lexeme, "v") == expected


@parametrize_rows("""
    Ein *verschlissen* Lager quietscht. ; verschlissen ; Ein *verschlissenes* Lager quietscht.
    Mit einem *worn* Lager geht es nicht. ; verschlissen ; Mit einem *verschlissenen* Lager geht es nicht.
    Er nimmt die *getragenen* Ringe. ; teuer ; Er nimmt die *teuren* Ringe.
    Der *leichtere* Raum ist frei. ; dunkel ; Der *dunklere* Raum ist frei.
    Der Raum ist *leichter* als der Flur. ; hell ; Der Raum ist *heller* als der Flur.
    Er ist am *leichtesten*. ; alt ; Er ist am *ältesten*.
    Das ist ein *schöner* Tag. ; gern
""")
def test_german_adjective(marked, lexeme, expected):
    assert replace_marked("de", marked, lexeme, "adj") == expected


@parametrize_rows("""
    Il est près de la *banque*. ; arbre/m ; Il est près de l'*arbre*.
    Il parle de la vieille *banque*. ; arbre/m ; Il parle du vieil *arbre*.
    Il va à l’*hôpital*. ; château/m ; Il va au *château*.
    Il parle du *banc*. ; hache/f ; Il parle de la *hache*.
    Cette *banque* est fermée. ; hôpital/m ; Cet *hôpital* est fermé.
    Son *banc* vert a été détruit. ; écluse/f ; Son *écluse* verte a été détruite.
    Tous les *bancs* qui sont ouverts ; carte rouge/f ; Toutes les *cartes rouges* qui sont ouvertes
    Changez vos *clés* secrètes. ; mot de passe/m ; Changez vos *mots de passe* secrets.
    La *banque* présente un plan. ; groupe/m ; Le *groupe* présente un plan.
    Le *banc* est le plus grand. ; rive/f ; La *rive* est la plus grande.
    La *banque* que j'ai vue ferme. ; arbre/m
    Une des *banques* ferme. ; arbre/m
    La *banque* ferme car elle est vide. ; arbre/m
    Nous *regardons* les bateaux. ; garde/f
""")
def test_french_noun(marked, lexeme, expected):
    assert replace_marked("fr", marked, lexeme) == expected


@parametrize_rows("""
    Comimos en el *banco*. ; orilla/f ; Comimos en la *orilla*.
    Fuimos al *banco* derecho. ; orilla/f ; Fuimos a la *orilla* derecha.
    Salió de la *primavera* rosada. ; muelle/m ; Salió del *muelle* rosado.
    El *líquido* frío está limpio. ; agua/f ; El *agua* fría está limpia.
    Es una buena *llave*. ; botón/m ; Es un buen *botón*.
    Estas *llaves* han sido robadas. ; lápiz/m ; Estos *lápices* han sido robados.
    La *planta* limpia el agua. ; filtro/m ; El *filtro* limpia el agua.
    Los *X1* están rotos. ; tuerca ; Las *tuercas* están rotas.
    Rompió el *vaso* y lo escondió. ; taza/f
    El *tomo* es el más largo. ; obra/f
    El *paquete* llegó roto. ; caja/f
    Fue aprobada la *ley*. ; plan/m
""")
def test_spanish_noun(marked, lexeme, expected):
    assert replace_marked("es", marked, lexeme) == expected


@pytest.mark.parametrize(
    ("code", "pos", "marked", "lexeme", "expected"),
    [
        ("fr", "v", "Je *cours* le test.", "exécuter", ["J'*exécute* le test."]),
        ("fr", "v", "Les copies sont *sauvées*.", "ouvrir", ["Les copies sont *ouvertes*."]),
        ("fr", "v", "Il a *chuté*.", "tomber", []),
        ("fr", "v", "Il *garde* le jour.", "se souvenir", []),
        ("fr", "adj", "La boîte est *facile*.", "léger", ["La boîte est *légère*."]),
        ("fr", "adj", "Un *grand* arbre pousse.", "vieux", ["Un *vieil* arbre pousse."]),
        ("fr", "adj", "Un *grand* arbre pousse.", "électrique", []),
        ("es", "v", "Ayer *salvaron* los datos.", "guardar", ["Ayer *guardaron* los datos."]),
        ("es", "v", "*Salve* el archivo.", "cerrar", ["*Cierre* el archivo."]),
        ("es", "adj", "Las cajas son *fáciles*.", "ligero", ["Las cajas son *ligeras*."]),
        ("es", "adj", "Es un *gran* día.", "bueno", ["Es un *buen* día."]),
        ("en", "n", "He sat on a *bank*.", "embankment", ["He sat on an *embankment*."]),
        ("en", "n", "An *owl* flew.", "unicorn", ["A *unicorn* flew."]),
        ("en", "n", "The *mice* ran.", "child", ["The *children* ran."]),
        ("en", "n", "He gave me a *message*.", "information", []),
        ("en", "v", "She has *operated* it.", "drive", ["She has *driven* it."]),
        ("en", "v", "She *operated* it.", "drive", ["She *drove* it."]),
    ],
)
def test_other_parts_of_speech_and_english(code, pos, marked, lexeme, expected):
    assert replace_marked(code, marked, lexeme, pos) == expected


@pytest.mark.parametrize(
    ("marked", "lexeme", "pos", "expected"),
    [
        (
            "Das ist eine *klevern*, schnelle Lösung.",
            "klug",
            "adj",
            ["Das ist eine *kluge*, schnelle Lösung."],
        ),
        ("Leider kann ich es nicht *machen*.", "es schaffen", "v", []),
        ("Der Fluss ist leicht *krossbar*.", "überqueren", "v", []),
        ("Die kleine *Risse* wird Regen bringen.", "Trog/m", "n", []),
        ("Er kam mit einem drei Meter langen *Stix*.", "Stange/f", "n", []),
        (
            "Er meint, dass er hätte eine *Strafe* bekommen sollen.",
            "Preis/m",
            "n",
            ["Er meint, dass er hätte einen *Preis* bekommen sollen."],
        ),
        ("Es hat Ärmel mit *ripten* oder glatten Bändern.", "rippen", "v", []),
        ("Er kam zu einer *Pause*.", "Schwätzchen", "n", ["Er kam zu einem *Schwätzchen*."]),
        (
            "Der *Xenor* wuchs in Little Rock auf, wo sein Onkel, Tom, wohnte.",
            "Stürmer/m",
            "n",
            ["Der *Stürmer* wuchs in Little Rock auf, wo sein Onkel, Tom, wohnte."],
        ),
    ],
)
def test_german_words_in_a_faulty_draft(marked, lexeme, pos, expected):
    assert replace_marked("de", marked, lexeme, pos) == expected


def test_german_ordinals_and_adjectives_in_bar_are_real_words():
    morphology = get_morphology(Language("de", "de", "de"))
    assert all(map(morphology.is_known, ["achtes", "zwanzigstem", "umsteuerbar"]))
    assert "neunte" in morphology.get_lemmas("neunten")
