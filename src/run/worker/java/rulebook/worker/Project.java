package rulebook.worker;

import io.cucumber.core.backend.Backend;
import io.cucumber.core.backend.Glue;
import io.cucumber.core.backend.ObjectFactory;
import io.cucumber.core.backend.StaticHookDefinition;
import io.cucumber.core.options.CucumberPropertiesParser;
import io.cucumber.core.options.RuntimeOptions;
import io.cucumber.core.runtime.BackendServiceLoader;
import io.cucumber.core.runtime.ObjectFactoryServiceLoader;
import io.cucumber.core.runtime.SingletonObjectFactorySupplier;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** The project's glue and its object factory, loaded as Cucumber loads them. */
final class Project {
  final RegisteredGlue glue = new RegisteredGlue();
  final Definitions definitions = new Definitions(glue);
  final Hints hints;
  private final ObjectFactory factory;
  private final Collection<? extends Backend> backends;
  private final AtomicBoolean isRunning = new AtomicBoolean();

  Project(String hintsClass) throws IOException, ReflectiveOperationException, Hints.Unusable {
    RuntimeOptions options = new CucumberPropertiesParser().parse(Settings.find()).addDefaultGlueIfAbsent().build();
    Supplier<ClassLoader> loader = Project.class::getClassLoader;
    var factories = new SingletonObjectFactorySupplier(new ObjectFactoryServiceLoader(loader, options));
    factory = factories.get();
    backends = new BackendServiceLoader(loader, factories).get();
    loadGlue(options);
    hints = hintsClass == null ? null : new Hints(hintsClass, factory);

    // Lambdas are registered only while a World is built.
    if (loader.get().getResource("io/cucumber/java8/LambdaGlue.class") == null) {
      definitions.refresh("en");
    } else {
      buildWorld("en");
      disposeWorld();
    }
  }

  /** Cucumber 7 gives a backend a list of packages, and Cucumber 8 a request. */
  private void loadGlue(RuntimeOptions options) throws ReflectiveOperationException {
    Method whereToLook;
    try {
      whereToLook = RuntimeOptions.class.getMethod("getGlueDiscoveryRequest");
    } catch (NoSuchMethodException beforeCucumber8) {
      whereToLook = RuntimeOptions.class.getMethod("getGlue");
    }
    Method load = Backend.class.getMethod("loadGlue", Glue.class, whereToLook.getReturnType());
    for (Backend backend : backends) {
      load.invoke(backend, glue, whereToLook.invoke(options));
    }
  }

  Result start() {
    isRunning.set(true);
    Result result = runEach(glue.beforeAll());
    if (result.hasPassed()) {
      // Spring starts its context for the first World, which takes longer than a step may.
      Result.of(() -> buildWorld("en"));
      Result.of(this::disposeWorld);
    }
    return result;
  }

  Result stop() {
    return isRunning.getAndSet(false) ? runEach(glue.afterAll()) : Result.PASSED;
  }

  void buildWorld(String language) {
    factory.start();
    backends.forEach(Backend::buildWorld);
    definitions.refresh(language);
  }

  void disposeWorld() {
    glue.forgetScenarioScoped();
    backends.forEach(Backend::disposeWorld);
    factory.stop();
  }

  private static Result runEach(List<StaticHookDefinition> hooks) {
    Result result = Result.PASSED;
    for (StaticHookDefinition hook : hooks) {
      result = result.orWorse(Result.of(hook::execute));
    }
    return result;
  }
}
