"""French and Spanish morphology."""
