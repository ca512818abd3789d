"""meson install, and the options of the build."""

import json
import os
import shlex
import shutil

import pytest
from installing import BROKEN, DOCUMENTS, MANUAL, assert_checks_models, assert_notices, assert_static, files_below, run

CLIENT = """
#include <onnxcheck.h>
int main(int argc, char **argv) {
  onnxcheck_result *result;
  if (onnxcheck_check_file(onnxcheck_new(), argv[argc - 1], &result) != ONNXCHECK_OK)
    return 2;
  return onnxcheck_count(result, ONNXCHECK_ERROR) > 0;
}
"""


@pytest.fixture(scope="module")
def prefix(source, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    run("meson", "setup", "build", "--prefix", prefix, "--libdir=lib", cwd=source)
    run("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source / "build")
    return prefix


def test_what_is_installed(prefix):
    version = run(prefix / "bin/onnxcheck", "--version").split()[1]
    libraries = {f"lib/libonnxcheck.{end}" for end in ("a", "so", f"so.{version.split('.')[0]}", f"so.{version}")}
    others = {"bin/onnxcheck", "include/onnxcheck.h", "lib/pkgconfig/onnxcheck.pc"}
    assert files_below(prefix) == MANUAL | DOCUMENTS | libraries | others
    assert_notices(prefix / "share/doc/onnxcheck")
    assert all("strict" in (prefix / name).read_text() for name in MANUAL)


def test_the_program_runs(prefix, tmp_path):
    assert_static(prefix / "bin/onnxcheck")
    assert_checks_models(prefix / "bin/onnxcheck", tmp_path)


@pytest.mark.parametrize("static", [[], ["--static"]])
def test_a_client_builds_with_pkg_config(prefix, tmp_path, static):
    (tmp_path / "client.c").write_text(CLIENT)
    environment = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig", "LD_LIBRARY_PATH": prefix / "lib"}
    flags = shlex.split(run("pkg-config", *static, "--cflags", "--libs", "onnxcheck", env=environment))
    run("cc", *static, "client.c", "-o", "client", *flags, cwd=tmp_path)
    assert run(tmp_path / "client", BROKEN, status=1, env=environment) == ""


def link_command(source, folder, *options, **more):
    run("meson", "setup", folder, source, *options, **more)
    return shlex.split(run("ninja", "-C", folder, "-t", "commands", "onnxcheck").splitlines()[-1])


@pytest.mark.parametrize(
    ("option", "flags", "jansson"),
    [
        ("-Dlink=static-pie", ["-static-pie"], "libjansson.a"),
        ("-Dlink=dynamic", [], "libjansson.so"),
        ("-Dbuildtype=debug", [], "libjansson.a"),
        ("-Db_sanitize=undefined", [], "libjansson.a"),
    ],
)
def test_other_links(source, tmp_path, option, flags, jansson):
    command = link_command(source, tmp_path, option)
    assert [word for word in command if word.startswith("-static")] == flags
    assert [os.path.basename(word) for word in command if "jansson" in word] == [jansson]


def test_without_an_archive_only_a_demand_for_static_fails(source, tmp_path):
    (tmp_path / "empty.c").write_text("int empty;")
    run("cc", "-shared", "empty.c", "-o", "libshared_only.so", cwd=tmp_path)
    (tmp_path / "jansson.pc").write_text(f"Name: j\nDescription: j\nVersion: 2.14\nLibs: -L{tmp_path} -lshared_only\n")
    environment = {"PKG_CONFIG_PATH": tmp_path}
    assert "-static" not in link_command(source, tmp_path / "auto", env=environment)
    assert "libjansson.a" in run("meson", "setup", tmp_path / "b", source, "-Dlink=static", status=1, env=environment)


@pytest.mark.parametrize(("options", "has_tests"), [([], False), (["-Dunit_tests=enabled"], True)])
def test_unit_tests_are_built_on_request(source, tmp_path, options, has_tests):
    run("meson", "setup", tmp_path, source, *options)
    assert bool(json.loads(run("meson", "introspect", "--tests", tmp_path))) == has_tests


@pytest.mark.parametrize("compilers", [["protoc-c"], ["protoc", "protoc-gen-c"]], ids=["1.4", "1.5"])
def test_either_compiler_of_protobuf_c_will_do(source, tmp_path, compilers):
    for name in ("meson", "ninja", "cc", "as", "ld", "ar", "pkg-config", "sh", "cat", *compilers):
        (tmp_path / name).symlink_to(shutil.which(name, path=os.defpath))
    environment = {"PATH": tmp_path}
    run("meson", "setup", "build", source, "-Dlibrary=false", cwd=tmp_path, env=environment)
    run("ninja", "-C", "build", "proto/onnx.pb-c.h", cwd=tmp_path, env=environment)
    assert "Onnx__ModelProto" in (tmp_path / "build/proto/onnx.pb-c.h").read_text()
    probe = '. tools/setup.sh && echo "$build_needs" | while read -r kind name _; do probe $kind $name || exit; done'
    run("sh", "-c", probe, cwd=source, env=environment)


def test_all_missing_packages_are_named_at_once(source, tmp_path):
    """On a system with meson and no compiler."""
    for name in ("meson", "ninja", "sh", "awk", "echo", "sort", "tr", "xargs"):
        (tmp_path / name).symlink_to(shutil.which(name))
    words = run("meson", "setup", tmp_path / "build", source, status=1, env={"PATH": tmp_path}).split()
    assert {"gcc", "pkgconf", "protobuf-c-compiler", "libprotobuf-c-dev", "libjansson-dev"} <= set(words)
    assert "ninja-build" not in words
