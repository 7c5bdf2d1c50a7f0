import pytest

from harness.odd_rows import CHECKS


@pytest.mark.parametrize("check", CHECKS)
def test_the_guards_hold(lake, check):
    check(lake)
