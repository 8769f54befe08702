package rulebook.worker;

import io.cucumber.core.backend.CucumberInvocationTargetException;
import io.cucumber.core.backend.Pending;
import io.cucumber.core.backend.Status;
import java.lang.reflect.InvocationTargetException;
import java.util.Set;

/** Reads what the project's code has thrown. */
final class Failures {
  private static final Set<String> SKIPPING = Set.of(
      "org.opentest4j.TestAbortedException", "org.junit.internal.AssumptionViolatedException", "org.testng.SkipException");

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
}
