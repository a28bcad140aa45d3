"""Puts the compiled catalogues into the wheel."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    """An editable install needs none, since it reads the sources."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from core.engine.language import LOCALES, compiled

        for source in LOCALES.glob("*.po"):
            target = self._folder / f"{source.stem}.mo"
            target.write_bytes(compiled(source))
            build_data["force_include"][str(target)] = f"core/locales/{target.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._folder)
