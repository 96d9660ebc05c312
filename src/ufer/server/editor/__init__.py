"""The back end of the review editor (docs/editor.md). Its front end is in ../static."""
