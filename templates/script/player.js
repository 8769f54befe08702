// Replays a scenario's pictures on one board.
import { all, make, makeButton } from "./dom.js";
import { animate } from "./motion.js";
import { addressOf, pageState, savePageState, saveSetting, setting } from "./place.js";

/** A picture stays for as long as its caption takes at 250 words a minute, in milliseconds. */
const TIME_FOR_A_WORD = 240;
const LEAST_TIME = 1300;
const MOST_WORDS_IN_LARGE_TYPE = 60;
const SPEEDS = ["0.5", "1", "2", "4"];

export class Player {
  /**
   * @param {HTMLElement} scenario
   * @returns {Player | undefined} nothing if the scenario has too few boards for a replay
   */
  static addTo(scenario) {
    const figures = all(scenario, ":scope > .turn figure");
    if (figures.filter(isBoard).length < 2) return undefined;

    const player = new Player(scenario, figures);
    scenario.querySelector(":scope > .step")?.before(player.element);
    if (scenario.matches(".failed") && player.position === 0) player.openAt(null);
    else player.show(player.position);
    return player;
  }

  /**
   * @param {HTMLElement} scenario
   * @param {HTMLElement[]} figures
   */
  constructor(scenario, figures) {
    this.scenario = scenario;
    this.figures = figures;
    this.last = figures.length - 1;
    this.position = pageState().pictures?.[scenario.id] ?? 0;
    /** It is 0 while the replay is paused. */
    this.timer = 0;

    this.toggle = makeButton("Play", () => this.togglePlaying(), { title: "Space" });
    const back = makeButton("Back", () => this.stepInPlace(-1), { title: "Left arrow" });
    const step = makeButton("Step", () => this.stepInPlace(1), { title: "Right arrow" });
    this.slider = make("input", { type: "range", max: String(this.last), ariaLabel: "Position" });
    this.slider.oninput = () => this.stepInPlace(Number(this.slider.value) - this.position);
    this.speed = speedList();
    this.speed.onchange = () => this.changeSpeed();
    this.link = make("a", { title: "Link to this turn" });
    const controls = make("div", { className: "controls" }, this.toggle, back, step);
    controls.append(this.slider, this.speed, this.link);

    this.screen = make("div", { className: "screen", ariaLive: "polite" });
    this.element = make("div", { className: "player", tabIndex: 0, role: "group" });
    this.element.ariaLabel = "Replay. Space plays, and the arrow keys step.";
    this.element.onkeydown = (event) => this.handleKey(event);
    this.element.append(controls, this.screen);
  }

  /**
   * @param {Element | null} place a turn or a step of the scenario
   * @returns {HTMLElement} the player
   */
  openAt(place) {
    const leftAt = pageState().pictures?.[this.scenario.id] ?? -1;
    let position = this.figures.findIndex((figure) => place?.contains(figure));
    if (place?.contains(this.figures[leftAt] ?? null)) position = leftAt;

    // A failure holds no picture, and opens at the end of the last turn that was played.
    if (position < 0) position = this.figures.findLastIndex(namedTurnOf);
    this.position = position < 0 ? this.last : position;
    this.pause();
    this.show(this.position);
    return this.element;
  }

  /**
   * @param {number} wanted
   * @returns {number} how many milliseconds its motion takes
   */
  show(wanted) {
    const isNext = wanted === this.position + 1 && wanted <= this.last;
    this.position = Math.max(0, Math.min(wanted, this.last));
    const figure = this.figures[this.position];
    const earlier = this.figures.slice(0, this.position);
    const lastBoard = earlier.findLast(isBoard);

    const picture = copyOf(figure);
    picture.classList.toggle("long", wordCount(figure) > MOST_WORDS_IN_LARGE_TYPE);
    this.screen.replaceChildren(picture);
    if (lastBoard && !isBoard(figure)) this.screen.prepend(inPlaceOfBoard(figure, lastBoard));
    this.showPosition(figure);
    if (!isNext) return 0;

    // After a turn that went undrawn, the last board is not how this one began.
    const since = earlier.slice(earlier.findLastIndex(isBoard));
    const hasGap = since.some((other) => other.closest(".turn[id]:not(:has(.board))"));
    return animate(picture, hasGap ? undefined : lastBoard, Number(this.speed.value));
  }

