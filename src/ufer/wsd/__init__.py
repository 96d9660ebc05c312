"""Word sense disambiguation: the sense dictionary, its vectors and the encoder."""
