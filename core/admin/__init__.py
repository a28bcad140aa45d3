"""Who may use the bot and how much, what its admins see, and how a learner leaves."""
