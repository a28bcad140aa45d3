"""HTML, Markdown and LaTeX as chat text."""
