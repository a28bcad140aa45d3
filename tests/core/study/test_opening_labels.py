"""An import's preview numbers chapters as the commands will."""

import pytest

from core.study.readings.numbering import opening_labels


@pytest.mark.parametrize(
    ("titles", "labels"),
    [
        (["Abstract", "1 Tides", "2 Waves"], ["Abstract", "1 Tides", "2 Waves"]),
        (["Preface", "Tides", "Waves"], ["Preface", "1. Tides", "2. Waves"]),
    ],
)
def test_a_preview_gives_no_chapter_a_second_number(titles, labels):
    assert opening_labels(titles) == labels
