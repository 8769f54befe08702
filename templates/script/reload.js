// Under `rulebook serve`: reloads the page, where it stands, after each build.

const shown = document.currentScript?.dataset.build;
const key = "rulebook-scroll:" + location.pathname;

// An error page in between would make the browser forget the position.
if (document.querySelector("header")) {
  const top = sessionStorage.getItem(key);
  sessionStorage.removeItem(key);
  if (top) addEventListener("load", () => scrollTo(0, Number(top)));
}

/** @type {EventSource | undefined} */
let builds;

// Browsers allow few connections to one server, so only a visible tab holds one.
function listen() {
  builds?.close();
  if (document.hidden) return;
  builds = new EventSource("/_rulebook/builds");
  builds.onmessage = ({ data }) => {
    if (data === shown) return;
    if (document.querySelector("header")) sessionStorage.setItem(key, String(scrollY));
    location.reload();
  };
}

document.addEventListener("visibilitychange", listen);
listen();
