"""Stands in for the library as far as speaking uses it. Its samples are a file's bytes."""


def read(path):
    return path.read_bytes(), 22_050


def write(file, samples, rate, format):  # noqa: A002
    file.write(format.encode() + samples)
