"""PDF, which keeps only where letters stand: runs of letters first, then lines, then paragraphs."""
