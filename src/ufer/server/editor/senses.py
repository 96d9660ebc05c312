"""The senses that a word's panel shows, and the other uses of a word in one of them."""

from collections.abc import Mapping

from ufer.pipeline.reviewer import Reviewer
from ufer.pipeline.source_text import split_source
from ufer.server.editor.alignment import WordLink
from ufer.server.editor.schema import SenseOption, Use, UsesRequest, WordInfo
from ufer.text.segments import Segment


def describe_word(link: WordLink, reviewer: Reviewer) -> WordInfo:
    instance, disambiguator = link.instance, reviewer.disambiguator
    current = link.found.lexeme if link.found else None
    senses = []
    if instance and instance.senses and disambiguator:
        (prediction,) = disambiguator.predict([instance])
        translations = disambiguator.build_choice(prediction).translations
        corpus_examples = {t.word: t.examples[0].marked() for t in translations if t.examples}
        for sense, probability in sorted(prediction.ranked_senses, key=lambda pair: -pair[1]):
            lexemes = sense.lexemes.get(reviewer.target.code, ())
            words = [x.lemma for x in lexemes if x.is_proposable or x == current]
            examples = [corpus_examples[word] for word in words if word in corpus_examples]
            senses.append(
                SenseOption(
                    id=sense.id,
                    pos=sense.pos,
                    gloss=sense.gloss,
                    probability=probability,
                    examples=[*sense.examples[:1], *examples[:1]],
                    words=words,
                )
            )
    return WordInfo(
        source_span=link.source_span,
        target_span=link.target_span,
        lemma=instance.lemma if instance else "",
        current_word=current.lemma if current else "",
        senses=senses,
    )


def find_uses(
    request: UsesRequest, segments: Mapping[str, Segment], reviewer: Reviewer
) -> list[Use]:
    """Return each use whose predicted sense is the requested one, or a relative with its word."""
    if not (disambiguator := reviewer.disambiguator):
        return []
    sentences = [
        (row_id, sentence)
        for row_id, segment in segments.items()
        for sentence in split_source(segment, reviewer.source)
    ]
    rows = disambiguator.find_instances(
        [sentence.text for _, sentence in sentences], [segments[row_id] for row_id, _ in sentences]
    )
    candidates = [
        (row_id, sentence, instance, sense)
        for (row_id, sentence), row in zip(sentences, rows, strict=True)
        for instance in row
        for sense in instance.senses
        if sense.id == request.sense_id and not instance.is_fixed
    ]
    predictions = disambiguator.predict([candidate[2] for candidate in candidates])
    uses = []
    for (row_id, sentence, instance, sense), prediction in zip(
        candidates, predictions, strict=True
    ):
        predicted = prediction.sense
        words = [lexeme.lemma for lexeme in predicted.lexemes.get(reviewer.target.code, ())]
        is_relative = (predicted.family, predicted.pos) == (sense.family, sense.pos)
        if predicted.id == sense.id or (is_relative and request.word in words):
            uses.append(Use(row_id=row_id, source_span=sentence.locate_word(instance.word)[1:]))
    return uses
