package rulebook.worker;

import io.cucumber.core.backend.DataTableTypeDefinition;
import io.cucumber.core.backend.DefaultDataTableCellTransformerDefinition;
import io.cucumber.core.backend.DefaultDataTableEntryTransformerDefinition;
import io.cucumber.core.backend.DefaultParameterTransformerDefinition;
import io.cucumber.core.backend.DocStringTypeDefinition;
import io.cucumber.core.backend.Glue;
import io.cucumber.core.backend.HookDefinition;
import io.cucumber.core.backend.Located;
import io.cucumber.core.backend.ParameterTypeDefinition;
import io.cucumber.core.backend.ScenarioScoped;
import io.cucumber.core.backend.StaticHookDefinition;
import io.cucumber.core.backend.StepDefinition;
import io.cucumber.tagexpressions.TagExpressionParser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Keeps all that Cucumber's backends find. What lambdas register lasts for only one scenario. */
final class RegisteredGlue implements Glue {
  final List<StepDefinition> steps = new ArrayList<>();
  /** Whatever converts arguments, tables and doc strings. */
  final List<Located> types = new ArrayList<>();

  private final List<StaticHookDefinition> beforeAllHooks = new ArrayList<>();
  private final List<StaticHookDefinition> afterAllHooks = new ArrayList<>();
  private final List<HookDefinition> beforeHooks = new ArrayList<>();
  private final List<HookDefinition> afterHooks = new ArrayList<>();
  private final List<HookDefinition> beforeStepHooks = new ArrayList<>();
  private final List<HookDefinition> afterStepHooks = new ArrayList<>();

  /** The hooks of one scenario, each list in the order in which it runs. */
  record Hooks(
      List<HookDefinition> before,
      List<HookDefinition> beforeStep,
      List<HookDefinition> afterStep,
      List<HookDefinition> after) {
    static final Hooks NONE = new Hooks(List.of(), List.of(), List.of(), List.of());
  }

  Hooks hooksFor(List<String> tags) {
    return new Hooks(
        matching(beforeHooks, tags),
        matching(beforeStepHooks, tags),
        backwards(matching(afterStepHooks, tags)),
        backwards(matching(afterHooks, tags)));
  }

  List<StaticHookDefinition> beforeAll() {
    return inOrder(beforeAllHooks);
  }

  List<StaticHookDefinition> afterAll() {
    return backwards(inOrder(afterAllHooks));
  }

  /** Cucumber 8 deprecates this mark, but still puts it on what lambdas register. */
  @SuppressWarnings("deprecation")
  void forgetScenarioScoped() {
    for (List<? extends Located> list : List.of(steps, types, beforeHooks, afterHooks, beforeStepHooks, afterStepHooks)) {
      for (Located definition : list) {
        if (definition instanceof ScenarioScoped scoped) {
          scoped.dispose();
        }
      }
      list.removeIf(ScenarioScoped.class::isInstance);
    }
  }

  private static List<HookDefinition> matching(List<HookDefinition> hooks, List<String> tags) {
    return hooks.stream()
        .filter(hook -> TagExpressionParser.parse(hook.getTagExpression()).evaluate(tags))
        .sorted(Comparator.comparingInt(HookDefinition::getOrder))
        .toList();
  }

  private static List<StaticHookDefinition> inOrder(List<StaticHookDefinition> hooks) {
    return hooks.stream().sorted(Comparator.comparingInt(StaticHookDefinition::getOrder)).toList();
  }

  private static <T> List<T> backwards(List<T> list) {
    var reversed = new ArrayList<>(list);
    Collections.reverse(reversed);
    return reversed;
  }

  @Override
  public void addBeforeAllHook(StaticHookDefinition definition) {
    beforeAllHooks.add(definition);
  }

  @Override
  public void addAfterAllHook(StaticHookDefinition definition) {
    afterAllHooks.add(definition);
  }

  @Override
  public void addStepDefinition(StepDefinition definition) {
    steps.add(definition);
  }

  @Override
  public void addBeforeHook(HookDefinition definition) {
    beforeHooks.add(definition);
  }

  @Override
  public void addAfterHook(HookDefinition definition) {
    afterHooks.add(definition);
  }

  @Override
  public void addBeforeStepHook(HookDefinition definition) {
    beforeStepHooks.add(definition);
  }

  @Override
  public void addAfterStepHook(HookDefinition definition) {
    afterStepHooks.add(definition);
  }

  @Override
  public void addParameterType(ParameterTypeDefinition definition) {
    types.add(definition);
  }

  @Override
  public void addDataTableType(DataTableTypeDefinition definition) {
    types.add(definition);
  }

  @Override
  public void addDocStringType(DocStringTypeDefinition definition) {
    types.add(definition);
  }

  @Override
  public void addDefaultParameterTransformer(DefaultParameterTransformerDefinition definition) {
    types.add(definition);
  }

  @Override
  public void addDefaultDataTableEntryTransformer(DefaultDataTableEntryTransformerDefinition definition) {
    types.add(definition);
  }

  @Override
  public void addDefaultDataTableCellTransformer(DefaultDataTableCellTransformerDefinition definition) {
    types.add(definition);
  }
}
