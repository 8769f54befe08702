// A city's bikes, as one rider sees them. Money is in cents, and time in minutes.

const UNLOCKING = 100;
const EACH_MINUTE = { classic: 10, electric: 25 };
const FREE_MINUTES_WITH_A_PASS = 30;
const MOST_FOR_A_RIDE = 1500;
const BONUS_FOR_AN_EMPTY_STATION = 50;

/** @typedef {keyof typeof EACH_MINUTE} Kind */
/** @typedef {{ docks: number, classic: number, electric: number }} Station */

export class Refusal extends Error {}

export class Hire {
  /** @type {Map<string, Station>} */
  stations = new Map();
  /** @type {{ kind: Kind, minutes: number } | undefined} */
  ride;
  credit = 0;
  lastFare = 0;
  hasPass = false;

  /** @param {string} name */
  station(name) {
    const station = this.stations.get(name);
    if (!station) throw new Refusal(`there is no station called ${name}`);
    return station;
  }

  /** @param {string} name */
  bikesAt(name) {
    const station = this.station(name);
    return station.classic + station.electric;
  }

  /** @param {number} amount */
  topUp(amount) {
    if (amount < 500) throw new Refusal("the least top-up is 500");
    this.credit += amount;
  }

  /**
   * @param {Kind} kind
   * @param {string} name
   */
  unlock(kind, name) {
    const station = this.station(name);
    if (this.ride) throw new Refusal("one bike at a time");
    if (this.credit < UNLOCKING) throw new Refusal("top up first");
    if (station[kind] === 0) throw new Refusal(`no ${kind} bike is here`);
    station[kind] -= 1;
    this.ride = { kind, minutes: 0 };
  }

  /** @param {number} minutes */
  pass(minutes) {
    if (this.ride) this.ride.minutes += minutes;
  }

  /** @param {string} name */
  dock(name) {
    const station = this.station(name);
    if (!this.ride) throw new Refusal("no bike is out");
    if (this.bikesAt(name) === station.docks) throw new Refusal("this station is full");
    this.lastFare = this.#fare(this.ride.kind, this.ride.minutes);
    this.credit -= this.lastFare;
    if (this.bikesAt(name) === 0) this.credit += BONUS_FOR_AN_EMPTY_STATION;
    station[this.ride.kind] += 1;
    this.ride = undefined;
  }

  /**
   * @param {Kind} kind
   * @param {number} minutes
   */
  #fare(kind, minutes) {
    const free = this.hasPass && kind === "classic" ? FREE_MINUTES_WITH_A_PASS : 0;
    const unlocking = this.hasPass ? 0 : UNLOCKING;
    return Math.min(MOST_FOR_A_RIDE, unlocking + Math.max(0, minutes - free) * EACH_MINUTE[kind]);
  }
}
