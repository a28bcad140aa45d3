from tests.standins.anki import sync_server

__all__ = ["sync_server"]
