"""HTTP: LibreTranslate's API, ufer's own endpoints, and the review editor."""
