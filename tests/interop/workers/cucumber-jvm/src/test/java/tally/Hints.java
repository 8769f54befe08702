package tally;

import java.util.List;
import java.util.Map;

public class Hints {
  private final World world;

  public Hints(World world) {
    this.world = world;
  }

  public static List<Map<String, String>> moves() {
    return List.of(Map.of("topic", "adding", "when", "I add 1"), Map.of("topic", "adding", "when", "I add 7"));
  }

  public List<Map<String, String>> facts() {
    return List.of(Map.of("topic", "tally", "then", "the tally is " + world.tally));
  }
}
