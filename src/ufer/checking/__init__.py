"""Finding and repairing wrong senses in a translation from any source."""
