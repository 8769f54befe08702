package rulebook.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cucumber.core.backend.ParameterInfo;
import io.cucumber.core.backend.StepDefinition;
import io.cucumber.cucumberexpressions.Argument;
import io.cucumber.cucumberexpressions.Group;
import io.cucumber.cucumberexpressions.RegularExpression;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The project's step definitions, and which of them a step means. */
final class Definitions {
  private static final int MOST_REMEMBERED_STEPS = 50_000;

  private final RegisteredGlue glue;
  /** A definition is known by its pattern, because a lambda is registered anew for each scenario. */
  private final Map<String, StepDefinition> byPattern = new HashMap<>();

  private final Map<String, List<String>> patternsByText = new HashMap<>();
  private List<String> patterns = List.of();
  private Types types;

  Definitions(RegisteredGlue glue) {
    this.glue = glue;
  }

  /** Takes in what the glue now holds. Compiled patterns are kept for as long as they stay right. */
  void refresh(String language) {
    if (types == null || !types.language.equals(language)) {
      patternsByText.clear();
      types = new Types(language, glue.types);
    } else if (!types.definitions.equals(glue.types)) {
      types = new Types(language, glue.types);
    }
    glue.steps.forEach(definition -> byPattern.put(definition.getPattern(), definition));
  }

  /** Lists them for the greeting, in the order of their source. Matches then refer to that order. */
  List<Map<String, Object>> listed() {
    var places = new ArrayList<>(byPattern.values().stream().map(Place::of).toList());
    places.sort(Comparator.comparing(Place::file).thenComparingInt(Place::line).thenComparing(Place::pattern));
    patterns = places.stream().map(Place::pattern).toList();

    var listed = new ArrayList<Map<String, Object>>();
    for (Place place : places) {
      listed.add(Map.of(
          "keyword", place.keyword(),
          "pattern", place.pattern(),
          "isRegex", types.expression(place.pattern()) instanceof RegularExpression,
          "file", place.file(),
          "line", place.line()));
    }
    return listed;
  }

  List<String> patternsFor(String text) {
    if (patternsByText.size() > MOST_REMEMBERED_STEPS) {
      patternsByText.clear();
    }
    return patternsByText.computeIfAbsent(
        text, key -> patterns.stream().filter(pattern -> types.match(pattern, key).isPresent()).toList());
  }

  List<Map<String, Object>> matches(String text) {
    var matches = new ArrayList<Map<String, Object>>();
    for (String pattern : patternsFor(text)) {
      var places = new ArrayList<List<Integer>>();
      for (Argument<?> argument : types.match(pattern, text).orElseThrow()) {
        places.add(placeOf(argument.getGroup(), text));
      }
      matches.add(Map.of("definition", patterns.indexOf(pattern), "arguments", places));
    }
    return matches;
  }

  /** Where an argument starts and ends, in bytes of UTF-8. */
  private static List<Integer> placeOf(Group group, String text) {
    if (group.getStart() < 0) {
      return null;
    }
    return List.of(
        text.substring(0, group.getStart()).getBytes(UTF_8).length,
        text.substring(0, group.getEnd()).getBytes(UTF_8).length);
  }

  void execute(String pattern, List<Object> values) {
    byPattern.get(pattern).execute(values.toArray());
  }

  /** What a definition is given for the step's text, table and doc string. */
  List<Object> valuesFor(String pattern, Json.Fields step) {
    List<ParameterInfo> parameters = byPattern.get(pattern).parameterInfos();
    Type[] hints = parameters.stream().map(ParameterInfo::getType).toArray(Type[]::new);
    List<Argument<?>> inText = types.match(pattern, step.text("text"), hints).orElseThrow();

    var below = new ArrayList<>(step.flag("docStringFirst") ? List.of("docString", "table") : List.of("table", "docString"));
    below.removeIf(name -> !step.has(name));
    if (inText.size() + below.size() != parameters.size()) {
      throw new IllegalArgumentException("This step has %d arguments, but its definition takes %d."
          .formatted(inText.size() + below.size(), parameters.size()));
    }

    var values = new ArrayList<Object>();
    inText.forEach(argument -> values.add(argument.getValue()));
    for (String name : below) {
      ParameterInfo parameter = parameters.get(values.size());
      values.add("table".equals(name) ? types.table(step.list(name), parameter) : types.docString(step.object(name), parameter));
    }
    return values;
  }
}
