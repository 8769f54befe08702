package carpark;

/** What the steps of one scenario share. */
public class World {
  final CarPark park = new CarPark();
  String display = "";

  void attempt(Runnable action) {
    display = "";
    try {
      action.run();
    } catch (CarPark.Refusal refusal) {
      display = refusal.getMessage();
    }
  }
}
