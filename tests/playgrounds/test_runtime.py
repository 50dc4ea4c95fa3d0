"""What the build does when it cannot bundle Python. The browser tests cover the rest."""

import json
import zipfile

from kernelcourse.browser import pyodide
from kernelcourse.browser.pyodide import write_runtime


def test_without_npm_the_page_uses_the_cdn_and_the_build_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    news = write_runtime(tmp_path, tmp_path / "cache")
    runtime = json.loads((tmp_path / "runtime.json").read_text(encoding="utf-8"))
    assert pyodide.CDN in news and "npm is not on PATH" in news
    assert (runtime["pyodide"], runtime["packages"]) == (pyodide.CDN, ["numpy"])
    names = zipfile.ZipFile(tmp_path / runtime["archives"][0]).namelist()
    assert "kernelcourse/models/svm.py" in names and not any("bank" in name for name in names)


def test_a_download_with_the_wrong_checksum_is_not_served(tmp_path, monkeypatch):
    def download(tool, command, folder, failure):
        (folder / pyodide.TARBALL).write_bytes(b"something else")

    monkeypatch.setattr(pyodide, "_run", download)
    assert "wrong checksum" in write_runtime(tmp_path, tmp_path / "cache")
    assert not list(tmp_path.glob("pyodide*"))
