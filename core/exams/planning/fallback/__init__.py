"""Questions on the bare text, for stories, manuals and chapters whose outlines run out."""
