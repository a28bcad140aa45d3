"""The parts of a conversation that features share, so that each looks and works the same in all."""
