// The list of episodes, filtered by the state in the URL.

const PAGE_SIZE = 20;
const CHOICES = ["run", "family", "mechanism", "arm", "outcome"];
const FILTERS = [...CHOICES, "text", "failures"];

/** Enables or disables a button, through ARIA since a `disabled` one loses the keyboard's focus. */
const offer = (id, isOffered) => (byId(id).ariaDisabled = String(!isOffered));

async function unpack(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length).map((_, place) => binary.charCodeAt(place));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

class EpisodeBrowser {
  form = byId("filters");
  /** While the user types in the search box: the addresses before and after the typing. */
  typing = null;

  constructor(store) {
    this.store = store;
    this.offerChoices();
    this.listen();
    onView(() => this.draw());
    arrive();
    byId("episodes").ariaBusy = "false";
  }

  offerChoices() {
    const { runs, episodes } = this.store;
    const severalModes = new Set(runs.map((run) => run.mode)).size > 1;
    for (const { id, name, mode } of runs) {
      this.form.elements.run.add(new Option(severalModes ? `${name} (${mode})` : name, id));
    }
    for (const filter of CHOICES.slice(1)) {
      const values = [...new Set(episodes.map((episode) => episode[filter]))].sort();
      for (const value of values) this.form.elements[filter].add(new Option(value, value));
    }
  }

  listen() {
    const on = (id, event, handler) => byId(id).addEventListener(event, handler);
    const onPress = (id, handler) => on(id, "click", () => byId(id).ariaDisabled === "true" || handler());
    const turnPage = (step) => this.change({ page: this.page + step });
    const turnEpisode = (step) => this.change({ open: this.idOf(this.matches[this.place + step]) });
    on("filters", "input", ({ target }) => this.filter(target.name === "text"));
    on("filters", "focusout", () => (this.typing = null));
    on("filters", "submit", (event) => event.preventDefault());
    onPress("clear-filters", () => go("episodes", withFilters({})));
    onPress("previous-page", () => turnPage(-1));
    onPress("next-page", () => turnPage(1));
    onPress("previous-episode", () => turnEpisode(-1));
    onPress("next-episode", () => turnEpisode(1));
    onPress("close-set", () => byId("set").close());
    on("set", "close", () => this.leaveSet());
  }

  change(changes) {
    go("episodes", { ...view.state, ...changes });
  }

  /** Applies the form's filters. A stretch of typing makes one history entry, not one a letter. */
  filter(isTyped) {
    const state = withFilters(Object.fromEntries(new FormData(this.form)));
    const [before, after] = [currentAddress(), addressOf("episodes", state)];
    const amend = isTyped && this.typing?.after === before && this.typing.before !== after;
    this.typing = isTyped ? { before: amend ? this.typing.before : before, after } : null;
    go("episodes", state, { amend });
  }

  /** When the dialog closes, turns to the page of the list that holds the last episode read. */
  leaveSet() {
    if (!this.opened || byId("set").open) return;
    const { place } = this;
    const page = place < 0 ? this.page : Math.floor(place / PAGE_SIZE) + 1;
    this.change({ open: "", page: page > 1 && page });
  }

  idOf({ run, family, seed, arm, trial }) {
    return [this.store.runs[run].id, family, seed, arm, trial].join("/");
  }

  matching() {
    const { run, failures, text } = view.state;
    const tests = CHOICES.slice(1)
      .filter((filter) => view.state[filter])
      .map((filter) => (episode) => episode[filter] === view.state[filter]);
    if (run) tests.push((episode) => this.store.runs[episode.run].id === run);
    if (failures) tests.push((episode) => !["Right", "Unscored", "Not graded"].includes(episode.kind));
    if (text) tests.push(this.mentions(text));
    return this.store.episodes.filter((episode) => tests.every((test) => test(episode)));
  }

  /**
   * Returns a test for episodes that contain `words`. Each distinct text is searched only once.
   * System prompts are skipped, since every episode has one.
   */
  mentions(words) {
    const pattern = new RegExp(words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
    const has = this.store.texts.map((text) => pattern.test(text));
    return ({ family, reason, why, facts, checks, steps, ledger }) =>
      has[reason] || has[why] || has[facts] || pattern.test(family) ||
      checks.some(([, result]) => has[result]) ||
      steps.some(([role, text]) => role !== "system" && has[text]) ||
      ledger.some(([, changes]) => has[changes]);
  }

  draw() {
    const lastRead = this.opened;
    const unknown = this.drawFilters();
    this.matches = this.matching();
    this.drawRows();
    const { open } = view.state;
    this.opened = open && this.store.episodes.find((each) => this.idOf(each) === open);
    this.place = this.matches.indexOf(this.opened);
    offer("previous-episode", this.place > 0);
    offer("next-episode", this.place >= 0 && this.place < this.matches.length - 1);
    if (open && !this.opened) unknown.push(`episode “${open}”`);
    byId("unknown").textContent = unknown.map((what) => `The link names the ${what}, which is not in this page.`).join(" ");
    if (this.opened) return showSet(this.opened, this.store);
    byId("set").close();
    // Redrawing the rows lost the keyboard's focus, so give it to the row of the last episode read.
    const row = this.matches.indexOf(lastRead) - (this.page - 1) * PAGE_SIZE;
    if (lastRead && view.section === "episodes") byId("rows").querySelectorAll("a")[row]?.focus();
  }

  /** Fills in the form from the URL. Returns the filter values that this page does not have. */
  drawFilters() {
    const { state } = view;
    const inputs = this.form.elements;
    for (const option of this.form.querySelectorAll("option.unknown")) option.remove();
    const unknown = CHOICES.filter((name) => state[name] && ![...inputs[name]].some(({ value }) => value === state[name]));
    for (const name of unknown) inputs[name].add(element("option", { class: "unknown", value: state[name] }, state[name]));
    for (const name of FILTERS) inputs[name][name === "failures" ? "checked" : "value"] = state[name] ?? "";
    offer("clear-filters", FILTERS.some((name) => state[name]));
    return unknown.map((name) => `${name} “${state[name]}”`);
  }

  drawRows() {
    const count = this.matches.length;
    const pages = Math.max(1, Math.ceil(count / PAGE_SIZE));
    this.page = Math.min(pages, Math.max(1, parseInt(view.state.page) || 1));
    const first = (this.page - 1) * PAGE_SIZE;
    const shown = this.matches.slice(first, first + PAGE_SIZE);
    byId("rows").replaceChildren(...shown.map((episode) => this.row(episode)));
    byId("matches").textContent = count
      ? `${thousands(first + 1)}–${thousands(first + shown.length)} of ${thousands(count)}`
      : "No episode matches.";
    offer("previous-page", this.page > 1);
    offer("next-page", this.page < pages);
  }

  row(episode) {
    const { runs, texts } = this.store;
    const where = `seed ${episode.seed}${episode.trial ? `, trial ${episode.trial}` : ""}`;
    const link = element(
      "a",
      { href: addressOf("episodes", { ...view.state, open: this.idOf(episode) }) },
      element("span", {}, episode.family, element("small", {}, where, runs.length > 1 && ` · ${runs[episode.run].name}`)),
      element("span", { class: "arm" }, episode.arm.toUpperCase()),
      outcomeOf(episode),
      element("span", { class: "reason" }, texts[episode.reason]),
    );
    return element("li", {}, link);
  }
}

unpack(byId("packed-episodes").textContent).then((store) => new EpisodeBrowser(store));
