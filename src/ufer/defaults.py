"""The models and method that are used unless the user names others."""

MODEL = "Helsinki-NLP/opus-mt-{source}-{target}"
MULTILINGUAL_MODEL = "facebook/m2m100_418M"
SUBSTITUTE_MODELS = {
    **{
        pair: f"Helsinki-NLP/opus-mt-tc-big-{pair}"
        for pair in ("en-lt", "en-lv", "en-pt", "en-tr", "el-en", "he-en", "lt-en")
    },
    **dict.fromkeys(("en-nb", "en-nn"), "Helsinki-NLP/opus-mt-en-gmq"),
    **dict.fromkeys(("nb-en", "nn-en"), "Helsinki-NLP/opus-mt-gmq-en"),
    **dict.fromkeys(("pt-en", "ro-en"), "Helsinki-NLP/opus-mt-ROMANCE-en"),
    **{f"en-{code}": MULTILINGUAL_MODEL for code in ("fa", "ja", "ka", "lb", "ms", "pl", "sl")},
    **{f"{code}-en": MULTILINGUAL_MODEL for code in ("fa", "lb", "ms", "sl", "sw")},
}
"""The models for the pairs with English for which no repository has the name in `MODEL`."""

SENSE_ENCODER = "FacebookAI/roberta-base"
ENCODER = "sentence-transformers/LaBSE"
GLOSS_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
METHOD = "steer"

MINING_METHODS = ("cmbt", "cmbt+", "all+", "bwe")
ADAPT_METHODS = (METHOD, *MINING_METHODS, "random", "gold")
WORD_METHODS = (METHOD, *MINING_METHODS, "wlt", "cwlt")
SENSE_METHODS = ("choices", "wlt", "cwlt")
DETECTORS = ("doubt", "synsets", "embeddings")
