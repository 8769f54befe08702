package rulebook.worker;

import io.cucumber.core.backend.HookDefinition;
import io.cucumber.core.backend.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One World, from its Before hooks to its After hooks. */
final class Play {
  private final Project project;
  private final ScenarioState state;
  private RegisteredGlue.Hooks hooks = RegisteredGlue.Hooks.NONE;

  Play(Project project, Json.Fields opening) {
    this.project = project;
    state = new ScenarioState(opening);
  }

  Map<String, Object> open() {
    Result result = Result.of(() -> {
      project.buildWorld(state.getLanguage());
      hooks = project.glue.hooksFor(state.getSourceTagNames());
    });
    return answer(result.orWorse(runEach(hooks.before(), result.status())));
  }

  Map<String, Object> step(Json.Fields step) {
    List<String> patterns = project.definitions.patternsFor(step.text("text"));
    if (patterns.size() != 1) {
      return answer(new Result(patterns.isEmpty() ? Status.UNDEFINED : Status.AMBIGUOUS, null));
    }
    state.startStep(step);
    Result result = runEach(hooks.beforeStep(), Status.PASSED);
    var values = new ArrayList<Object>();
    if (result.hasPassed()) {
      result = Result.of(() -> {
        values.addAll(project.definitions.valuesFor(patterns.get(0), step));
        project.definitions.execute(patterns.get(0), values);
      });
    }
    Map<String, Object> answer = answer(result.orWorse(runEach(hooks.afterStep(), result.status())));
    if (answer.containsKey("assertion")) {
      answer.put("arguments", values.stream().filter(Play::isPlain).map(String::valueOf).toList());
    }
    return answer;
  }

  private static boolean isPlain(Object value) {
    return value instanceof String || value instanceof Number || value instanceof Boolean || value instanceof Enum;
  }

  Map<String, Object> close(String ending) {
    state.startStep(null);
    Result result = runEach(hooks.after(), Status.valueOf(ending.toUpperCase(Locale.ROOT)));
    return answer(result.orWorse(Result.of(project::disposeWorld)));
  }

  /** Each hook is told how the scenario has gone so far. */
  private Result runEach(List<HookDefinition> list, Status soFar) {
    Result result = Result.PASSED;
    for (HookDefinition hook : list) {
      state.setStatus(result.orWorse(new Result(soFar, null)).status());
      result = result.orWorse(Result.of(() -> hook.execute(state)));
    }
    return result;
  }

  private Map<String, Object> answer(Result result) {
    Map<String, Object> answer = state.isShown() ? result.withTrace() : result.withoutTrace();
    List<Map<String, Object>> attachments = state.takeAttachments();
    if (!attachments.isEmpty()) {
      answer.put("attachments", attachments);
    }
    return answer;
  }
}
