"""`lorebound export`, with the real subprocess."""

import json

import pytest

from bot.cli import main


def test_an_export_is_private_and_restores_for_another_account(tmp_path, capsys):
    (tmp_path / "deck.csv").write_text("front,back\nFrance,Paris\n")
    assert main(["import", "deck.csv"]) == main(["export", "all.json", "--deck", "deck"]) == 0
    assert (tmp_path / "all.json").stat().st_mode & 0o077 == 0
    capsys.readouterr()
    assert main(["import", "all.json", "--for", "telegram:5", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cards"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cards.txt"], "should end in .apkg"),
        (["nowhere/cards.csv"], "does not exist"),
        (["cards.csv", "--deck", "Klingon"], "no deck called"),
    ],
)
def test_a_refused_export_writes_nothing(tmp_path, capsys, arguments, cause):
    assert main(["export", *arguments]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("cards.*"))
