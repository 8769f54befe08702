package carpark;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A car park with a barrier and a pay machine. Money is in cents, and time in minutes. */
public final class CarPark {
  private static final int FREE_MINUTES = 15;
  private static final int EACH_HOUR = 200;
  private static final int MOST_FOR_A_DAY = 1200;
  private static final int MINUTES_TO_LEAVE = 10;
  private static final int HOUR = 60;
  private static final int DAY = 24 * HOUR;

  private final Map<String, Stay> stays = new TreeMap<>();
  private final Set<String> permits = new HashSet<>();
  private int spaces;
  private int now;
  private int takings;

  /** The car park says no, and why. */
  public static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String reason) {
      super(reason);
    }
  }

  private static final class Stay {
    int start;
    int paid;
    int mayLeaveUntil;
  }

  public void setSpaces(int count) {
    spaces = count;
  }

  public void givePermit(String car) {
    permits.add(car);
  }

  public boolean hasPermit(String car) {
    return permits.contains(car);
  }

  public void pass(int minutes) {
    now += minutes;
  }

  /** The last free space is kept for a car with a permit. */
  public void enter(String car) {
    if (stays.containsKey(car)) {
      throw new Refusal("already inside");
    }
    if (freeSpaces() <= (hasPermit(car) ? 0 : 1)) {
      throw new Refusal("full");
    }
    var stay = new Stay();
    stay.start = now;
    stay.mayLeaveUntil = now + FREE_MINUTES;
    stays.put(car, stay);
  }

  public int owedBy(String car) {
    Stay stay = stayOf(car);
    if (hasPermit(car) || now <= stay.mayLeaveUntil) {
      return 0;
    }
    int minutes = now - stay.start;
    int hoursBegun = (minutes % DAY + HOUR - 1) / HOUR;
    return minutes / DAY * MOST_FOR_A_DAY + Math.min(MOST_FOR_A_DAY, hoursBegun * EACH_HOUR) - stay.paid;
  }

  public void pay(String car) {
    int owed = owedBy(car);
    if (owed == 0) {
      throw new Refusal("nothing to pay");
    }
    Stay stay = stayOf(car);
    stay.paid += owed;
    stay.mayLeaveUntil = now + MINUTES_TO_LEAVE;
    takings += owed;
  }

  public void leave(String car) {
    if (owedBy(car) > 0) {
      throw new Refusal("pay first");
    }
    stays.remove(car);
  }

  public Set<String> cars() {
    return stays.keySet();
  }

  public int freeSpaces() {
    return spaces - stays.size();
  }

  public int takings() {
    return takings;
  }

  private Stay stayOf(String car) {
    Stay stay = stays.get(car);
    if (stay == null) {
      throw new Refusal("not inside");
    }
    return stay;
  }
}
