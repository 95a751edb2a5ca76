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


def test_a_time_limit_that_is_reached_exits_with_124(monkeypatch, call):
    def late(args):
        raise TimeoutError("time is up")

    monkeypatch.setattr(info, "info", late)
    result = call("info")
    assert (result.returncode, result.stderr) == (124, "puzzlecore: time is up\n")
