"""--plot works whatever the user's settings for matplotlib."""

import pytest
from helpers import cli

pytest.importorskip("matplotlib")

AWKWARD = b"""\
text.usetex: True
font.family: No Such Font
backend: module://no_such_backend
savefig.dpi: 100000
no.such.key: 1
a line without a colon
"""


@pytest.mark.parametrize("settings", [AWKWARD, b"# caf\xe9\n"], ids=["awkward", "not UTF-8"])
def test_a_figure_is_written_in_silence(settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "matplotlibrc").write_bytes(settings)
    env = {"MPLBACKEND": "no_such_inline", "MATPLOTLIBRC": str(tmp_path)}
    result = cli("queens", "squares", 5, "--plot", "figure.png", env=env)
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_the_users_font_is_kept(tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.family: DejaVu Serif\n")
    figure = tmp_path / "figure.svg"
    cli("queens", "squares", 4, "--plot", figure, env={"MATPLOTLIBRC": str(tmp_path)})
    assert "DejaVu Serif" in figure.read_text("utf-8")
