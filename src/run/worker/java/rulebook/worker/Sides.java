package rulebook.worker;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the two sides of a failed assertion. No library is named, because a project has only its own. */
final class Sides {
  /** A longer message holds no value that a step could take, and would be slow to search. */
  private static final int LONGEST_MESSAGE = 10_000;

  /** AssertJ and Hamcrest write each side as a literal. A soft assertion adds its place. */
  private static final List<Pattern> WORDINGS_WITH_LITERALS = List.of(
      wording("expected: (?<expected>.*)\\n but was: (?<actual>.*?)(?:\\nat \\S+\\))?$"),
      wording("Expected size: (?<expected>\\d+) but was: (?<actual>\\d+) in"),
      wording("Expecting actual:\\n +(?<actual>\\S+)\\nto be close to:\\n +(?<expected>\\S+)\\n"),
      wording("with size (?<expected><\\d+>)\\n +but: [a-z ]+ was (?<actual><\\d+>)$"),
      wording("within \\S+ of (?<expected>\\S+)\\n +but: (?<actual>\\S+) differed by"),
      wording("Expected: (?:is )?(?<expected>.*)\\n +but: was (?<actual>.*)$"));

  /** JUnit 4 and TestNG write each side as it is. */
  private static final List<Pattern> PLAIN_WORDINGS = List.of(
      wording("expected: ?[\\w.]*<(?<expected>.*)> but was: ?[\\w.]*<(?<actual>.*)>$"),
      wording("expected \\[(?<expected>.*)] but found \\[(?<actual>.*)]$"));

  private static final Pattern MARKED_NUMBER = Pattern.compile("(-?[0-9.]+)[LFf]");

  private Sides() {}

  private static Pattern wording(String regex) {
    return Pattern.compile(regex, Pattern.DOTALL);
  }

  /** It is empty if the assertion does not tell them. */
  static Map<String, String> of(AssertionError error) {
    // JUnit's assertAll and AssertJ's soft assertions gather several failures.
    if (call(error, "getFailures") instanceof List<?> failures && !failures.isEmpty()) {
      return failures.get(0) instanceof AssertionError first ? of(first) : Map.of();
    }
    String message = Failures.describe(error).stripTrailing();
    if (message.length() > LONGEST_MESSAGE) {
      return Map.of();
    }
    Matcher literals = find(WORDINGS_WITH_LITERALS, message);
    if (literals != null) {
      return sides(bare(literals.group("actual")), bare(literals.group("expected")));
    }
    String actual = held(error, "getActual");
    String expected = held(error, "getExpected");
    if (actual != null && expected != null) {
      return sides(actual, expected);
    }
    Matcher plain = find(PLAIN_WORDINGS, message);
    return plain == null ? Map.of() : sides(plain.group("actual"), plain.group("expected"));
  }

  private static Map<String, String> sides(String actual, String expected) {
    return Map.of("actual", actual, "expected", expected);
  }

  private static Matcher find(List<Pattern> wordings, String message) {
    for (Pattern wording : wordings) {
      Matcher found = wording.matcher(message);
      if (found.find()) {
        return found;
      }
    }
    return null;
  }

  /** JUnit 4 holds a side as text, and JUnit 5 in a wrapper. */
  private static String held(AssertionError error, String getter) {
    Object side = call(error, getter);
    if (side != null && !(side instanceof String)) {
      side = call(side, "getStringRepresentation");
    }
    return side instanceof String text ? text : null;
  }

  /** It is null if the object has no such method. */
  private static Object call(Object receiver, String getter) {
    for (Method method : receiver.getClass().getMethods()) {
      if (method.getName().equals(getter) && method.getParameterCount() == 0) {
        try {
          return method.invoke(receiver);
        } catch (ReflectiveOperationException unusable) {
          return null;
        }
      }
    }
    return null;
  }

  /** A value without the marks of its type, as in "text", <7> and 7L. */
  private static String bare(String literal) {
    if (isBetween(literal, "\"", "\"")) {
      return literal.substring(1, literal.length() - 1).replace("\\\"", "\"");
    }
    String value = isBetween(literal, "<", ">") ? literal.substring(1, literal.length() - 1) : literal;
    Matcher number = MARKED_NUMBER.matcher(value);
    return number.matches() ? number.group(1) : value;
  }

  private static boolean isBetween(String text, String start, String end) {
    return text.length() > 1 && text.startsWith(start) && text.endsWith(end);
  }
}
