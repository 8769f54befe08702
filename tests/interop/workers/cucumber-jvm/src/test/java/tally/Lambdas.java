package tally;

import static org.assertj.core.api.Assertions.assertThat;

import io.cucumber.java8.En;

public class Lambdas implements En {
  public Lambdas(World world) {
    ParameterType("amount", "a (?:pair|dozen)", (String words) -> "a pair".equals(words) ? 2 : 12);
    Before("@bonus", () -> world.tally += 100);

    Given("the label {string}", (String label) -> world.label = label);
    When("I put in {amount}", (Integer amount) -> world.tally += amount);
    Then("the check {string} finds {int}", (String name, Integer tally) -> Checks.compare(name, world.tally, tally));
    Then("^the label is \"(.*)\"$", (String label) -> assertThat(world.label).isEqualTo(label));
  }
}
