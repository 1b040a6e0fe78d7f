from pathlib import Path

import pytest

import grundy


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def long_certificate(repository):
    """One of several segments, which takes some seconds to check."""
    return repository / "atlas/certificates/0.1354.json"


@pytest.fixture
def certificate_file(tmp_path):
    path = tmp_path / "0.16.json"
    grundy.period("0.16").certificate.save(path)
    return path
