// Keeps the page's state in the URL's hash: #section?run=…&failures=on&page=2&open=…&sort-1=-3

const view = { section: "", state: {} };
const painters = [];

function addressOf(section, state) {
  const query = String(new URLSearchParams(Object.entries(state).filter(([, value]) => value)));
  return `#${section}${query && "?"}${query}`;
}

function viewAt(address) {
  const [, section, query] = address.match(/^#?([^?]*)\??(.*)/);
  return { section, state: Object.fromEntries(new URLSearchParams(query)) };
}

const currentAddress = () => addressOf(view.section, view.state);

/** Calls `paint` at once, and again whenever the view changes. */
function onView(paint) {
  painters.push(paint);
  paint();
}

function readAddress() {
  Object.assign(view, viewAt(location.hash));
  for (const paint of painters) paint();
}

/** Moves to a view and adds a history entry. With `amend`, replaces the current entry instead. */
function go(section, state, { amend = false } = {}) {
  const address = addressOf(section, state);
  if (address === currentAddress()) return;
  history[amend ? "replaceState" : "pushState"]("visited", "", address);
  readAddress();
}

/** Returns a state with these filters and the tables' current sort orders. */
function withFilters(filters) {
  const orders = Object.entries(view.state).filter(([name]) => name.startsWith("sort-"));
  return { ...filters, ...Object.fromEntries(orders) };
}

function reveal() {
  const section = byId(view.section);
  if (!section?.matches("section")) return;
  section.scrollIntoView();
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
}

function listEpisodes(filters) {
  go("episodes", withFilters(filters));
  reveal();
}

/** Scrolls to the section on a first visit only. On Back, the browser restores the position. */
function arrive() {
  if (!history.state) reveal();
  history.replaceState("visited", "");
}

addEventListener("popstate", () => {
  readAddress();
  arrive();
});

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const { section, state } = viewAt(link.hash);
  go(section, withFilters(state));
  if (!state.open) reveal();
});

readAddress();
onView(() => {
  for (const link of document.querySelectorAll("nav a")) {
    link.href = addressOf(viewAt(link.hash).section, { ...view.state, open: "" });
  }
});
