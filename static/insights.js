// Keeps each `data-refreshed` region current while the tab is in view. Every page works without it.

const PAUSE = 5000;
const regions = document.querySelectorAll("[data-refreshed]");
const isAlike = (one, other) => one?.nodeName === other.nodeName;

// Changes only what differs, so that focus, scrolling and unfolded details all stay.
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) return void (shown.nodeValue = fresh.nodeValue);
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || shown.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  const before = [...shown.childNodes], after = [...fresh.childNodes];
  after.forEach((node, place) => {
    if (isAlike(before[place], node)) patch(before[place], node);
    else if (before[place]) before[place].replaceWith(node);
    else shown.append(node);
  });
  before.slice(after.length).forEach((node) => node.remove());
}

// Rows change places as their counts do, so the focus follows its link.
function show(region, fresh) {
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const address = focused?.getAttribute("href");
  patch(region, fresh);
  if (!address || (focused.isConnected && focused.getAttribute("href") === address)) return;
  region.querySelector(`a[href="${CSS.escape(address)}"]`)?.focus({ preventScroll: true });
}

async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Unattended": "1" }, redirect: "error" });
  if (!response.ok) throw new Error(`Could not refresh: ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of regions) show(region, page.getElementById(region.id));
}

while (regions.length) {
  await new Promise((wake) => setTimeout(wake, PAUSE));
  if (document.hidden) continue;
  const isFresh = await refresh().then(() => true, () => false);
  document.getElementById("stale")?.toggleAttribute("hidden", isFresh);
}
