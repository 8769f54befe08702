package carpark;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What Rulebook may try, and what it should look at afterwards. */
public class Hints {
  public List<Map<String, Object>> moves(World world) {
    var moves = new ArrayList<Map<String, Object>>();
    if (!world.park.hasPermit("Cab")) {
      moves.add(Map.of("topic", "permits", "given", "Cab has a permit", "weight", 20));
    }
    for (int spaces : List.of(3, 4)) {
      moves.add(Map.of("topic", "size", "given", "a car park with " + spaces + " spaces"));
    }
    for (int minutes : List.of(10, 16, 60, 1400)) {
      moves.add(Map.of("topic", "waiting", "when", minutes + " minutes pass"));
    }
    for (String car : List.of("Van", "Cab", "Bus")) {
      if (world.park.cars().contains(car)) {
        moves.add(Map.of("topic", "paying", "when", car + " pays"));
        moves.add(Map.of("topic", "leaving", "when", car + " drives out"));
      } else {
        moves.add(Map.of("topic", "entering", "when", car + " drives in", "weight", 200));
      }
    }
    return moves;
  }

  public List<Map<String, Object>> facts(World world) {
    var facts = new ArrayList<Map<String, Object>>();
    facts.add(Map.of("topic", "free spaces", "then", world.park.freeSpaces() + " spaces are free"));
    facts.add(Map.of("topic", "takings", "then", "the takings are " + world.park.takings()));
    facts.add(Map.of("topic", "display", "then", "the display says \"" + world.display + "\""));
    for (String car : world.park.cars()) {
      facts.add(Map.of("topic", car, "then", car + " owes " + world.park.owedBy(car)));
    }
    return facts;
  }
}
