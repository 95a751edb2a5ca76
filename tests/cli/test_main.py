import warnings

from puzzlecore._cli import info, main


class BothKinds(UserWarning, DeprecationWarning):
    pass


def test_warnings_become_notes_unless_they_are_deprecations(monkeypatch, capsys):
    def warn(args):
        warnings.warn("for users", stacklevel=1)
        warnings.warn("for programmers", BothKinds, stacklevel=1)
        return 0

    monkeypatch.setattr(info, "info", warn)
    assert main(["info"]) == 0
    assert capsys.readouterr().err == "warning: for users\n"
