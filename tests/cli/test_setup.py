"""The set-up installs only what will serve, and builds for a GPU only if its compiler can."""

import os
import shutil
import subprocess

import pytest

COMPILERS = {"nvidia": ("nvcc", "/usr/local/cuda/bin"), "amd": ("hipcc", "/opt/rocm/bin")}


def path_with(kstudy, programs):
    """A PATH that starts with shell scripts of these names and bodies."""
    folder = kstudy.folder / "bin"
    folder.mkdir()
    for name, body in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def configure(kstudy, programs, *options):
    return subprocess.run(
        ["meson", "setup", kstudy.folder / "build", kstudy.source, "-Dtests=disabled", *options],
        env={**os.environ, "PATH": path_with(kstudy, programs)},
        capture_output=True,
        text=True,
    )


def real_compiler(kstudy, backend):
    if not (kstudy.build / f"kstudy-worker-{backend}").exists():
        pytest.skip(f"the {backend} back end is not built")
    name, home = COMPILERS[backend]
    return shutil.which(name) or shutil.which(name, path=home)


def toolchains(kstudy):
    return (kstudy.folder / "build" / "toolchains.hpp").read_text()


@pytest.mark.parametrize("backend", COMPILERS)
def test_compiler_behind_a_wrapper_script(kstudy, backend):
    name, _ = COMPILERS[backend]
    wrapper = f'exec "{real_compiler(kstudy, backend)}" "$@"'
    done = configure(kstudy, {name: wrapper}, f"-D{backend}=enabled")
    assert done.returncode == 0, done.stdout
    assert str(kstudy.folder / "bin" / name) in toolchains(kstudy)


@pytest.mark.parametrize(
    ("backend", "programs", "target"),
    [
        ("nvidia", {"nvidia-smi": "echo 6.1"}, "sm_61"),
        ("amd", {"rocm_agent_enumerator": "echo gfx000 gfx9999"}, "gfx9999"),
    ],
)
def test_auto_leaves_out_a_back_end_that_cannot_be_built(kstudy, backend, programs, target):
    real_compiler(kstudy, backend)
    done = configure(kstudy, programs)
    assert done.returncode == 0, done.stdout
    assert f"cannot compile for {target}" in done.stdout
    assert f'"{backend}"' not in toolchains(kstudy) and '"cpu"' in toolchains(kstudy)


def test_a_device_that_fails_does_not_take_the_other_with_it(kstudy):
    real_compiler(kstudy, "amd")
    done = configure(kstudy, {"rocm_agent_enumerator": "echo gfx000 gfx9999 gfx90a gfx90a"})
    assert done.returncode == 0, done.stdout
    assert toolchains(kstudy).count("gfx90a") == 1 and "gfx9999" not in toolchains(kstudy)


def test_a_target_that_was_asked_for_must_compile(kstudy):
    real_compiler(kstudy, "amd")
    done = configure(kstudy, {}, "-Damd=enabled", "-Damd_archs=gfx9999,gfx90a")
    assert done.returncode != 0
    assert "cannot compile for gfx9999" in done.stdout


def study_on_a_system_with(kstudy, meson, gxx, **environment):
    """Runs scripts/study as a user, where no package is installed and apt offers these versions."""
    absent = "exit 127"
    offers = f"case $2 in meson) v={meson};; g++) v={gxx};; *) v='(none)';; esac"
    path = path_with(
        kstudy,
        {
            "meson": absent,
            "g++": absent,
            "dpkg-query": "exit 1",
            "id": "echo 1000",
            "apt-get": absent,
            "apt-cache": offers + '; echo "  Candidate: $v"',
            "sudo": f'echo "$@" >> {kstudy.folder}/sudo.log',
        },
    )
    # A copy, so that nothing is built in the source folder.
    shutil.copytree(kstudy.source / "scripts", kstudy.folder / "scripts")
    study = kstudy.folder / "scripts/study"
    done = subprocess.run(study, env={"PATH": path, **environment}, capture_output=True, text=True)
    log = kstudy.folder / "sudo.log"
    return done, log.read_text().splitlines() if log.exists() else []


needs_dpkg = pytest.mark.skipif(not shutil.which("dpkg"), reason="dpkg compares the versions")


@needs_dpkg
@pytest.mark.parametrize(
    ("meson", "gxx", "cause"),
    [
        ("0.61.2-1", "4:12.2.0-3", "meson 1.0 or newer"),
        ("1.0.1-5", "4:11.2.0-1", "g++ 12 or newer"),
    ],
)
def test_an_old_system_is_told_what_to_do_before_any_sudo(kstudy, meson, gxx, cause):
    done, as_root = study_on_a_system_with(kstudy, meson, gxx)
    assert (done.returncode, as_root) == (2, [])
    assert cause in done.stderr and "environment.yml" in done.stderr


@needs_dpkg
def test_nothing_is_installed_if_a_package_cannot_be_had(kstudy):
    done, as_root = study_on_a_system_with(kstudy, "1.0.1-5", "4:12.2.0-3")
    assert (done.returncode, as_root) == (2, ["apt-get update -qq"])
    assert "which apt does not offer" in done.stderr


@needs_dpkg
def test_a_package_name_is_no_regular_expression(kstudy):
    script = 'root=.; source scripts/setup.sh; echo "$(candidate dpkg)|$(candidate dpkg++)"'
    done = subprocess.run(["bash", "-c", script], cwd=kstudy.source, capture_output=True, text=True)
    known, unknown = done.stdout.strip().split("|")
    assert known and not unknown


def test_a_conda_environment_is_used_as_it_is(kstudy):
    done, as_root = study_on_a_system_with(kstudy, "1.0", "12", CONDA_PREFIX=str(kstudy.folder))
    assert (done.stderr, as_root) == ("", [])  # it got as far as the stand-in for meson
