package rulebook.suite;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;

/**
 * Reports each run of Cucumber-JVM to Rulebook, and leaves out the scenarios that were not asked for.
 *
 * <p>The property {@code cucumber.plugin} cannot do that. It replaces the project's own plugins, a
 * suite's {@code @ConfigurationParameter} replaces it, and each run overwrites the last one's file.
 * No service of Cucumber's or of JUnit's can add a plugin or hear its messages. So this agent wraps
 * three of Cucumber's methods. It is compiled without Cucumber, and therefore calls it by
 * reflection.
 */
public final class Agent implements ClassFileTransformer {
  private static final String PICKLE = "Lio/cucumber/core/gherkin/Pickle;";

  private static File exchange;
  private static final Set<String> leftOut = new HashSet<>();

  public static void premain(String options, Instrumentation instrumentation) throws IOException {
    // A Gradle daemon outlives its run, and may start a JVM after the folder is gone.
    String folder = System.getenv("RULEBOOK_EXCHANGE");
    if (folder == null || !new File(folder).isDirectory()) {
      return;
    }
    exchange = new File(folder);
    for (String row : Files.readAllLines(new File(exchange, "left-out.tsv").toPath())) {
      String[] fields = row.split("\t", 4);
      leftOut.add(fields[3] + ":" + fields[0]);
    }
    instrumentation.addTransformer(new Agent());
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if ("io/cucumber/core/runtime/CucumberExecutionContext".equals(name)) {
      return MethodWrapper.wrap(bytes, "startTestRun", "()V");
    }
    if (leftOut.isEmpty()) {
      return null;
    }
    if ("io/cucumber/junit/platform/engine/CucumberEngineExecutionContext".equals(name)) {
      return MethodWrapper.wrap(bytes, "runTestCase", "(" + PICKLE + ")V");
    }
    if ("io/cucumber/core/filter/Filters".equals(name)) {
      return MethodWrapper.wrap(bytes, "test", "(" + PICKLE + ")Z");
    }
    return null;
  }

  /** Every way to run Cucumber comes here before its first message. */
  public static void startTestRun(Object context) throws Throwable {
    Field field = context.getClass().getDeclaredField("bus");
    field.setAccessible(true);
    listenTo(field.get(context));
    call(context, MethodWrapper.ORIGINAL + "startTestRun");
  }

  /** The JUnit Platform reports a scenario that is aborted here as skipped. */
  public static void runTestCase(Object context, Object pickle) throws Throwable {
    if (isLeftOut(pickle)) {
      Class<?> aborted = load(context, "org.opentest4j.TestAbortedException");
      throw (Throwable) aborted.getConstructor(String.class).newInstance("Rulebook left it out");
    }
    call(context, MethodWrapper.ORIGINAL + "runTestCase", pickle);
  }

  /** JUnit 4, TestNG and Cucumber's own command line filter their scenarios here. */
  public static boolean test(Object filters, Object pickle) throws Throwable {
    return !isLeftOut(pickle) && (Boolean) call(filters, MethodWrapper.ORIGINAL + "test", pickle);
  }

  private static void listenTo(Object bus) throws Throwable {
    MessageWriter writer = new MessageWriter(exchange);
    InvocationHandler write =
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.invoke(writer, arguments);
          }
          writer.write(arguments[0]);
          return null;
        };
    Class<?> type = load(bus, "io.cucumber.plugin.event.EventHandler");
    Object handler = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, write);
    call(bus, "registerHandlerFor", load(bus, "io.cucumber.messages.types.Envelope"), handler);
  }

  private static boolean isLeftOut(Object pickle) throws Throwable {
    File source = sourceOf((URI) call(pickle, "getUri"));
    Object line = call(call(pickle, "getLocation"), "getLine");
    return source.isFile() && leftOut.contains(source.toPath().toRealPath() + ":" + line);
  }

  /** A feature on the class path is a copy of one among the module's sources. */
  static File sourceOf(URI uri) {
    String path = uri.isOpaque() ? uri.getSchemeSpecificPart() : uri.getPath();
    File[] sourceSets = new File("src").listFiles();
    if (!"classpath".equals(uri.getScheme()) || sourceSets == null) {
      return new File(path);
    }
    for (File sourceSet : sourceSets) {
      for (String folder : new String[] {"resources", "java"}) {
        File source = new File(new File(sourceSet, folder), path);
        if (source.isFile()) {
          return source;
        }
      }
    }
    return new File(path);
  }

  private static Class<?> load(Object neighbour, String name) throws ClassNotFoundException {
    return Class.forName(name, true, neighbour.getClass().getClassLoader());
  }

  private static Object call(Object target, String name, Object... arguments) throws Throwable {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
          method.setAccessible(true);
          try {
            return method.invoke(target, arguments);
          } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
          }
        }
      }
    }
    throw new NoSuchMethodException("Rulebook does not know this Cucumber, which has no " + name);
  }
}
