"""The learning feed: short runs of passages, quizzes and exercises."""
