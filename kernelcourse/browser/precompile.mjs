// node precompile.mjs FOLDER PYODIDE ARCHIVE,… MODULE…
// In each zip, swap these modules and all that they import for their bytecode. Compiling them is
// otherwise half of the reader's wait, and only Pyodide's own Python can do it for them.
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [root, home, archives, ...modules] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(root, home, "pyodide.mjs")));
const pyodide = await loadPyodide({ indexURL: join(root, home) });
pyodide.FS.mkdir("/site");
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root }, "/site");
pyodide.runPython(`
import importlib.util, json, marshal, pathlib, pkgutil, site, sys, zipfile

archives, packages = ${JSON.stringify(archives.split(","))}, site.getsitepackages()[0]
for name in archives:
    zipfile.ZipFile(f"/site/{name}").extractall(packages)
for name in [*${JSON.stringify(modules)}, "numpy.ma", "numpy.random"]:  # NumPy imports those late
    importlib.import_module(name)

files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
loaded = {file.removeprefix(packages + "/").split(".zip/")[-1] for file in files}
for name in [*archives, "${home}python_stdlib.zip"]:
    with zipfile.ZipFile(f"/site/{name}") as old:
        members = {entry: old.read(entry) for entry in old.namelist()}
    with zipfile.ZipFile("/tmp/new.zip", "w", zipfile.ZIP_DEFLATED) as new:
        for entry, data in members.items():
            if entry in loaded and entry.endswith(".py"):
                code = marshal.dumps(compile(data, entry, "exec", dont_inherit=True))
                entry, data = entry + "c", importlib.util.MAGIC_NUMBER + bytes(12) + code
            new.writestr(entry, data)
    pathlib.Path(f"/site/{name}").write_bytes(pathlib.Path("/tmp/new.zip").read_bytes())
`);