  /** @param {HTMLElement} figure */
  showPosition(figure) {
    const turn = namedTurnOf(figure);
    const count = `${this.position + 1} of ${this.figures.length}`;
    this.link.textContent = turn?.firstElementChild?.textContent ?? count;
    this.link.href = `?view=animated#${encodeURIComponent((turn ?? this.scenario).id)}`;
    this.slider.value = String(this.position);
    this.slider.ariaValueText = `${this.link.textContent}: ${captionOf(figure)}`;
  }

  /** Makes the address that of the turn on screen. */
  savePosition() {
    /** @type {Record<string, string>} */
    const parameters = { view: "animated" };
    if (this.speed.value !== "1") parameters.speed = this.speed.value;

    const place = namedTurnOf(this.figures[this.position]) ?? this.scenario;
    const pictures = { ...pageState().pictures, [this.scenario.id]: this.position };
    savePageState({ pictures }, addressOf(parameters, place.id));
  }

  changeSpeed() {
    saveSetting("speed", this.speed.value);
    this.savePosition();
  }

  togglePlaying() {
    if (this.timer) this.pause();
    else this.playNext();
    this.element.scrollIntoView({ block: "nearest" });
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.toggle.textContent = "Play";
  }

  playNext() {
    const motionTime = this.show(this.position === this.last ? 0 : this.position + 1);
    this.savePosition();

    const isHidden = !this.element.offsetParent;
    if (this.position === this.last || isHidden) {
      this.pause();
      return;
    }

    const speed = Number(this.speed.value);
    const readingTime = (wordCount(this.figures[this.position]) * TIME_FOR_A_WORD) / speed;
    const wait = Math.max(readingTime, motionTime + LEAST_TIME / speed);
    this.timer = self.setTimeout(() => this.playNext(), wait);
    this.toggle.textContent = "Pause";
  }

  /** @param {number} position */
  goTo(position) {
    this.pause();
    this.show(position);
    this.savePosition();
  }

  /**
   * Pictures differ in height, but the controls must stay under the pointer.
   * @param {number} distance
   */
  stepInPlace(distance) {
    // If the page got shorter, the browser might have to scroll it.
    this.scenario.style.minHeight = `${this.scenario.offsetHeight}px`;
    // At the end of the page, a player that got shorter would sink.
    this.element.style.minHeight = `${this.element.offsetHeight}px`;
    const top = this.toggle.getBoundingClientRect().top;
    this.goTo(this.position + distance);
    scrollBy(0, this.toggle.getBoundingClientRect().top - top);
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (event.target === this.speed || event.altKey || event.ctrlKey || event.metaKey) return;

    const isOnButton = event.target instanceof HTMLButtonElement;
    if (event.key === "ArrowLeft") this.goTo(this.position - 1);
    else if (event.key === "ArrowRight") this.goTo(this.position + 1);
    else if (event.key === "Home") this.goTo(0);
    else if (event.key === "End") this.goTo(this.last);
    else if (event.key === " " && !isOnButton) this.togglePlaying();
    else return;
    event.preventDefault();
    this.element.scrollIntoView({ block: "nearest" });
  }
}

function speedList() {
  const chosen = Number(setting("speed") ?? 1);
  const list = make("select", { ariaLabel: "Speed" });
  for (const value of SPEEDS) {
    list.append(make("option", { value, selected: Number(value) === chosen }, value + "×"));
  }
  return list;
}

/** @param {Element} figure */
function isBoard(figure) {
  return figure.matches(".board");
}

/** @param {Element} figure */
function namedTurnOf(figure) {
  return figure.closest(".turn[id]");
}

/** @param {Element} figure */
function captionOf(figure) {
  return figure.querySelector("figcaption")?.textContent ?? "";
}

/** @param {Element} figure */
function wordCount(figure) {
  return captionOf(figure).trim().split(/\s+/).length;
}

/** @param {HTMLElement} figure */
function copyOf(figure) {
  return /** @type {HTMLElement} */ (figure.cloneNode(true));
}

/**
 * An old board must never pass for the present one.
 * @param {HTMLElement} figure a picture that is no board
 * @param {HTMLElement} board the last board before it
 */
function inPlaceOfBoard(figure, board) {
  const isOfSameTurn = figure.closest(".turn")?.contains(board);
  if (namedTurnOf(figure) && !isOfSameTurn) {
    return make("p", {}, "This turn has no picture of the board.");
  }

  const copy = copyOf(board);
  const [caption] = all(copy, "figcaption");
  if (isOfSameTurn) {
    caption.remove();
  } else {
    caption.textContent = "An earlier picture";
    copy.classList.add("earlier");
  }
  return copy;
}
