import pytest

pytest.register_assert_rewrite("harness", "examples.steps")

from harness import Project  # noqa: E402


@pytest.fixture
def project(tmp_path):
    """An empty project with a DuckDB profile."""
    return Project(tmp_path / "project")
