import pytest
from spellchecker import SpellChecker

from core.study.grading import lexicon
from core.study.grading.lexicon import frequency, languages_of


@pytest.mark.parametrize("language", ["es", "ru"])
def test_the_pages_agree_with_the_librarys_own_loader(language):
    counts = SpellChecker(language=language).word_frequency.dictionary
    words = sorted(counts)
    for word in [*words[::97], words[-1]]:
        assert frequency(word, language) == counts[word]
        assert frequency(word + "qq", language) == 0


def test_a_word_is_looked_up_in_every_list_of_its_script():
    assert "de" in languages_of("kirsche")
    assert languages_of("собака") == ["ru"]
    assert languages_of("かぎ") == []


def test_a_list_is_kept_in_memory_when_the_disk_takes_no_file(monkeypatch, tmp_path):
    on_disk = lexicon._pages("ru").around("собака".encode())
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    assert lexicon._pages.__wrapped__("ru").around("собака".encode()) == on_disk
    assert "собака" in on_disk.decode()
