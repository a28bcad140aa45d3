"""The language model as features see it, and the caps on its use."""
