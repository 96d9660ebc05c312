"""The German verbs whose complements are not simply an accusative object."""

COPULAS = frozenset("sein werden bleiben heißen scheinen gelten".split())
DATIVE_VERBS = frozenset(
    """ähneln angehören antworten applaudieren auffallen ausweichen begegnen beistehen beitreten
    beiwohnen danken dienen drohen einfallen entgegenkommen entgehen entkommen entsprechen fehlen
    folgen gefallen gehorchen gehören gelingen genügen gleichen gratulieren helfen misstrauen
    nachgeben nachgehen nachkommen nähern nützen passen raten schaden schmecken schmeicheln
    standhalten trauen trotzen unterliegen vertrauen verzeihen vorbeugen widersprechen widerstehen
    zuhören zuschauen zusehen zustimmen zuwenden""".split()
)
DITRANSITIVE_VERBS = frozenset(
    """anbieten anvertrauen berichten bieten bringen empfehlen entnehmen entziehen erklären erlauben
    ermöglichen erteilen erzählen geben gewähren hinzufügen leihen liefern melden mitteilen
    reichen sagen schenken schicken schulden senden übergeben überlassen überreichen unterziehen
    verbieten verdanken verkaufen verleihen versprechen verweigern vorlegen vorwerfen widmen zahlen
    zeigen zuordnen zuweisen""".split()
)
INTRANSITIVE_VERBS = frozenset(
    """arbeiten aufhören ausreichen ausruhen bellen bestehen blühen dauern enden existieren
    funktionieren
    glänzen klingeln klingen lachen lächeln leben lecken leuchten liegen lügen ruhen scheinen
    schlafen schreien schweigen sitzen stattfinden stehen streiken weinen wirken wohnen zittern
    zögern zunehmen""".split()
)
SPEECH_VERBS = frozenset(
    """ankündigen antworten behaupten berichten bestätigen betonen ergänzen erklären erläutern
    fordern fortfahren fragen hinzufügen kritisieren meinen melden mitteilen rufen sagen schreiben
    versichern warnen""".split()
)
GOVERNED_PREPOSITIONS = {
    verb: frozenset(prepositions.split(","))
    for prepositions, verbs in {
        "an": "denken erinnern gewöhnen glauben grenzen teilnehmen wenden zweifeln beteiligen",
        "an,unter": "leiden",
        "auf": """achten ankommen aufpassen basieren beharren beruhen beziehen hinweisen hoffen
            konzentrieren reagieren verlassen verweisen verzichten warten zielen zugreifen
            zählen""",
        "auf,aus,in": "bestehen",
        "auf,über": "freuen",
        "aus": "stammen resultieren",
        "für": "sorgen interessieren eintreten halten eignen",
        "gegen": "protestieren verstoßen wehren",
        "mit": "befassen beschäftigen rechnen übereinstimmen umgehen aufhören",
        "nach": "fragen streben suchen riechen greifen",
        "über": "verfügen nachdenken klagen beschweren herrschen",
        "um": "bitten bewerben kümmern handeln bemühen",
        "von": "abhängen profitieren träumen ausgehen",
        "vor": "fürchten warnen",
        "zu": "beitragen führen gehören neigen passen zwingen",
    }.items()
    for verb in verbs.split()
}
