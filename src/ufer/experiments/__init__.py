"""The experiments of Hangya et al. (2021), from a configuration file to tables."""
