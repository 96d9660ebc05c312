"""Every weight and threshold of the sense decision. None is specific to a word or a language.

docs/method.md gives the formula in which they are used.
"""

# The score of a sense.
SIMILARITY_WEIGHT = 20.0
"""Multiplies the similarity of the word's vector and the sense's."""
LENGTH_WEIGHT = 0.3
"""Of a sense vector's squared length, which is large for a sense whose examples are alike."""
PRIOR_WEIGHT = 0.3
"""Multiplies the logarithm of the sense's share of uses."""
SHORT_STRING_PRIOR_WEIGHT = 1.0
"""The same for a string that is too short to be its own context."""
SHORT_STRING_WORD_COUNT = 3

# What a description (a comment, a key, a glossary's or lexicon's gloss) adds to the score.
DESCRIPTION_SIMILARITY_WEIGHT = 10.0
DESCRIPTION_GLOSS_WEIGHT = 10.0
DESCRIPTION_OVERLAP_WEIGHT = 2.0
KEY_WEIGHT = 0.5
"""A key's evidence, relative to a comment's."""

# What a domain adds to the score of its senses, if all words of the text indicate it.
SUBJECT_DOMAIN_WEIGHT = 4.0
COMMENT_DOMAIN_WEIGHT = 2.0
DOCUMENT_DOMAIN_WEIGHT = 1.0
"""For the neighbouring strings and the document. A program's string is about computing."""
MIN_DOMAIN_SHARE = 0.25
"""The share of a text's indicative words below which a domain adds nothing."""
UI_LABEL_BONUS = 2.0
"""Added to the label senses of a whole string."""

# The score of a sense for another source language than English.
CROSS_LINGUAL_SIMILARITY_WEIGHT = 30.0
CROSS_LINGUAL_PRIOR_WEIGHT = 0.5
CROSS_LINGUAL_LEMMA_SHARE = 0.5
"""How much of the lone word's direction is removed from its vector in the sentence."""

# A language model's second opinion.
SECOND_OPINION_RANGE = (0.3, 0.995)
"""It is asked if the probability of the likeliest family lies in this range."""
SECOND_OPINION_MIN_ACCURACY = 0.7

# The probabilities of a sense's translations.
TRANSLATION_RANK_DECAY = 0.4
UNPROPOSABLE_WEIGHT = 0.3
EXAMPLE_THRESHOLD = 0.02
"""The probability from which a translation is looked up in the corpus."""
UNLISTED_PROBABILITY = 0.15
"""The probability that the right word is in no list."""

# Finding the word in the translation.
MAX_POSITION_OFFSET = {"n": 0.25, "adj": 0.25, "adv": 0.3, "other": 0.3, "v": 0.5, "label": 1.0}
"""The largest difference in relative position between a word and its translation."""
POSITION_SLACK = 2
"""A number of words that is added to that difference, for short sentences."""
MIN_ATTENTION = 0.25
MIN_SHARED_ATTENTION = 0.15
"""With this much attention to a second source word, a word may translate both."""
MIN_SPELLING_SIMILARITY = 0.6
NAME_SPELLING_SIMILARITY = 0.7
"""A non-word this like a lower-case name of the source is its garbled copy."""
COPY_SPELLING_SIMILARITY = 0.8
"""A non-word this like the source word is its copy, and not a compound of several words."""

# What is subtracted from the log-odds that the translation's word is wrong, if:
OWN_DRAFT_PENALTY = 0.5
"""a local model wrote it."""
OTHER_DRAFT_PENALTY = 1.5
"""a person or another engine wrote it."""
UI_STRING_PENALTY = 2.0
"""that was for a program's string, whose translator may have seen more than the catalogue shows."""
NO_CONTEXT_PENALTY = 3.0
"""the source has at most `SHORT_STRING_WORD_COUNT` words, and nothing describes it."""
NON_NOUN_PENALTY = 2.0
"""the predicted sense is no noun's. Translators recast verbs and adjectives freely."""
OTHER_POS_PENALTY = 1.5
"""it has another part of speech than the predicted sense."""
SAME_FAMILY_PENALTY = 2.5
"""another sense of the predicted family lists it."""
TOLERATED_WORD_PENALTY = 1.5
"""its own sense lists it only with a tilde."""
LEXICON_SENSE_PENALTY = 1.5
"""the translations come from a lexicon, and not from the dictionary."""

