"""Whether the optional `ocr` extra is installed. Asking loads none of it."""

from importlib.util import find_spec

from core.engine.wording import phrase

NEEDS_OCR = phrase("whoever runs this bot can add text recognition by installing the “ocr” extra.")


def has_ocr() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))
