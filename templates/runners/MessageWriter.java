package rulebook.suite;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Writes the messages of one run as lines of JSON.
 *
 * <p>Cucumber 8's own writer needs Jackson, which a project may not have. A message is a plain
 * object whose fields have the names of its keys, so reflection is enough.
 */
final class MessageWriter {
  private final OutputStream results;
  private final OutputStream progress;
  /** A path on the class path does not say which module of a build it is from. */
  private final boolean isInModule;

  MessageWriter(File exchange) throws IOException {
    File file = File.createTempFile("run", ".ndjson", new File(exchange, "results"));
    results = new BufferedOutputStream(new FileOutputStream(file));
    progress = new FileOutputStream(new File(exchange, "progress"), true);
    File project = new File(System.getenv("RULEBOOK_SUITE_FOLDER"));
    isInModule = !new File("").getCanonicalFile().equals(project.getCanonicalFile());
  }

  synchronized void write(Object envelope) throws IOException, IllegalAccessException {
    StringBuilder json = new StringBuilder();
    append(json, envelope);
    String line = json.append('\n').toString();
    results.write(line.getBytes(StandardCharsets.US_ASCII));
    if (line.startsWith("{\"testCaseFinished\"")) {
      progress.write('.');
      results.flush();
    } else if (line.startsWith("{\"testRunFinished\"")) {
      results.flush();
    }
  }

  private void append(StringBuilder json, Object value) throws IllegalAccessException {
    if (value instanceof Number || value instanceof Boolean) {
      json.append(value);
    } else if (value instanceof String || value instanceof Enum) {
      appendText(json, value.toString());
    } else if (value instanceof List) {
      appendList(json, (List<?>) value);
    } else {
      appendMessage(json, value);
    }
  }

  private void appendList(StringBuilder json, List<?> items) throws IllegalAccessException {
    json.append('[');
    String separator = "";
    for (Object item : items) {
      append(json.append(separator), item);
      separator = ",";
    }
    json.append(']');
  }

  private void appendMessage(StringBuilder json, Object message) throws IllegalAccessException {
    json.append('{');
    String separator = "";
    for (Field field : message.getClass().getDeclaredFields()) {
      if (Modifier.isStatic(field.getModifiers())) {
        continue;
      }
      field.setAccessible(true);
      Object value = field.get(message);
      if (value == null) {
        continue;
      }
      if (isInModule && field.getName().equals("uri")) {
        value = absolutePathOf(value.toString());
      }
      appendText(json.append(separator), field.getName());
      append(json.append(':'), value);
      separator = ",";
    }
    json.append('}');
  }

  private static String absolutePathOf(String uri) {
    if (!uri.startsWith("classpath:") && !uri.startsWith("file:")) {
      return uri;
    }
    File source = Agent.sourceOf(URI.create(uri));
    return source.isFile() ? source.getAbsolutePath() : uri;
  }

  private static void appendText(StringBuilder json, String text) {
    json.append('"');
    for (char character : text.toCharArray()) {
      if (character < ' ' || character > '~' || character == '"' || character == '\\') {
        String digits = Integer.toHexString(character);
        json.append("\\u").append("0000", digits.length(), 4).append(digits);
      } else {
        json.append(character);
      }
    }
    json.append('"');
  }
}
