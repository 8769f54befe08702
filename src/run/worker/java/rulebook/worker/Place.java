package rulebook.worker;

import io.cucumber.core.backend.JavaMethodReference;
import io.cucumber.core.backend.StackTraceElementReference;
import io.cucumber.core.backend.StepDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a step definition is written, and under which keyword. Cucumber keeps neither the line nor
 * the keyword, so they are looked up in the source, and are 0 and empty if that is not found.
 */
record Place(String pattern, String file, int line, String keyword) {
  private static final List<String> SOURCE_FILES =
      List.of("src/test/java/%s.java", "src/test/kotlin/%s.kt", "src/main/java/%s.java");
  private static final Pattern KEYWORD = Pattern.compile("\\b(Given|When|Then)\\s*\\(");

  static Place of(StepDefinition definition) {
    String pattern = definition.getPattern();
    String name = className(definition).replaceAll("\\$.*", "").replace('.', '/');
    String literal = '"' + pattern.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    for (String shape : SOURCE_FILES) {
      String file = shape.formatted(name);
      List<String> lines = linesOf(file);
      for (int index = 0; index < lines.size(); index++) {
        if (lines.get(index).contains(literal)) {
          Matcher keyword = KEYWORD.matcher(lines.get(index));
          return new Place(pattern, file, index + 1, keyword.find() ? keyword.group(1) : "");
        }
      }
      if (!lines.isEmpty()) {
        return new Place(pattern, file, 0, "");
      }
    }
    return new Place(pattern, name + ".java", 0, "");
  }

  private static String className(StepDefinition definition) {
    Object reference = definition.getSourceReference().orElse(null);
    if (reference instanceof JavaMethodReference method) {
      return method.className();
    }
    return reference instanceof StackTraceElementReference lambda ? lambda.className() : definition.getLocation();
  }

  private static List<String> linesOf(String file) {
    try {
      return Files.readAllLines(Path.of(file));
    } catch (IOException unreadable) {
      return List.of();
    }
  }
}
