import subprocess

import pytest

from puzzlecore._cli import main


@pytest.fixture
def call(capsys):
    """As `helpers.cli`, but in this process, which is many times quicker."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run
