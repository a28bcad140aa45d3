"""PDF, which keeps only where letters stand: lines first, then paragraphs."""
