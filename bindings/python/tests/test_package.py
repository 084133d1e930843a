"""The installed wheel, and the manual."""

import importlib.metadata
import inspect
import re
import runpy
import subprocess
import sys
import typing
from pathlib import Path

import pytest
from support import PROGRAM, command

import nestrel

MANUAL = Path(__file__).parents[3] / "docs/python.md"
BLOCKS = re.findall(r"^```python\n(.*?)^```$", MANUAL.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_the_manual(block):
    exec(block, {"__name__": "__main__"})


def test_the_example(capsys):
    runpy.run_path("examples/engines.py", run_name="__main__")
    assert capsys.readouterr().out.count("YES") == 3


def test_the_wheel_holds_each_thing_once():
    paths = [str(path) for path in importlib.metadata.files("nestrel")]
    libraries = sorted(Path(path).name.partition(".")[0] for path in paths if re.search(r"\.(so|a)\b", path))
    assert libraries == ["libnestrel", "libnestrel_python", "libz3"]
    assert {"nestrel/py.typed", "nestrel/_native/share/doc/nestrel/LICENSE"} <= set(paths)
    assert not [path for path in paths if path.endswith((".h", ".hpp", ".cmake", ".pc"))]


def test_the_library_and_the_program_load_the_wheels_own_z3():
    package = Path(nestrel.__file__).resolve().parent
    loaded = set(re.findall(r"/.*lib(?:z3|nestrel)[^/\n]*$", Path("/proc/self/maps").read_text(), re.MULTILINE))
    linked = subprocess.check_output(["ldd", package / "_native/bin/nestrel"], text=True)
    loaded.add(re.search(r"libz3\S* => (.*) \(", linked)[1])
    assert len(loaded) >= 3 and all(Path(path).resolve().is_relative_to(package) for path in loaded)


def test_the_command_has_the_packages_version_and_its_own_exit_code():
    assert command("--version").split()[1] == nestrel.__version__ == importlib.metadata.version("nestrel")
    for program in [PROGRAM], [sys.executable, "-m", "nestrel"]:
        done = subprocess.run([*program, "prove", "missing file.trs"], capture_output=True, text=True)
        assert done.returncode == 2 and "missing file.trs" in done.stderr


def test_all_that_is_public_is_listed_and_documented():
    assert sorted(name for name in vars(nestrel) if not name.startswith("_")) == sorted(nestrel.__all__)
    for name in nestrel.__all__:
        public = getattr(nestrel, name)
        assert typing.get_origin(public) is typing.Literal or public.__doc__, name
        for member, value in vars(public).items() if inspect.isclass(public) else ():
            if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property)):
                assert inspect.getdoc(getattr(public, member)), f"{name}.{member}"
