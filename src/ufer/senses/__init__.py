"""Labelling words with wordnet senses."""
