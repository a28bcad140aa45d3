"""Transactions and statements on SQLite and PostgreSQL. Nothing here knows a feature."""
