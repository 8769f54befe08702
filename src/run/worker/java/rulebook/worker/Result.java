package rulebook.worker;

import io.cucumber.core.backend.Status;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** How a step or hook went. The error is null unless it threw one. */
record Result(Status status, Throwable error) {
  static final Result PASSED = new Result(Status.PASSED, null);

  /** Runs a piece of the project's code. */
  static Result of(Runnable code) {
    try {
      code.run();
      return PASSED;
    } catch (Exception | AssertionError | LinkageError | StackOverflowError thrown) {
      Throwable error = Failures.unwrapped(thrown);
      return new Result(Failures.statusOf(error), error);
    }
  }

  boolean hasPassed() {
    return status == Status.PASSED;
  }

  /** Cucumber lists its statuses from best to worst. */
  Result orWorse(Result later) {
    return later.status.compareTo(status) > 0 ? later : this;
  }

  Map<String, Object> withoutTrace() {
    var answer = new HashMap<String, Object>();
    answer.put("status", status.name().toLowerCase(Locale.ROOT));
    if (error != null) {
      answer.put("message", Failures.describe(error));
      // After such an error, nothing in the process can be trusted.
      answer.put("replace", error instanceof OutOfMemoryError);
    }
    if (error instanceof AssertionError assertion) {
      answer.put("assertion", Sides.of(assertion));
    }
    return answer;
  }

  Map<String, Object> withTrace() {
    Map<String, Object> answer = withoutTrace();
    if (status == Status.FAILED) {
      var trace = new StringWriter();
      error.printStackTrace(new PrintWriter(trace));
      answer.put("trace", trace.toString());
    }
    return answer;
  }
}
