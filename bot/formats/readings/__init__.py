"""Books, articles, slides and subtitles, read into titled chapters."""
