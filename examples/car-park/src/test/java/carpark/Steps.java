package carpark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.cucumber.java.en.Given;
import io.cucumber.java.en.Then;
import io.cucumber.java.en.When;

public class Steps {
  private final World world;

  public Steps(World world) {
    this.world = world;
  }

  @Given("a car park with {int} spaces")
  public void open(int spaces) {
    world.park.setSpaces(spaces);
  }

  @Given("{word} has a permit")
  public void givePermit(String car) {
    world.park.givePermit(car);
  }

  @When("{word} drives in")
  public void enter(String car) {
    world.attempt(() -> world.park.enter(car));
  }

  @When("{int} minutes pass")
  public void pass(int minutes) {
    world.attempt(() -> world.park.pass(minutes));
  }

  @When("{word} pays")
  public void pay(String car) {
    world.attempt(() -> world.park.pay(car));
  }

  @When("{word} drives out")
  public void leave(String car) {
    world.attempt(() -> world.park.leave(car));
  }

  @Then("{word} owes {int}")
  public void checkOwed(String car, int amount) {
    assertEquals(amount, world.park.owedBy(car));
  }

  @Then("{int} spaces are free")
  public void checkFree(int count) {
    assertEquals(count, world.park.freeSpaces());
  }

  @Then("the takings are {int}")
  public void checkTakings(int amount) {
    assertEquals(amount, world.park.takings());
  }

  @Then("the display says {string}")
  public void checkDisplay(String words) {
    assertEquals(words, world.display);
  }
}
