"""Tables, migrations and one store a feature. No row leaves this package."""
