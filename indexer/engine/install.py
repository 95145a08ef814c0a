"""Installing from conda-forge: the local node's program, OpenSearch with its JDK, and the parser's model."""

import asyncio
import hashlib
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
from filelock import FileLock

from .. import progress
from ..errors import BynameError, EngineError
from .node_folder import is_root

VERSION = "3.5.0"
MODEL, MODEL_VERSION = "en_core_web_sm", "3.8.0"
GUARD = Path(__file__).with_name("Guard.java")
log = logging.getLogger("byname")


def cache_folder() -> Path:
    if chosen := os.environ.get("BYNAME_CACHE"):
        return Path(chosen).absolute()
    # Root's node runs as another user, who cannot enter root's home.
    return Path("/var/cache/byname") if is_root() else platformdirs.user_cache_path("byname")


def installed() -> Path:
    """OpenSearch's folder, with the guard in it. The first call by a user downloads it."""
    if sys.platform == "win32":
        raise EngineError("The local node needs Linux or macOS. Use WSL, or give --url.")
    prefix = cache_folder() / f"opensearch-{VERSION}"
    program = prefix / "libexec" / f"guarded-{hashlib.sha256(GUARD.read_bytes()).hexdigest()[:12]}"
    if program.exists():
        return program
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.parent / "install.lock"):
            if not (prefix / "complete").exists():
                log.info("Installing OpenSearch %s and its JDK in %s (340 MB, once).", VERSION, prefix)
                shutil.rmtree(prefix, ignore_errors=True)
                with progress.task("Installing the local node"):
                    _install(prefix)
                (prefix / "libexec/opensearch/plugins").mkdir(exist_ok=True)
                (prefix / "complete").touch()
            if not program.exists():
                _add_guard(program)
    finally:
        os.umask(umask)
    return program


def java_home(program: Path) -> Path:
    return program.parent.parent / "lib/jvm"


def _add_guard(program: Path) -> None:
    """Other releases share the installation, so the plugin goes into a second tree, of hard links."""
    draft = program.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(program.with_name("opensearch"), draft, copy_function=os.link)
    plugin, tools = draft / "plugins/guard", java_home(program) / "bin"
    plugin.mkdir()
    for command in (
        [tools / "javac", "-proc:none", "-cp", "lib/*", "-d", "classes", GUARD],
        [tools / "jar", "cf", plugin / "guard.jar", "-C", "classes", "."],
    ):
        done = subprocess.run(command, cwd=draft, env={"LANG": "C.UTF-8"}, capture_output=True, text=True)
        if done.returncode:
            raise EngineError(f"Could not build the node's guard: {done.stderr[:400]}. Delete {cache_folder()}.")
    (plugin / "plugin-descriptor.properties").write_text(
        "name=guard\ndescription=Asks for the home's secret\nversion=1\nclassname=byname.Guard\n"
        f"java.version=21\nopensearch.version={VERSION}\n"
    )
    draft.rename(program)


def _install(prefix: Path) -> None:
    import rattler

    downloads = prefix.parent / "downloads"

    async def fetch() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"opensearch={VERSION}"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)

    try:
        asyncio.run(fetch())
    except Exception as error:  # rattler's errors share no base class
        raise EngineError(f"Could not install OpenSearch: {error}. Check the network, or give --url.") from None
    shutil.rmtree(downloads, ignore_errors=True)


def installed_model() -> Path:
    """The folder of spaCy's small English model. The first call by a user downloads it."""
    prefix = cache_folder() / f"{MODEL}-{MODEL_VERSION}"
    if not prefix.exists():
        try:
            prefix.parent.mkdir(mode=0o755, parents=True, exist_ok=True)
            with FileLock(prefix.parent / "model.lock"), TemporaryDirectory(dir=prefix.parent) as draft:
                if not prefix.exists():
                    log.info("Installing the English parser in %s (12 MB, once).", prefix)
                    asyncio.run(_fetch_model(Path(draft))).rename(prefix)
        except Exception as error:  # rattler's errors share no base class
            raise BynameError(
                f"Could not install the English parser: {error}. "
                f"Check the network, or set BYNAME_PARSER to a folder with spaCy's {MODEL}."
            ) from None
    return prefix


async def _fetch_model(draft: Path) -> Path:
    """Only the package itself: its dependencies are a second Python and a second spaCy."""
    import rattler
    from rattler.package_streaming import download_and_extract

    gateway = rattler.Gateway(cache_dir=draft / "index")
    (records,) = await gateway.query(["conda-forge"], ["noarch"], [f"spacy-model-{MODEL}={MODEL_VERSION}"], False)
    record = max(records, key=lambda each: each.build_number)
    await download_and_extract(rattler.Client(), record.url, draft / "package", record.sha256)
    return draft / "package/site-packages" / MODEL / f"{MODEL}-{MODEL_VERSION}"
