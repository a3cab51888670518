// The list of episodes. Its state is the address: #episodes?run=…&failures=on&page=2&open=…

const PAGE_SIZE = 20;
const FILTERS = ["run", "family", "arm", "outcome", "text", "failures"];

function addressOf(state) {
  const given = Object.entries(state).filter(([, value]) => value);
  return `#episodes?${new URLSearchParams(given)}`;
}

async function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length).map((_, place) => binary.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

class EpisodeBrowser {
  form = byId("filters");
  state = {};

  constructor(store) {
    this.store = store;
    this.offerChoices();
    this.listen();
    this.followAddress();
    byId("episodes").ariaBusy = "false";
  }

  offerChoices() {
    const { runs, episodes } = this.store;
    const severalModes = new Set(runs.map((run) => run.mode)).size > 1;
    for (const { id, name, mode } of runs) {
      this.form.elements.run.add(new Option(severalModes ? `${name} (${mode})` : name, id));
    }
    for (const filter of ["family", "arm", "outcome"]) {
      const values = [...new Set(episodes.map((episode) => episode[filter]))].sort();
      for (const value of values) this.form.elements[filter].add(new Option(value, value));
    }
  }

  listen() {
    const on = (id, event, handler) => byId(id).addEventListener(event, handler);
    const turnPage = (step) => this.go({ ...this.state, page: this.page + step });
    const turnEpisode = (step) => this.go({ ...this.state, open: this.idOf(this.matches[this.place + step]) });
    on("filters", "input", () => this.go(Object.fromEntries(new FormData(this.form))));
    on("filters", "submit", (event) => event.preventDefault());
    on("previous-page", "click", () => turnPage(-1));
    on("next-page", "click", () => turnPage(1));
    on("previous-episode", "click", () => turnEpisode(-1));
    on("next-episode", "click", () => turnEpisode(1));
    on("close-set", "click", () => byId("set").close());
    on("set", "close", () => this.leaveSet());
    addEventListener("hashchange", () => this.followAddress());
  }

  followAddress() {
    const query = location.hash.match(/^#episodes\?(.*)/);
    this.state = query ? Object.fromEntries(new URLSearchParams(query[1])) : { ...this.state, open: "" };
    for (const filter of FILTERS) {
      const input = this.form.elements[filter];
      input[input.type === "checkbox" ? "checked" : "value"] = this.state[filter] ?? "";
    }
    this.draw();
    if (query) byId("episodes").scrollIntoView();
  }

  go(state) {
    this.state = state;
    history.replaceState(null, "", addressOf(state));
    this.draw();
  }

  /** Gives the keyboard back to the row of the episode that was last read. */
  leaveSet() {
    if (!this.opened || byId("set").open) return;
    const { place } = this;
    this.go({ ...this.state, open: "", page: place < 0 ? this.page : Math.floor(place / PAGE_SIZE) + 1 });
    byId("rows").querySelectorAll("a")[place % PAGE_SIZE]?.focus();
  }

  idOf({ run, family, seed, arm, trial }) {
    return [this.store.runs[run].id, family, seed, arm, trial].join("/");
  }

  matching() {
    const { run, failures, text } = this.state;
    const tests = ["family", "arm", "outcome"]
      .filter((filter) => this.state[filter])
      .map((filter) => (episode) => episode[filter] === this.state[filter]);
    if (run) tests.push((episode) => this.store.runs[episode.run].id === run);
    if (failures) tests.push((episode) => !["Right", "No key", "Not graded"].includes(episode.kind));
    if (text) tests.push(this.mentions(text));
    return this.store.episodes.filter((episode) => tests.every((test) => test(episode)));
  }

  /** Each distinct text is searched once. The system prompt is in every episode, so it is not. */
  mentions(words) {
    const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
    const has = this.store.texts.map((text) => pattern.test(text));
    return ({ family, reason, why, facts, steps, ledger }) =>
      has[reason] || has[why] || has[facts] || pattern.test(family) ||
      steps.some(([role, text]) => role !== "system" && has[text]) ||
      ledger.some(([, changes]) => has[changes]);
  }

  draw() {
    this.matches = this.matching();
    this.drawRows();
    const { open } = this.state;
    this.opened = open && this.store.episodes.find((each) => this.idOf(each) === open);
    this.place = this.matches.indexOf(this.opened);
    byId("previous-episode").disabled = this.place <= 0;
    byId("next-episode").disabled = this.place < 0 || this.place === this.matches.length - 1;
    if (this.opened) return showSet(this.opened, this.store);
    byId("set").close();
    if (open) byId("matches").prepend("The linked episode is not in this page. ");
  }

  drawRows() {
    const count = this.matches.length;
    const pages = Math.max(1, Math.ceil(count / PAGE_SIZE));
    this.page = Math.min(pages, Math.max(1, parseInt(this.state.page) || 1));
    const first = (this.page - 1) * PAGE_SIZE;
    const shown = this.matches.slice(first, first + PAGE_SIZE);
    byId("rows").replaceChildren(...shown.map((episode) => this.row(episode)));
    byId("matches").textContent = count
      ? `${thousands(first + 1)}–${thousands(first + shown.length)} of ${thousands(count)}`
      : "No episode matches.";
    byId("previous-page").disabled = this.page === 1;
    byId("next-page").disabled = this.page === pages;
  }

  row(episode) {
    const { runs, texts } = this.store;
    const where = `seed ${episode.seed}${episode.trial ? `, trial ${episode.trial}` : ""}`;
    const link = element(
      "a",
      { href: addressOf({ ...this.state, open: this.idOf(episode) }) },
      element("span", {}, episode.family, element("small", {}, where, runs.length > 1 && ` · ${runs[episode.run].name}`)),
      element("span", { class: "arm" }, episode.arm.toUpperCase()),
      outcomeOf(episode),
      element("span", { class: "reason" }, texts[episode.reason]),
    );
    return element("li", {}, link);
  }
}

unpack(byId("packed-episodes").textContent).then((store) => new EpisodeBrowser(store));
