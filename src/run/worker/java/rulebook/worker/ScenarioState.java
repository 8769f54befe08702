package rulebook.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cucumber.core.backend.Status;
import io.cucumber.core.backend.TestCaseState;
import java.io.File;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** What stands behind the Scenario that a hook is given. */
@SuppressWarnings("unchecked")
final class ScenarioState implements TestCaseState {
  private final Json.Fields opening;
  private final String id = UUID.randomUUID().toString();
  private final List<Map<String, Object>> attachments = new ArrayList<>();
  private Status status = Status.PASSED;
  private Json.Fields step;

  ScenarioState(Json.Fields opening) {
    this.opening = opening;
  }

  boolean isShown() {
    return opening.flag("shown");
  }

  void setStatus(Status status) {
    this.status = status;
  }

  void startStep(Json.Fields started) {
    step = started;
  }

  synchronized List<Map<String, Object>> takeAttachments() {
    var taken = List.copyOf(attachments);
    attachments.clear();
    return taken;
  }

  @Override
  public synchronized void attach(byte[] data, String mediaType, String name) {
    if (isShown()) {
      String body = Base64.getEncoder().encodeToString(data);
      attachments.add(Map.of("mediaType", mediaType, "name", Objects.toString(name, ""), "body", body, "base64", true));
    }
  }

  @Override
  public void attach(String data, String mediaType, String name) {
    attach(data.getBytes(UTF_8), mediaType, name);
  }

  @Override
  public void log(String text) {
    attach(text, "text/x.cucumber.log+plain", null);
  }

  @Override
  public List<String> getSourceTagNames() {
    return opening.object("scenario").list("tags");
  }

  @Override
  public Status getStatus() {
    return status;
  }

  @Override
  public boolean isFailed() {
    return status == Status.FAILED;
  }

  @Override
  public String getName() {
    return opening.object("scenario").text("name");
  }

  @Override
  public String getId() {
    return id;
  }

  @Override
  public URI getUri() {
    return new File(opening.object("feature").text("file")).toURI();
  }

  @Override
  public Integer getLine() {
    return opening.object("scenario").number("line");
  }

  // Only later versions of Cucumber 7 have the next two methods, and the type of a step.

  public String getLanguage() {
    return opening.object("feature").text("language");
  }

  /** Cucumber spells its name so. */
  @SuppressWarnings("rawtypes")
  public Optional geCurrentPickleStep() {
    if (step == null) {
      return Optional.empty();
    }
    Map<String, Object> answers =
        Map.of("getKeyword", step.text("keyword") + " ", "getText", step.text("text"), "getLine", step.number("line"));
    try {
      Class<?>[] type = {Class.forName("io.cucumber.core.backend.Step")};
      InvocationHandler handler = (proxy, method, arguments) -> answers.get(method.getName());
      return Optional.of(Proxy.newProxyInstance(getClass().getClassLoader(), type, handler));
    } catch (ClassNotFoundException missing) {
      return Optional.empty();
    }
  }
}
