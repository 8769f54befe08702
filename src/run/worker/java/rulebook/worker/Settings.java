package rulebook.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.cucumber.core.options.CucumberProperties;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** Finds where the project says that its glue is, and which object factory it uses. */
final class Settings {
  private static final String GLUE = "cucumber.glue";
  private static final String OBJECT_FACTORY = "cucumber.object-factory";

  private Settings() {}

  /** Each source overrides those before it. */
  static Map<String, String> find() throws IOException, ReflectiveOperationException {
    var settings = new HashMap<String, String>();
    settings.putAll(CucumberProperties.fromPropertiesFile());
    settings.putAll(platformProperties());
    for (String key : List.of(GLUE, OBJECT_FACTORY)) {
      settings.compute(key, (name, old) -> firstOf(CucumberProperties.fromEnvironment().get(name), old));
    }
    settings.putAll(CucumberProperties.fromSystemProperties());

    Class<?> suite = suiteClass();
    if (suite != null) {
      for (Annotation annotation : suite.getAnnotations()) {
        add(annotation, suite, settings);
      }
      // JUnit 4 and TestNG look for glue in the package of the class that runs the suite.
      if (Stream.of(suite.getAnnotations()).noneMatch(Settings::isOfThePlatform)) {
        settings.putIfAbsent(GLUE, suite.getPackageName());
      }
    }
    settings.keySet().removeIf(key -> !key.startsWith(GLUE) && !key.equals(OBJECT_FACTORY));
    return settings;
  }

  private static String firstOf(String preferred, String otherwise) {
    return preferred != null ? preferred : otherwise;
  }

  private static boolean isOfThePlatform(Annotation annotation) {
    return annotation.annotationType().getName().startsWith("org.junit.platform.");
  }

  private static Map<String, String> platformProperties() throws IOException {
    var properties = new Properties();
    try (InputStream file = Settings.class.getResourceAsStream("/junit-platform.properties")) {
      if (file != null) {
        properties.load(file);
      }
    }
    var settings = new HashMap<String, String>();
    properties.stringPropertyNames().forEach(name -> settings.put(name, properties.getProperty(name)));
    return settings;
  }

  /** The annotations are read by name, because a project has only those of its own test framework. */
  private static void add(Annotation annotation, Class<?> suite, Map<String, String> settings)
      throws ReflectiveOperationException {
    switch (annotation.annotationType().getSimpleName()) {
      case "ConfigurationParameters" -> {
        for (Annotation each : (Annotation[]) valueOf(annotation, "value")) {
          add(each, suite, settings);
        }
      }
      case "ConfigurationParameter" -> settings.put((String) valueOf(annotation, "key"), (String) valueOf(annotation, "value"));
      case "CucumberOptions" -> addOptions(annotation, suite, settings);
      default -> {
        // No other annotation says anything of the glue.
      }
    }
  }

  private static void addOptions(Annotation options, Class<?> suite, Map<String, String> settings)
      throws ReflectiveOperationException {
    var packages = new ArrayList<>(List.of((String[]) valueOf(options, "glue")));
    if (packages.isEmpty()) {
      packages.add(suite.getPackageName());
      packages.addAll(List.of((String[]) valueOf(options, "extraGlue")));
    }
    settings.put(GLUE, firstOf(System.getProperty(GLUE), String.join(",", packages)));

    var factory = (Class<?>) valueOf(options, "objectFactory");
    if (!"NoObjectFactory".equals(factory.getSimpleName())) {
      settings.put(OBJECT_FACTORY, factory.getName());
    }
  }

  private static Object valueOf(Annotation annotation, String name) throws ReflectiveOperationException {
    return annotation.annotationType().getMethod(name).invoke(annotation);
  }

  /** The first of the project's own classes that runs Cucumber, or null. */
  private static Class<?> suiteClass() throws IOException, ClassNotFoundException {
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      Path root = Path.of(entry);
      for (Path file : classFilesUnder(root)) {
        String name = root.relativize(file).toString().replaceAll("\\.class$", "").replace(File.separatorChar, '.');
        if (!name.startsWith("rulebook.worker.") && runsCucumber(Files.readString(file, ISO_8859_1))) {
          return Class.forName(name, false, Settings.class.getClassLoader());
        }
      }
    }
    return null;
  }

  private static List<Path> classFilesUnder(Path root) throws IOException {
    if (!Files.isDirectory(root)) {
      return List.of();
    }
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.toString().endsWith(".class")).sorted().toList();
    }
  }

  /** A class file holds the names of its annotations, so no other class needs to be loaded. */
  private static boolean runsCucumber(String classFile) {
    return classFile.contains("io/cucumber/junit/Cucumber")
        || classFile.contains("io/cucumber/testng/")
        || classFile.contains("suite/api/ConfigurationParameter") && classFile.contains("cucumber.");
  }
}
