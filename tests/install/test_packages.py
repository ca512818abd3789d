"""The tarball and the wheel."""

import platform
import tarfile
import zipfile
from pathlib import Path

import pytest
from installing import MANUAL, assert_checks_models, assert_notices, assert_static, example, files_below, run


def package(source, form):
    return Path(run(source / "tools/package", form).splitlines()[-1])


def test_tarball(source, tmp_path):
    tarball = package(source, "tarball")
    with tarfile.open(tarball) as archive:
        assert {(member.uid, member.mode) for member in archive} == {(0, 0o644), (0, 0o755)}
    prefix = tmp_path / "prefix"
    prefix.mkdir()
    run("sh", "-ec", example("sh", "tar -x").replace("/usr/local", str(prefix)), cwd=tarball.parent)
    notices = "share/doc/onnxcheck/THIRD-PARTY-NOTICES"
    assert files_below(prefix) == MANUAL | {"bin/onnxcheck", "share/doc/onnxcheck/LICENSE", notices}
    assert_notices((prefix / notices).read_text())
    assert_static(prefix / "bin/onnxcheck")
    assert_checks_models(prefix / "bin/onnxcheck", tmp_path)


def assert_pip_installs(requirement, venv, folder, **options):
    before = files_below(venv)
    run(venv / "bin/pip", "install", requirement, cwd=folder, **options)
    added = {name for name in files_below(venv) - before if ".dist-info/" not in name and "__pycache__" not in name}
    assert added == {"bin/onnxcheck"}
    assert_static(venv / "bin/onnxcheck")
    assert_checks_models("onnxcheck", folder, env={"PATH": venv / "bin"})
    assert f"Version: {run(venv / 'bin/onnxcheck', '--version').split()[1]}\n" in run(
        venv / "bin/pip", "show", "onnxcheck"
    )
    run(venv / "bin/pip", "uninstall", "--yes", "onnxcheck")
    assert not (venv / "bin/onnxcheck").exists()


def test_wheel(source, venv, tmp_path):
    wheel = package(source, "wheel")
    assert wheel.name.endswith(f"-py3-none-linux_{platform.machine()}.whl")
    with zipfile.ZipFile(wheel) as archive:
        texts = {Path(name).name: archive.read(name) for name in archive.namelist()}
    assert b"Apache License" in texts["LICENSE"]
    assert_notices(texts["THIRD-PARTY-NOTICES"].decode())
    assert_pip_installs(wheel, venv, tmp_path)


def test_pip_from_a_git_url(source, wheelhouse, venv, tmp_path):
    assert_pip_installs(f"git+{source.as_uri()}", venv, tmp_path, env=wheelhouse)


def test_pip_names_the_missing_packages(source, wheelhouse, venv, tmp_path):
    output = run(venv / "bin/pip", "install", source, status=1, env=wheelhouse | {"PKG_CONFIG_LIBDIR": tmp_path})
    assert "apt-get install libjansson-dev libprotobuf-c-dev" in output


@pytest.mark.parametrize("forms", [["zip"], ["tarball", "zip"]])
def test_an_unknown_form_is_refused_before_any_build(source, forms):
    assert run(source / "tools/package", *forms, status=2).startswith("There is no form 'zip'")
