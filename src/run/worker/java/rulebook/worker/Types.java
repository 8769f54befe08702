package rulebook.worker;

import io.cucumber.core.backend.DataTableTypeDefinition;
import io.cucumber.core.backend.DefaultDataTableCellTransformerDefinition;
import io.cucumber.core.backend.DefaultDataTableEntryTransformerDefinition;
import io.cucumber.core.backend.DefaultParameterTransformerDefinition;
import io.cucumber.core.backend.DocStringTypeDefinition;
import io.cucumber.core.backend.Located;
import io.cucumber.core.backend.ParameterInfo;
import io.cucumber.core.backend.ParameterTypeDefinition;
import io.cucumber.core.stepexpression.StepTypeRegistry;
import io.cucumber.cucumberexpressions.Argument;
import io.cucumber.cucumberexpressions.Expression;
import io.cucumber.cucumberexpressions.ExpressionFactory;
import io.cucumber.datatable.DataTable;
import io.cucumber.datatable.DataTableTypeRegistryTableConverter;
import io.cucumber.datatable.TableEntryByTypeTransformer;
import io.cucumber.docstring.DocString;
import io.cucumber.docstring.DocStringTypeRegistryDocStringConverter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Turns a step's text, table and doc string into the values that its definition takes. */
final class Types {
  final String language;
  final List<Located> definitions;
  private final StepTypeRegistry registry;
  private final Map<String, Expression> expressions = new HashMap<>();

  Types(String language, List<Located> definitions) {
    this.language = language;
    this.definitions = List.copyOf(definitions);
    registry = new StepTypeRegistry(Locale.forLanguageTag(language));
    definitions.forEach(this::define);
  }

  private void define(Located definition) {
    if (definition instanceof ParameterTypeDefinition parameter) {
      registry.defineParameterType(parameter.parameterType());
    } else if (definition instanceof DataTableTypeDefinition table) {
      registry.defineDataTableType(table.dataTableType());
    } else if (definition instanceof DocStringTypeDefinition docString) {
      registry.defineDocStringType(docString.docStringType());
    } else if (definition instanceof DefaultParameterTransformerDefinition parameters) {
      registry.setDefaultParameterTransformer(parameters.parameterByTypeTransformer());
    } else if (definition instanceof DefaultDataTableCellTransformerDefinition cells) {
      registry.setDefaultDataTableCellTransformer(cells.tableCellByTypeTransformer());
    } else if (definition instanceof DefaultDataTableEntryTransformerDefinition entries) {
      registry.setDefaultDataTableEntryTransformer(entryTransformer(entries));
    }
  }

  private static TableEntryByTypeTransformer entryTransformer(DefaultDataTableEntryTransformerDefinition definition) {
    TableEntryByTypeTransformer transformer = definition.tableEntryByTypeTransformer();
    if (!definition.headersToProperties()) {
      return transformer;
    }
    return (entry, type, cells) -> {
      var properties = new LinkedHashMap<String, String>();
      entry.forEach((header, value) -> properties.put(inCamelCase(header), value));
      return transformer.transform(properties, type, cells);
    };
  }

  private static String inCamelCase(String header) {
    var name = new StringBuilder();
    for (String word : header.trim().split("\\s+")) {
      char first = word.charAt(0);
      name.append(name.isEmpty() ? Character.toLowerCase(first) : Character.toTitleCase(first));
      name.append(word, 1, word.length());
    }
    return name.toString();
  }

  Expression expression(String pattern) {
    return expressions.computeIfAbsent(
        pattern, source -> new ExpressionFactory(registry.parameterTypeRegistry()).createExpression(source));
  }

  /** It is empty if the text does not match. */
  @SuppressWarnings("unchecked")
  Optional<List<Argument<?>>> match(String pattern, String text, Type... hints) {
    // Cucumber 7 gives a list or null, and Cucumber 8 an Optional.
    Object found = expression(pattern).match(text, hints);
    return (Optional<List<Argument<?>>>) (found instanceof Optional<?> optional ? optional : Optional.ofNullable(found));
  }

  Object table(List<List<String>> rows, ParameterInfo parameter) {
    var cells = new ArrayList<List<String>>();
    for (List<String> row : rows) {
      cells.add(row.stream().map(cell -> cell.isEmpty() ? null : cell).toList());
    }
    var table = DataTable.create(cells, new DataTableTypeRegistryTableConverter(registry.dataTableTypeRegistry()));
    return table.convert(typeOf(parameter, DataTable.class), parameter.isTransposed());
  }

  Object docString(Json.Fields written, ParameterInfo parameter) {
    String mediaType = written.text("mediaType");
    var converter = new DocStringTypeRegistryDocStringConverter(registry.docStringTypeRegistry());
    var docString = DocString.create(written.text("content"), mediaType.isEmpty() ? null : mediaType, converter);
    return docString.convert(typeOf(parameter, DocString.class));
  }

  private static Type typeOf(ParameterInfo parameter, Type inPlaceOfObject) {
    Type type = parameter.getTypeResolver().resolve();
    return Object.class.equals(type) ? inPlaceOfObject : type;
  }
}
