"""The step package: a wheel of the trained pipeline, built without the network."""

import re
import tempfile
from pathlib import Path

from build import ProjectBuilder
from pyproject_hooks import quiet_subprocess_runner
from spacy.cli.package import package as write_package

from skipner_spacy.core.files import replacing


def package(work: Path) -> Path:
    """Return the wheel."""
    name = re.sub(r"[^a-z0-9]+", "_", f"skipner {work.name.lower()}").strip("_")
    with tempfile.TemporaryDirectory() as scratch, replacing(work / "package") as draft:
        write_package(work / "model", Path(scratch), name=name, version="0.1.0", create_sdist=False)
        (source,) = Path(scratch).iterdir()
        # spaCy's own build makes an isolated environment, which takes a download.
        wheel = ProjectBuilder(source, runner=quiet_subprocess_runner).build("wheel", draft)
    return work / "package" / Path(wheel).name
