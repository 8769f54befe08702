package rulebook.worker;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;

/** Rulebook's worker for Cucumber-JVM. docs/worker-protocol.md has the protocol. */
public final class Main {
  private static final int PROTOCOL = 1;

  private Main() {}

  /** Serves Rulebook until it says to stop. */
  public static void main(String[] arguments) {
    int status = 0;
    try {
      loadOwnClasses();
      run(new Channel(System.getenv("RULEBOOK_CHANNEL")));
    } catch (Exception | LinkageError error) {
      Failures.printCauses(error);
      status = 1;
    }
    // The project's own threads must not keep the process alive.
    System.exit(status);
  }

  /** Rulebook removes the worker's files once it has been greeted. */
  private static void loadOwnClasses() throws ClassNotFoundException, URISyntaxException {
    var folder = new File(Main.class.getResource("Main.class").toURI()).getParentFile();
    for (String file : folder.list()) {
      Class.forName("rulebook.worker." + file.replace(".class", ""));
    }
  }

  private static void run(Channel channel) throws IOException, ReflectiveOperationException {
    Project project;
    try {
      project = new Project(System.getenv("RULEBOOK_HINTS"));
    } catch (Hints.Unusable unusable) {
      var refusal = Map.of("cause", unusable.getMessage(), "help", Hints.HELP);
      channel.send(Map.of("protocol", PROTOCOL, "refusal", refusal));
      return;
    }
    // However Rulebook ends, the closing hooks get their chance.
    Runtime.getRuntime().addShutdownHook(new Thread(project::stop));
    channel.send(Map.of("protocol", PROTOCOL, "definitions", project.definitions.listed()));
    serve(channel, project);
  }

  private static void serve(Channel channel, Project project) throws IOException {
    Play play = null;
    while (true) {
      Json.Fields request = channel.receive();
      switch (request.text("do")) {
        case "match" -> channel.send(matches(project, request.list("steps")));
        case "start" -> channel.send(project.start().withTrace());
        case "open" -> {
          play = new Play(project, request);
          channel.send(play.open());
        }
        case "play" -> playBatch(channel, play, request);
        case "moves", "facts" -> channel.send(project.hints.list(request.text("do")));
        case "close" -> channel.send(play.close(request.text("status")));
        case "stop" -> {
          channel.send(project.stop().withTrace());
          return;
        }
        default -> throw new IOException("The request is unknown: " + request);
      }
    }
  }

  private static Map<String, ?> matches(Project project, List<Json.Fields> steps) {
    return Map.of("matches", steps.stream().map(step -> project.definitions.matches(step.text("text"))).toList());
  }

  private static void playBatch(Channel channel, Play play, Json.Fields request) throws IOException {
    for (Json.Fields step : request.<Json.Fields>list("steps")) {
      Map<String, Object> answer = play.step(step);
      channel.send(answer);
      if (!"passed".equals(answer.get("status")) && !request.flag("goOn")) {
        return;
      }
    }
  }
}
