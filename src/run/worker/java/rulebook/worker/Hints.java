package rulebook.worker;

import io.cucumber.core.backend.ObjectFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The team's own moves and facts. Their class, and what its methods take, come from the World's object factory. */
final class Hints {
  static final String HELP =
      "Give `hints` the full name of a public test class with the public methods moves and facts.";

  private final Class<?> type;
  private final ObjectFactory factory;
  private final Map<String, Method> methods;

  /** Why the class that the settings name cannot serve. */
  static final class Unusable extends Exception {
    private static final long serialVersionUID = 1;

    Unusable(String cause) {
      super(cause);
    }
  }

  Hints(String className, ObjectFactory factory) throws Unusable {
    try {
      type = Class.forName(className);
    } catch (ClassNotFoundException missing) {
      throw new Unusable("there is no class " + className);
    }
    this.factory = factory;
    methods = Map.of("moves", method("moves"), "facts", method("facts"));
    if (!methods.values().stream().allMatch(Hints::isStatic)) {
      factory.addClass(type);
    }
  }

  Map<String, ?> list(String name) {
    Method method = methods.get(name);
    try {
      Object receiver = isStatic(method) ? null : factory.getInstance(type);
      Object[] arguments = Stream.of(method.getParameterTypes()).map(factory::getInstance).toArray();
      Object list = method.invoke(receiver, arguments);
      return Collections.singletonMap("list", list instanceof Future<?> future ? future.get() : list);
    } catch (ReflectiveOperationException | ExecutionException | InterruptedException | RuntimeException error) {
      return Map.of("error", Failures.describe(Failures.unwrapped(error)));
    }
  }

  private Method method(String name) throws Unusable {
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name)) {
        return method;
      }
    }
    throw new Unusable(type.getName() + " has no public method " + name);
  }

  private static boolean isStatic(Method method) {
    return Modifier.isStatic(method.getModifiers());
  }
}
