"""What `lorebound` says when it cannot start."""

from importlib.metadata import version

import pytest

from bot.cli import main


@pytest.mark.parametrize(
    ("line", "command", "cause"),
    [
        ("", "serve", "No bot token is set"),
        ("LOREBOUND_DATABASE_URL=mysql://u:hunter2@h/d", "chat", "LOREBOUND_DATABASE_URL should"),
        ("LOREBOUND_DATABASE_URL=sqlite:///.env", "chat", "not a Lorebound database"),
    ],
)
def test_a_bad_setting_gives_a_sentence(tmp_path, capsys, line, command, cause):
    (tmp_path / ".env").write_text(f"\ufeff{line}\r\n")
    assert main([command]) == 1
    said = capsys.readouterr().err
    assert cause in said
    assert "hunter2" not in said


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"lorebound {version('lorebound')}\n"
