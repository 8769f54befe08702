package rulebook.worker;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** As much of JSON as the protocol needs, since a project may have no library for it. */
final class Json {
  private final String text;
  private int position;

  private Json(String text) {
    this.text = text;
  }

  /** An object that has been read. */
  record Fields(Map<String, Object> values) {
    boolean has(String name) {
      return values.get(name) != null;
    }

    boolean flag(String name) {
      return Boolean.TRUE.equals(values.get(name));
    }

    String text(String name) {
      return (String) values.get(name);
    }

    int number(String name) {
      return (Integer) values.get(name);
    }

    Fields object(String name) {
      return (Fields) values.get(name);
    }

    @SuppressWarnings("unchecked")
    <T> List<T> list(String name) {
      return (List<T>) values.get(name);
    }
  }

  /** Rulebook writes no spaces between values, and only whole numbers. */
  static Fields read(String line) {
    return (Fields) new Json(line).value();
  }

  static String write(Object value) {
    if (value == null || value instanceof Boolean || value instanceof Integer || value instanceof Long) {
      return String.valueOf(value);
    }
    if (value instanceof Map<?, ?> map) {
      var fields = new StringJoiner(",", "{", "}");
      map.forEach((name, field) -> fields.add(quoted(String.valueOf(name)) + ":" + write(field)));
      return fields.toString();
    }
    if (value instanceof Iterable<?> list) {
      var items = new StringJoiner(",", "[", "]");
      list.forEach(item -> items.add(write(item)));
      return items.toString();
    }
    return quoted(value.toString());
  }

  private static String quoted(String text) {
    var quoted = new StringBuilder("\"");
    for (char letter : text.toCharArray()) {
      if (letter < ' ' || letter == '"' || letter == '\\') {
        quoted.append("\\u00").append(Character.forDigit(letter / 16, 16)).append(Character.forDigit(letter % 16, 16));
      } else {
        quoted.append(letter);
      }
    }
    return quoted.append('"').toString();
  }

  private Object value() {
    if (skip("{")) {
      return fields();
    }
    if (skip("[")) {
      return items();
    }
    if (skip("\"")) {
      return string();
    }
    int start = position;
    while (Character.isLetterOrDigit(text.charAt(position))) {
      position++;
    }
    String word = text.substring(start, position);
    return switch (word) {
      case "null" -> null;
      case "true", "false" -> Boolean.valueOf(word);
      default -> Integer.valueOf(word);
    };
  }

  private Fields fields() {
    var fields = new LinkedHashMap<String, Object>();
    while (!skip("}")) {
      String name = (String) value();
      skip(":");
      fields.put(name, value());
      skip(",");
    }
    return new Fields(fields);
  }

  private List<Object> items() {
    var items = new ArrayList<>();
    while (!skip("]")) {
      items.add(value());
      skip(",");
    }
    return items;
  }

  private String string() {
    var string = new StringBuilder();
    while (!skip("\"")) {
      string.append(skip("\\") ? escaped() : text.charAt(position++));
    }
    return string.toString();
  }

  private char escaped() {
    char letter = text.charAt(position++);
    if (letter == 'u') {
      position += 4;
      return (char) Integer.parseInt(text, position - 4, position, 16);
    }
    int known = "bfnrt".indexOf(letter);
    return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
  }

  private boolean skip(String expected) {
    boolean isNext = text.startsWith(expected, position);
    if (isNext) {
      position += expected.length();
    }
    return isNext;
  }
}
