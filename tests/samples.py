"""A file in each format. Lower-case toy words are to be translated, and all else is to stay."""

SAMPLES = {
    "a.txt": "{0}\n\n  {1}\n",
    "a.md": (
        "---\ntitle: Kept\n---\n\n# {0} #\n\n> - {1} [{0}](http://k.ept/a_(b)) `KEPT x`\n\n"
        "| {0} | {1} |\n|---|--:|\n| {1} | {1} |\n\n```\nkept code\n```\n\n[ref]: /kept\n\n"
        "<div>{0}</div>\n\n{1}\n====\n"
    ),
    "a.html": (
        "<!doctype html>\n<html><title>{0}</title><script>if (a < b) kept()</script>\n"
        "<!-- kept --><p class=kept>{0} <b>{1}</b> <img alt='{1}' src=k.png> <code>kept</code>"
        '<div translate="no">kept <div>kept</div> kept</div><pre>kept</pre><li>{1} &amp; {0}</html>\n'
    ),
    "a.xml": (
        "<?xml version='1.0' encoding='utf-8'?>\n<resources xmlns:xliff='urn:x'>\n  <!-- kept -->\n"
        "  <string name='kept'>{0} <xliff:g id='n'>kept</xliff:g>\\n{1}</string>\n"
        "  <string name='app' translatable='false'>kept</string><string name='e'/>\n"
        "  <string-array name='list'><item>{1}</item><item>@string/kept</item></string-array>\n"
        "  <plurals name='n'><item quantity='one'>%d {0}</item>"
        "<item quantity='other'><![CDATA[<b>%d</b> {1}]]></item></plurals>\n</resources>\n"
    ),
    "a.json": (
        '{{\n "kept": {{"deep": ["{0}", 1.50, null, {{"x": "{1} {{{{kept}}}}"}}]}},\n'
        ' "@kept": {{"description": "kept"}},\n "m": {{"defaultMessage": "{1}", "description": "kept"}}\n}}\n'
    ),
}

PO = """# kept
msgid ""
msgstr ""
"Language: \\n"
"Content-Type: text/plain; charset=CHARSET\\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"
"Content-Transfer-Encoding: 8bit\\n"

#. a note
#: main.c:1
msgctxt "menu"
msgid "dog"
msgstr ""

#, c-format
msgid "one cat"
msgid_plural "%d cats"
msgstr[0] ""
msgstr[1] ""

#~ msgid "old"
#~ msgstr "alt"
"""

XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en-US" original="a" datatype="plaintext"><body>
  <trans-unit id="1">
    <source>dog <g id="1">cat</g> <x id="2"/></source>{0}
    <note>kept</note>
  </trans-unit>
  <trans-unit id="2"><source>tree</source><target state="final">Baum</target></trans-unit>
  <trans-unit id="3"><source>house</source>{1}</trans-unit>
  <group translate="no"><trans-unit id="4"><source>kept</source></trans-unit></group>
</body></file></xliff>
"""

XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"{0}>
<file id="f"><unit id="1"><segment{1}><source>dog <pc id="1">cat</pc></source>{2}</segment>
<ignorable><source> </source></ignorable></unit></file></xliff>
"""

TMX = """<?xml version="1.0" encoding="UTF-16"?>
<tmx version="1.4"><header srclang="en"/><body>
<tu><tuv xml:lang="en"><seg>dog <ph>&lt;br/&gt;</ph> cat</seg></tuv>{0}</tu>
<tu><tuv xml:lang="EN-GB"><seg>tree &amp; house</seg></tuv><tuv xml:lang="de"><seg>Baum &amp; Haus</seg></tuv></tu>
</body></tmx>
"""

TBX = """<martif><text><body>
<termEntry><descrip type="definition">beside a river</descrip>
<langSet xml:lang="en"><tig><term>bank</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Gestade</term>
<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<tig><term>Ufer</term></tig></langSet></termEntry>
</body></text></martif>
"""
