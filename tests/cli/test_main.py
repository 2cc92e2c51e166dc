from configparser import ConfigParser
from pathlib import Path


def test_the_version_is_that_of_the_package(skipner):
    setup = ConfigParser()
    setup.read(Path(__file__).parents[2] / "setup.cfg")
    done = skipner("--version")
    assert (done.returncode, done.stdout) == (0, f"skipner-spacy {setup['metadata']['version']}\n")
