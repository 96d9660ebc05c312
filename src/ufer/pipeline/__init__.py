"""One flow from segments to results, for translate, check and hints."""
