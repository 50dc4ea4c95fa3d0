"""The wheel, installed in another environment and used from another folder."""

import json
import os
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import nbformat
import pytest
import yaml

from kernelcourse.cli import main

ROOT = Path(__file__).parents[1]
CHAPTER = "01-separability"


def run(*command, cwd):
    own = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env=own, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def test_from_the_wheel_a_course_is_made_built_assigned_and_graded(tmp_path):
    pip = [sys.executable, "-m", "pip"]
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    wheel = next(tmp_path.glob("*.whl"))
    names = zipfile.ZipFile(wheel).namelist()
    assert not [name for name in names if "/practice/" in name or "/book/exercises/" in name]

    # The dependencies are borrowed, to save minutes. A .pth file does not pass on the checkout.
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    python, command = scripts / "python", scripts / "kernelcourse"
    run(
        *pip,
        "--python",
        tmp_path / "env",
        "install",
        "--no-deps",
        "--no-index",
        wheel,
        cwd=tmp_path,
    )
    packages = next((tmp_path / "env").rglob("site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    found = run(python, "-c", "import kernelcourse; print(kernelcourse.__file__)", cwd=tmp_path)
    assert Path(found.strip()).resolve().is_relative_to(packages.resolve())

    run(command, "init", "my course", cwd=tmp_path)
    folder = tmp_path / "my course"
    for path in [*ROOT.glob("book/[!.]*.*"), *ROOT.glob("_*.yml"), *ROOT.glob("assignments/*")]:
        assert (folder / path.relative_to(ROOT)).read_bytes() == path.read_bytes()
    assert len(list((folder / "book" / "practice").iterdir())) == 16

    # An instructor keeps one chapter, and the front page, whose playground is built from the wheel.
    for chapter in (folder / "book").glob("[0-9]*.ipynb"):
        if chapter.stem != CHAPTER:
            chapter.unlink()
    pages = [{"file": f"book/{page}"} for page in (f"exercises/{CHAPTER}", "bibliography")]
    contents = {"format": "jb-book", "root": "book/index", "chapters": pages}
    (folder / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")
    build = "from jupyter_book.cli.main import main; main()"
    assert "The pages" in run(python, "-c", build, "build", "my course", cwd=tmp_path)
    html = folder / "_build" / "html"
    assert "kc-boundary" in (html / "book" / "index.html").read_text(encoding="utf-8")
    for name in ("_static/browser/runtime.json", f"downloads/{CHAPTER}-exercises.ipynb"):
        assert (html / name).is_file()

    assert len(list((html / "downloads").glob("*-exercises.ipynb"))) == 1

    run(command, "assign", "assignments/hw2.yml", "-o", "hw2", cwd=folder)
    (folder / "in").mkdir()
    notebook = nbformat.read(folder / "hw2" / "solution" / "hw2.ipynb", as_version=4)
    nbformat.write(notebook, folder / "in" / "ada.ipynb")
    options = ["--unconfined"] * (os.name == "nt")
    assert "1 graded" in run(command, "grade", "hw2", "in", *options, cwd=folder)
    marks = json.loads((folder / "hw2" / "records" / "marks.json").read_text(encoding="utf-8"))
    assert marks["marks"]["ada"]["gaussian-kernel/write-the-gram-matrix"] > 0


def test_init_overwrites_nothing_and_restores_what_is_missing(tmp_path, capsys):
    assert main(["init", str(tmp_path)]) == 0
    mine = [tmp_path / "_config.yml", tmp_path / "book" / "practice" / f"{CHAPTER}.ipynb"]
    for path in mine:
        path.write_text("mine")
    (tmp_path / "_toc.yml").unlink()
    assert main(["init", str(tmp_path)]) == 0
    assert [path.read_text() for path in mine] == ["mine", "mine"]
    assert (tmp_path / "_toc.yml").exists() and "Wrote 1 file in" in capsys.readouterr().out


@pytest.mark.parametrize("obstacle", ["course", "course/book"])
def test_init_writes_nothing_if_a_file_is_in_the_way(tmp_path, capsys, obstacle):
    (tmp_path / obstacle).parent.mkdir(exist_ok=True)
    (tmp_path / obstacle).write_text("mine")
    assert main(["init", str(tmp_path / "course")]) == 1
    assert "is a file" in capsys.readouterr().err
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [tmp_path / obstacle]
