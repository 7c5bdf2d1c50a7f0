import pytest

from harness.odd_rows import CHECKS

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("check", CHECKS)
def test_the_guards_hold(project, check):
    check(project)