# A local model's real word that no sense lists.
GUESS_LOG_PROBABILITY = -1.9
"""The model's log-probability for the word at which it is as likely a guess as a free rendering."""
GUESS_SLOPE = 2.0

# The decision.
REPORT_THRESHOLD = 0.15
"""The probability of an error from which `check` reports it, by default."""
SUGGEST_THRESHOLD = 0.4
"""The probability from which `translate` suggests an edit."""
APPLY_THRESHOLD = 0.7
"""The probability from which a noun replaces a word of another sense."""
NON_NOUN_APPLY_THRESHOLD = 0.9
"""The same for a verb or adjective, whose replacement may need another construction."""
REPAIR_THRESHOLD = 0.7
"""The same for replacing a garbled or guessed word, where there is little to lose."""
LABEL_THRESHOLD = 0.6
"""The probability of a label sense from which its label replaces a local model's draft."""
LABEL_PART_THRESHOLD = 0.75
"""The probability of a software sense from which its word is used within a longer label."""
HINT_THRESHOLD = 0.9
"""The probability of a family from which another engine is told of it."""

# Adaptation.
TEACH_THRESHOLD = 0.8
"""The probability of a family from which a sentence is a training example of it."""

# Linking a lexicon's row to the dictionary's senses.
LINK_THRESHOLD = 0.7
"""The probability of a family from which the row's words may be proposed for it."""
LINK_ACCEPT_THRESHOLD = 0.1
"""The probability of a family from which they are accepted for it."""

# Glossary terms.
TERM_POS_THRESHOLD = 0.15
"""The probability of a term's part of speech below which the term does not apply."""
LISTED_TERM_BONUS = 3.0
"""Added to the description's score for a sense that lists the term's translation."""
TERM_OFFSET_MARGIN = 0.1
"""By how much one listed word must be nearer than another to be replaced, with no attention."""
MIN_RETRANSLATION_LENGTH = 0.85
"""The share of the draft's word count below which a retranslation has lost content."""

# Memories and consistency.
MIN_MEMORY_FIT = 0.5
"""An entry is not reused if a string's context multiplies the probability of its sense by less."""
MEMORY_SAMPLE_SIZE = 20
"""The number of a memory's latest entries with a word in which its translations are counted."""
MIN_PREFERRED_SHARE = 0.66
"""The share of a sense's uses from which a word is its preferred one."""
MIN_ACCEPTED_COUNT = 3
"""The number of a memory's entries from which a synonym in a short string is left alone."""
PREFERENCE_SMOOTHING = 0.5
"""Added to the number of a sense's uses, so that a few uses give a lower probability."""
MIN_CONSISTENT_COUNT = 2
"""The number of uses in a checked file from which a word is preferred to its synonyms there."""
MAX_CONSISTENT_WORD_COUNT = 8
"""A longer text is prose. It is compared with approved translations only, and in nouns only."""

# Linting source strings: the probability of the safest translation below which one is ambiguous.
LINT_THRESHOLD = 0.9
LINT_LABEL_THRESHOLD = 0.86
"""For a string that the dictionary has as a label, among its label senses alone."""
LINT_DESCRIBED_THRESHOLD = 0.8
"""For a string with a comment, whose evidence is weaker than what a translator reads in it."""
LINT_PHRASE_THRESHOLD = 0.4
"""For a word with other words beside it."""
MIN_COMPETING_PROBABILITY = 0.02
