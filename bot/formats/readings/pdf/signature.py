"""Whether a file is a PDF. Asking loads no PDFium."""

import re

_SIGNATURE = re.compile(rb"(?:^|[\r\n])\W*%PDF-\d")
_WITHIN = 1024  # bytes, since a mail program or a web server may have put something before it


def is_pdf(head: bytes) -> bool:
    return _SIGNATURE.search(head[:_WITHIN]) is not None
