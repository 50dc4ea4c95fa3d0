import sys

import pytest
from made_up import PLAN, ROSTER, Course

from kernelcourse.classroom import commands
from kernelcourse.classroom.running.confinement import Confinement, Method


@pytest.fixture
def course(tmp_path, capsys, monkeypatch):
    """A working folder with a plan and a Canvas roster, where nothing is assigned yet."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hw1.yml").write_text(PLAN, encoding="utf-8")
    (tmp_path / "gradebook.csv").write_text(ROSTER, encoding="utf-8")
    return Course(tmp_path, capsys)


@pytest.fixture(autouse=sys.platform == "win32")
def unconfined(monkeypatch):
    """Windows has no confinement, and the rest of grading is still worth testing there."""
    monkeypatch.setattr(commands, "Confinement", lambda _, secrets: Confinement(Method.NONE))
