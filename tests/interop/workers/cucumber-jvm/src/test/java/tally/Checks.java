package tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.hamcrest.Matchers.closeTo;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.is;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.util.Collections;
import org.assertj.core.api.SoftAssertions;
import org.hamcrest.MatcherAssert;
import org.junit.Assert;

/** Ways to compare. */
final class Checks {
  private Checks() {}

  static void compare(String name, int found, int wanted) {
    switch (name) {
      case "JUnit 4" -> Assert.assertEquals("in the team's own words", wanted, found);
      case "JUnit 4, as text" -> Assert.assertEquals(String.valueOf(wanted), String.valueOf(found));
      case "JUnit 5, among others" -> assertAll(() -> assertEquals(1, 1), () -> assertEquals(wanted, found));
      case "AssertJ" -> assertThat((long) found).as("the tally").isEqualTo((long) wanted);
      case "AssertJ, a decimal" -> assertThat(new BigDecimal(found)).isEqualByComparingTo(new BigDecimal(wanted));
      case "AssertJ, a length" -> assertThat(Collections.nCopies(found, 0)).hasSize(wanted);
      case "AssertJ, nearly" -> assertThat(found).isCloseTo(wanted, within(0));
      case "AssertJ, softly" -> SoftAssertions.assertSoftly(softly -> softly.assertThat(found).isEqualTo(wanted));
      case "Hamcrest" -> MatcherAssert.assertThat((long) found, is((long) wanted));
      case "Hamcrest, a length" -> MatcherAssert.assertThat(Collections.nCopies(found, 0), hasSize(wanted));
      case "Hamcrest, nearly" -> MatcherAssert.assertThat(new BigDecimal(found), closeTo(new BigDecimal(wanted), BigDecimal.ZERO));
      case "reversed" -> assertEquals(found, wanted);
      default -> throw new IllegalArgumentException(name);
    }
  }
}
