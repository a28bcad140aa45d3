"""What the runs against a real `lorebound serve` share. All of it stays on loopback."""
