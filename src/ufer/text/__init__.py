"""Languages, sentences, words and grammar. Nothing here knows of models or corpora."""
