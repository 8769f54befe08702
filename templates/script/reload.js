// Under `rulebook serve`, reloads the page where it stands after each build.

/** How many milliseconds another page gets to arrive, once the server can answer. */
const TIME_TO_LEAVE = 3000;

const shownBuild = document.currentScript?.dataset.build;
const isErrorPage = !document.querySelector("header");
/** An error page in between would make the browser forget the position, so we keep it ourselves. */
const scrollKey = "rulebook-scroll:" + location.pathname;

/** @type {EventSource | undefined} */
let builds;
let isLeaving = false;
let waitCount = 0;

/** Browsers allow few connections to one server, so only a visible tab holds one. */
function listenForBuilds() {
  builds?.close();
  if (document.hidden) return;
  builds = new EventSource("/_rulebook/builds");
  builds.onmessage = reloadIfNewer;
}

/** @param {MessageEvent} message */
async function reloadIfNewer(message) {
  if (message.data === shownBuild) return;
  if (isLeaving && !(await staysOnThisPage())) return;

  // An open editor cancels this event, to put the reload off.
  const mayReload = dispatchEvent(new Event("rulebook-built", { cancelable: true }));
  if (!mayReload) return;

  if (!isErrorPage) sessionStorage.setItem(scrollKey, String(scrollY));
  location.reload();
}

/**
 * A link that is clicked during a build waits for that build, and a reload would cancel it.
 * If this page is still here afterwards, the link was a download, or the reader has stopped it.
 */
async function staysOnThisPage() {
  const ownWait = ++waitCount;
  await fetch(location.href, { method: "HEAD" }).catch(() => undefined);
  await new Promise((resolve) => setTimeout(resolve, TIME_TO_LEAVE));

  // After a newer build, that one's wait decides.
  if (ownWait !== waitCount) return false;
  isLeaving = false;
  return true;
}

function restoreScrollPosition() {
  const top = sessionStorage.getItem(scrollKey);
  if (!top || isErrorPage) return;
  scrollTo(0, Number(top));
  sessionStorage.removeItem(scrollKey);
}

function prepareToLeave() {
  isLeaving = true;
  history.scrollRestoration = sessionStorage.getItem(scrollKey) ? "manual" : "auto";
}

addEventListener("pageshow", restoreScrollPosition);
addEventListener("pageshow", listenForBuilds);
addEventListener("beforeunload", prepareToLeave);
document.addEventListener("visibilitychange", listenForBuilds);
