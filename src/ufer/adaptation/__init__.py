"""Teaching a model the senses that a text needs."""
