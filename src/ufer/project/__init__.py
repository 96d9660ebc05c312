"""A project: the catalogs, languages and settings that ``ufer.toml`` lists."""
