package tally;

public class World {
  int tally;
  String label;
}
