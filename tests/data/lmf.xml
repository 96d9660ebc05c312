<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="en" label="Made up" language="en" email="" license="CC0" version="1">
    <LexicalEntry id="en-bat"><Lemma writtenForm="bat" partOfSpeech="n"/>
      <Sense id="en-bat-1" synset="en-1"/><Sense id="en-bat-2" synset="en-2"/></LexicalEntry>
    <Synset id="en-1" ili="i1" partOfSpeech="n"/>
    <Synset id="en-2" ili="in" partOfSpeech="n"/>
  </Lexicon>
  <Lexicon id="de" label="Made up" language="de" email="" license="CC0" version="1">
    <LexicalEntry id="de-a"><Lemma writtenForm="Fledermaus" partOfSpeech="n"/>
      <Sense id="de-a-1" synset="de-1"/></LexicalEntry>
    <LexicalEntry id="de-b"><Lemma writtenForm="Tisch" partOfSpeech="n"/>
      <Sense id="de-b-1" synset="de-2"/></LexicalEntry>
    <Synset id="de-1" ili="i1" partOfSpeech="n"/>
    <Synset id="de-2" ili="in" partOfSpeech="n"/>
  </Lexicon>
</LexicalResource>
