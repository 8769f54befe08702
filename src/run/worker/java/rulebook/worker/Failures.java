package rulebook.worker;

import io.cucumber.core.backend.CucumberInvocationTargetException;
import io.cucumber.core.backend.Pending;
import io.cucumber.core.backend.Status;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what the project's code has thrown. */
final class Failures {
  private static final Set<String> SKIPPING = Set.of(
      "org.opentest4j.TestAbortedException", "org.junit.internal.AssumptionViolatedException", "org.testng.SkipException");

  /** How JUnit 4 and 5, TestNG, AssertJ and Hamcrest word two sides that differ. */
  private static final List<Pattern> WORDINGS = List.of(
      Pattern.compile("expected: ?<(?<expected>.*)> but was: ?<(?<actual>.*)>$", Pattern.DOTALL),
      Pattern.compile("expected \\[(?<expected>.*)] but found \\[(?<actual>.*)]$", Pattern.DOTALL));

  private static final List<Pattern> WORDINGS_WITH_LITERALS = List.of(
      Pattern.compile("expected: (?<expected>.*)\\n but was: (?<actual>.*)$", Pattern.DOTALL),
      Pattern.compile("Expected: (?:is )?(?<expected>.*)\\n +but: was (?<actual>.*)$", Pattern.DOTALL));

  private Failures() {}

  /** What the project's own code threw, without Cucumber's wrapping. */
  static Throwable unwrapped(Throwable thrown) {
    for (Throwable error = thrown; error != null; error = error.getCause()) {
      if (error instanceof CucumberInvocationTargetException wrapper) {
        return causeOf(wrapper);
      }
    }
    return thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
  }

  /** Early versions of Cucumber 7 give the cause in no other way. */
  @SuppressWarnings({"deprecation", "removal"})
  private static Throwable causeOf(CucumberInvocationTargetException wrapper) {
    return wrapper.getInvocationTargetExceptionCause();
  }

  static Status statusOf(Throwable error) {
    if (error.getClass().isAnnotationPresent(Pending.class)) {
      return Status.PENDING;
    }
    for (Class<?> type = error.getClass(); type != null; type = type.getSuperclass()) {
      if (SKIPPING.contains(type.getName())) {
        return Status.SKIPPED;
      }
    }
    return Status.FAILED;
  }

  static String describe(Throwable error) {
    return error.getMessage() == null ? error.getClass().getSimpleName() : error.getMessage();
  }

  /** A whole trace would push the reason out of the few lines that Rulebook shows. */
  static void printCauses(Throwable thrown) {
    for (Throwable error = unwrapped(thrown); error != null; error = error.getCause()) {
      System.err.println(error);
    }
  }

  /** It is empty if the assertion does not tell them. */
  static Map<String, String> sidesOf(AssertionError error) {
    String message = describe(error).stripTrailing();
    for (Pattern wording : WORDINGS_WITH_LITERALS) {
      Matcher found = wording.matcher(message);
      if (found.find()) {
        return Map.of("actual", bare(found.group("actual")), "expected", bare(found.group("expected")));
      }
    }
    try {
      return Map.of("actual", side(error, "getActual"), "expected", side(error, "getExpected"));
    } catch (ReflectiveOperationException holdsNoSides) {
      return sidesIn(message);
    }
  }

  private static Map<String, String> sidesIn(String message) {
    for (Pattern wording : WORDINGS) {
      Matcher found = wording.matcher(message);
      if (found.find()) {
        return Map.of("actual", found.group("actual"), "expected", found.group("expected"));
      }
    }
    return Map.of();
  }

  /** JUnit 4 holds a side as text, and JUnit 5 in a wrapper. */
  private static String side(AssertionError error, String getter) throws ReflectiveOperationException {
    Object side = error.getClass().getMethod(getter).invoke(error);
    if (side == null) {
      throw new NoSuchFieldException(getter);
    }
    return side instanceof String text ? text : (String) side.getClass().getMethod("getStringRepresentation").invoke(side);
  }

  /** A value without the marks of its type, as in "text", <7> and 7L. */
  private static String bare(String literal) {
    if (literal.matches("(?s)\".*\"")) {
      return literal.substring(1, literal.length() - 1);
    }
    return literal.replaceAll("(?s)^<(.*)>$", "$1").replaceAll("^(-?[0-9.]+)[LFf]$", "$1");
  }
}
