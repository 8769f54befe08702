"""Ways to compare, in a module outside the folder of the features."""

from unittest import TestCase

from hamcrest import assert_that, close_to, equal_to, has_length, is_


def plainly(found: int, wanted: int) -> None:
    assert found == wanted


CHECKS = {
    "assert, in a helper": plainly,
    "Hamcrest": lambda found, wanted: assert_that(found, is_(equal_to(wanted))),
    "Hamcrest, a length": lambda found, wanted: assert_that([0] * found, has_length(wanted)),
    "Hamcrest, nearly": lambda found, wanted: assert_that(found, close_to(wanted, 0.1)),
    "unittest": TestCase().assertEqual,
    "unittest, nearly": TestCase().assertAlmostEqual,
    "reversed": lambda found, wanted: plainly(wanted, found),
}
