// Replays a scenario's pictures on one board.
import { all, make } from "./dom.js";
import { animate } from "./motion.js";
import { addressOf, keep, kept, remembered } from "./place.js";

/** In milliseconds: 250 words a minute, and a moment for any picture. */
const TIME_FOR_A_WORD = 240;
const LEAST_TIME = 1300;
const LONG_CAPTION = 60;

/** @param {Element} figure */
function wordCount(figure) {
  return figure.querySelector("figcaption")?.textContent?.trim().split(/\s+/).length ?? 0;
}

/**
 * @param {HTMLElement} figure that is no board
 * @param {HTMLElement} board the last before it
 * @returns {HTMLElement} what stands in the board's place. An old board must never pass for the present one.
 */
function inPlaceOfBoard(figure, board) {
  const turn = figure.closest(".turn");
  if (turn?.id && !turn.contains(board)) return make("p", {}, "This turn has no picture of the board.");
  const copy = /** @type {HTMLElement} */ (board.cloneNode(true));
  copy.querySelector("figcaption")?.replaceChildren("An earlier picture");
  if (turn?.contains(board)) copy.querySelector("figcaption")?.remove();
  else copy.classList.add("earlier");
  return copy;
}

/**
 * @param {HTMLElement} scenario
 * @returns {((place: Element) => HTMLElement) | undefined} opens the player at a turn or a step, and returns it
 */
export function addPlayer(scenario) {
  const figures = all(scenario, ":scope > .turn figure");
  const boards = figures.filter((figure) => figure.matches(".board"));
  if (boards.length < 2) return undefined;
  let at = 0;
  /** @type {number | undefined} */
  let timer;

  /** @type {(label: string, keys: string, onclick: () => void) => HTMLButtonElement} */
  const button = (label, keys, onclick) => make("button", { type: "button", title: keys, onclick }, label);
  const toggle = button("Play", "Space", togglePlaying);
  const link = make("a", { title: "Link to this turn" });
  const scrubber = make("input", { type: "range", max: String(figures.length - 1), ariaLabel: "Position", oninput: () => go(Number(scrubber.value)) });
  const speeds = [0.5, 1, 2, 4].map((value) => make("option", { value: String(value), selected: value === Number(remembered("speed") ?? 1) }, value + "×"));
  const speed = make("select", { ariaLabel: "Speed", onchange: changeSpeed }, ...speeds);
  const screen = make("div", { className: "screen", ariaLive: "polite" });
  const steps = [button("Back", "Left arrow", () => go(at - 1)), button("Step", "Right arrow", () => go(at + 1))];
  const controls = make("div", { className: "controls" }, toggle, ...steps, scrubber, speed, link);
  const player = make("div", { className: "player", tabIndex: 0, role: "group", ariaLabel: "Replay. Space plays, and the arrow keys step." }, controls, screen);

  /**
   * @param {number} wanted
   * @returns {number} how many milliseconds its motion takes
   */
  function show(wanted) {
    const isNext = wanted === at + 1 && wanted < figures.length;
    at = Math.max(0, Math.min(wanted, figures.length - 1));
    const picture = /** @type {HTMLElement} */ (figures[at].cloneNode(true));
    const lastBoard = figures.findLast((figure, index) => index < at && figure.matches(".board"));
    picture.classList.toggle("long", wordCount(picture) > LONG_CAPTION);
    screen.replaceChildren(...(lastBoard && !picture.matches(".board") ? [inPlaceOfBoard(figures[at], lastBoard)] : []), picture);
    const turn = figures[at].closest(".turn");
    link.textContent = turn?.id ? (turn.firstElementChild?.textContent ?? "") : `${at + 1} of ${figures.length}`;
    link.href = `?view=animated#${encodeURIComponent(turn?.id || scenario.id)}`;
    scrubber.value = String(at);
    scrubber.ariaValueText = `${link.textContent}: ${picture.firstElementChild?.textContent}`;
    // After a turn that went undrawn, the last board is not how this one began.
    const between = figures.slice(lastBoard ? figures.indexOf(lastBoard) : at, at);
    const hasGap = between.some((figure) => figure.closest(".turn[id]:not(:has(.board))"));
    return isNext ? animate(picture, hasGap ? undefined : lastBoard, Number(speed.value)) : 0;
  }

  /** Makes the address that of the turn on screen. */
  function follow() {
    const parameters = { view: "animated", speed: speed.value === "1" ? "" : speed.value };
    const address = addressOf(parameters, figures[at].closest(".turn")?.id || scenario.id);
    keep({ pictures: { ...kept().pictures, [scenario.id]: at } }, address);
  }

  function changeSpeed() {
    remembered("speed", speed.value);
    follow();
  }

  function togglePlaying() {
    if (timer) pause();
    else play();
    player.scrollIntoView({ block: "nearest" });
  }

  function pause() {
    clearTimeout(timer);
    timer = undefined;
    toggle.textContent = "Play";
  }

  function play() {
    const motion = show(at === figures.length - 1 ? 0 : at + 1);
    toggle.textContent = "Pause";
    follow();
    const reading = Math.max(LEAST_TIME, wordCount(figures[at]) * TIME_FOR_A_WORD) / Number(speed.value);
    timer = self.setTimeout(play, Math.max(reading, motion + LEAST_TIME / Number(speed.value)));
    if (at === figures.length - 1 || !player.offsetParent) pause();
  }

  /** @param {number} wanted */
  function go(wanted) {
    pause();
    show(wanted);
    follow();
    player.scrollIntoView({ block: "nearest" });
  }

  player.onkeydown = (event) => {
    const wanted = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: figures.length - 1 }[event.key];
    if (event.target === speed || event.altKey || event.ctrlKey || event.metaKey) return;
    if (wanted !== undefined) go(wanted);
    else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) toggle.click();
    else return;
    event.preventDefault();
  };

  /** @param {Element | null} place */
  function open(place) {
    const left = figures[kept().pictures?.[scenario.id] ?? -1];
    const inside = [left, ...figures].find((figure) => figure && place?.contains(figure));
    // A failure holds no picture, and opens at the end of the last turn that was played.
    at = figures.indexOf(inside ?? figures.findLast((figure) => figure.closest(".turn[id]")) ?? figures[figures.length - 1]);
    pause();
    show(at);
    return player;
  }

  scenario.querySelector(":scope > .step")?.before(player);
  at = kept().pictures?.[scenario.id] ?? 0;
  if (scenario.matches(".failed") && !at) open(null);
  else show(at);
  return open;
}
