"""The tarball and the wheel."""

import platform
import re
import tarfile
import zipfile
from pathlib import Path

import pytest
from installing import (
    DOCUMENTS,
    MANUAL,
    ROOT,
    assert_checks_models,
    assert_notices,
    assert_static,
    example,
    files_below,
    run,
)


def package(source, form):
    return Path(run(source / "tools/package", form).splitlines()[-1])


def test_tarball(source, tmp_path):
    tarball = package(source, "tarball")
    with tarfile.open(tarball) as archive:
        assert {(member.uid, member.mode) for member in archive} == {(0, 0o644), (0, 0o755)}
    prefix = tmp_path / "prefix"
    prefix.mkdir()
    unpack = example("sh", "tar -x").replace("/usr/local", str(prefix)).replace("x86_64", platform.machine())
    run("sh", "-ec", unpack, cwd=tarball.parent)
    assert files_below(prefix) == MANUAL | DOCUMENTS | {"bin/onnxcheck"}
    assert_notices(prefix / "share/doc/onnxcheck")
    assert_static(prefix / "bin/onnxcheck")
    assert_checks_models(prefix / "bin/onnxcheck", tmp_path)


def assert_pip_installs(requirement, venv, folder, **options):
    before = files_below(venv)
    run(venv / "bin/pip", "install", requirement, cwd=folder, **options)
    added = {name for name in files_below(venv) - before if ".dist-info/" not in name and "__pycache__" not in name}
    (installed,) = venv.glob("lib/*/site-packages/onnxcheck")
    assert {name for name in added if not (venv / name).is_relative_to(installed)} == {"bin/onnxcheck"}
    modules = {path.name for path in (ROOT / "python/onnxcheck").glob("*.py")}
    assert modules | {"py.typed"} <= files_below(installed)
    assert_notices(installed / "licenses")
    (description,) = installed.parent.glob("onnxcheck-*.dist-info/WHEEL")
    assert re.search(r"^Tag: py3-none-\w*linux", description.read_text(), re.MULTILINE)
    assert_static(venv / "bin/onnxcheck")
    assert_checks_models("onnxcheck", folder, env={"PATH": venv / "bin"})
    verdicts = "import onnxcheck; print(onnxcheck.check('healthy.onnx').ok, onnxcheck.check('broken.onnx').ok)"
    assert run(venv / "bin/python", "-c", verdicts, cwd=folder) == "True False\n"
    assert f"Version: {run(venv / 'bin/onnxcheck', '--version').split()[1]}\n" in run(
        venv / "bin/pip", "show", "onnxcheck"
    )
    run(venv / "bin/pip", "uninstall", "--yes", "onnxcheck")
    assert not (venv / "bin/onnxcheck").exists()


def test_wheel(source, venv, tmp_path):
    wheel = package(source, "wheel")
    with zipfile.ZipFile(wheel) as archive:
        versions = re.findall(rb"GLIBC_2\.(\d+)", archive.read("onnxcheck/libonnxcheck-python.so"))
    assert wheel.name.endswith(f"-py3-none-manylinux_2_{max(map(int, versions))}_{platform.machine()}.whl")
    assert_pip_installs(wheel, venv, tmp_path)


@pytest.mark.parametrize(
    ("call", "options", "tag"),
    [
        ("puts(0)", [], "manylinux_2_17_x"),
        ("getrandom(0, 0, 0)", [], "manylinux_2_25_x"),
        ("json_object()", ["-ljansson"], "linux_x"),
    ],
)
def test_the_tag_follows_what_a_library_needs(tmp_path, call, options, tag):
    (tmp_path / "a.c").write_text(f"int {call.partition('(')[0]}(); int f(void) {{ return {call}; }}")
    run("cc", "-std=c11", "-w", "-shared", "-fPIC", "a.c", "-o", "a.so", *options, cwd=tmp_path)
    assert run(ROOT / "tools/package-linux-tag", "x", tmp_path / "a.so").splitlines()[-1] == tag


def test_each_runtime_with_a_profile_has_a_notice():
    runtimes = {path.name.partition("-")[0] for path in (ROOT / "src/runtime/profiles").iterdir()}
    assert runtimes == set(re.findall(r"src/runtime/profiles/(\w+)-\*", (ROOT / "NOTICE").read_text()))


def test_the_packaging_scripts_pass_shellcheck(tools):
    scripts = ("cross-setup", "package", "package-linux-tag", "test-packages")
    run(tools / "shellcheck", "--external-sources", *(f"tools/{name}" for name in scripts), cwd=ROOT)


def test_pip_from_a_git_url(source, wheelhouse, venv, tmp_path):
    assert_pip_installs(f"git+{source.as_uri()}", venv, tmp_path, env=wheelhouse)


def test_pip_names_the_missing_packages(source, wheelhouse, venv, tmp_path):
    output = run(venv / "bin/pip", "install", source, status=1, env=wheelhouse | {"PKG_CONFIG_LIBDIR": tmp_path})
    assert "apt-get install libjansson-dev libprotobuf-c-dev" in output


@pytest.mark.parametrize("forms", [["zip"], ["tarball", "zip"]])
def test_an_unknown_form_is_refused_before_any_build(source, forms):
    assert run(source / "tools/package", *forms, status=2).startswith("There is no form 'zip'")
