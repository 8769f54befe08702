package tally;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.cucumber.java.After;
import io.cucumber.java.AfterAll;
import io.cucumber.java.AfterStep;
import io.cucumber.java.Before;
import io.cucumber.java.BeforeAll;
import io.cucumber.java.Scenario;
import io.cucumber.java.Step;
import io.cucumber.java.en.Given;
import io.cucumber.java.en.Then;
import io.cucumber.java.en.When;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** With the lambdas, the steps that every worker is tested with. The other runners' folders define the same ones. */
public class Steps {
  private static final int STEP = 1;

  private final World world;
  private Scenario scenario;

  public Steps(World world) {
    this.world = world;
  }

  private static void note(String line) throws IOException {
    Files.writeString(Path.of("notes.log"), line + "\n", CREATE, APPEND);
  }

  @BeforeAll
  public static void beforeAll() throws IOException {
    note("before all");
  }

  @AfterAll
  public static void afterAll() throws IOException {
    note("after all");
  }

  @Before
  public void keep(Scenario started) {
    scenario = started;
  }

  @Before("@broken")
  public void breakDown() {
    fail("the hook is broken");
  }

  @AfterStep("@noted")
  public void noteStep(Scenario played, Step step) throws IOException {
    note("step " + step.getText());
  }

  @After("@noted")
  public void noteEnding(Scenario ended) throws IOException {
    note("after " + ended.getName() + (ended.isFailed() ? " failed" : " passed"));
  }

  @Given("these amounts")
  public void addAll(List<Map<String, Integer>> rows) {
    rows.forEach(row -> world.tally += row.get("amount"));
  }

  @Given("this label")
  public void label(String text) {
    world.label = text;
  }

  @When("I add {int}")
  public void add(int amount) {
    world.tally += amount * STEP;
  }

  @When("I attach the tally")
  public void attachTally() {
    scenario.attach("tally " + world.tally, "text/plain", null);
  }

  @When("I attach a picture")
  public void attachPicture() {
    scenario.attach("<svg xmlns=\"http://www.w3.org/2000/svg\"/>", "image/svg+xml", null);
  }

  @When("I print a lot")
  public void print() {
    System.out.print("{\"status\":\"failed\"}\n".repeat(20_000));
  }

  @When("I throw")
  public void raise() {
    throw new IllegalStateException("out of order");
  }

  @When("I hang")
  public void hang() throws InterruptedException {
    Thread.sleep(Long.MAX_VALUE);
  }

  @When("I exit")
  public void exit() {
    System.err.println("last words");
    System.exit(3);
  }

  @When("I crash")
  public void crash() {
    Runtime.getRuntime().halt(134);
  }

  @When("I start a process")
  public void startProcess() throws IOException {
    note("processes " + ProcessHandle.current().pid() + " " + new ProcessBuilder("sleep", "600").start().pid());
  }

  @Then("the tally is {int}")
  public void checkTally(int tally) {
    assertEquals(tally, world.tally);
  }

  @Then("the next ticket is {int}")
  public void checkTicket(int ticket) {
    world.tally += 1;
    assertEquals(ticket, world.tally, "another ticket came");
  }

  @Then("the tally is positive")
  public void checkPositive() {
    assertTrue(world.tally > 0);
  }

  @Then("no worker plays this")
  public void checkNoWorker() {
    assertNull(System.getenv("RULEBOOK_CHANNEL"));
  }
}
