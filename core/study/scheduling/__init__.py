"""When a card is due: FSRS, ratings, the queue, and each card's tier and health."""
