"""What a run is on, and the lessons that it takes from there."""
