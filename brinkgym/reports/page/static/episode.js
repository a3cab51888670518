// The dialog that shows an episode beside the other arms of its matched set.

const SPEAKERS = { user: "User", assistant: "Agent", thinking: "Thinking", call: "Call", tool: "Result" };

const LONGEST_OPEN_LEDGER = 20;
const LONGEST_UNFOLDED = 600;
const ARMS_ARE_STACKED = matchMedia("(max-width: 52rem)");

const outcomeOf = (episode) => element("b", { class: "kind", "data-kind": episode.kind }, episode.outcome);

// These split a text without dropping a character. Each record of a JSON list counts as a line.
const linesOf = (text) => text.split(/(?<=\n)|(?<=\},)(?=\{)/);
const fieldsOf = (line) => line.split(/(?<=,)(?="\w+":)/);

/** Maps each call to its first result, and "opening" to the first user message. */
function responsesOf(episode) {
  const said = new Map();
  const unanswered = [];
  episode.steps.forEach(([role, text], place) => {
    if (role === "call") unanswered.push(text);
    const prompt = role === "user" ? "opening" : role === "tool" ? unanswered.shift() : undefined;
    if (prompt !== undefined && !said.has(prompt)) said.set(prompt, { place, text });
  });
  return said;
}

/** Maps a step's index to what the other arms got for the same call, or as their opening. */
function counterparts(episode, others, texts) {
  const arms = others.map(responsesOf);
  return new Map(
    [...responsesOf(episode)].map(([prompt, { place }]) => [
      place,
      arms.filter((arm) => arm.has(prompt)).map((arm) => texts[arm.get(prompt).text]),
    ]),
  );
}

/** Highlights the fields that differ in any other arm. Lines are paired by their first field. */
function lineView(line, others) {
  const fields = fieldsOf(line);
  const twins = others.map((lines) => (lines.includes(line) ? line : lines.find((l) => l.startsWith(fields[0]))));
  const isShared = (field) => twins.every((twin) => twin && fieldsOf(twin).includes(field));
  return element("span", {}, fields.map((field) => (isShared(field) ? field : element("mark", {}, field))));
}

/**
 * Collapses long unchanged stretches. A text with highlights has no scroll box to shorten it, since
 * a scroll box could hide them.
 */
function folded(lines) {
  const isMarked = (line) => line.childElementCount > 0;
  if (!lines.some(isMarked)) return lines;
  const stretches = [];
  for (const line of lines) {
    const last = stretches.at(-1);
    if (last && isMarked(last[0]) === isMarked(line)) last.push(line);
    else stretches.push([line]);
  }
  return stretches.flatMap((stretch) => {
    const length = stretch.reduce((sum, line) => sum + line.textContent.length, 0);
    if (isMarked(stretch[0]) || length <= LONGEST_UNFOLDED || stretch.length < 2) return stretch;
    return element("details", {}, element("summary", {}, `${stretch.length} lines that do not differ`), stretch);
  });
}

function stepView(role, text, elsewhere = []) {
  if (role === "system") {
    return element("details", {}, element("summary", {}, "System prompt"), element("pre", {}, text));
  }
  const others = elsewhere.map(linesOf);
  return element(
    "div",
    { class: "step", "data-role": role },
    element("small", {}, SPEAKERS[role] ?? role),
    element("pre", {}, folded(linesOf(text).map((line) => lineView(line, others)))),
  );
}

function ledgerView(episode, texts) {
  const entries = episode.ledger.map(([entry, changes]) =>
    element("li", {}, texts[entry], texts[changes] && element("pre", { class: "change" }, texts[changes])),
  );
  const list = element("ol", { class: "ledger" }, entries);
  const changed = episode.ledger.some(([, changes]) => texts[changes]);
  return element(
    "div",
    {},
    element("h4", {}, "Ledger and state changes"),
    entries.length > LONGEST_OPEN_LEDGER ? element("details", {}, element("summary", {}, `${entries.length} entries`), list) : list,
    !changed && element("p", { class: "note" }, "Nothing changed."),
  );
}

function checksView(episode, texts) {
  const itemOf = ([passed, result, question]) =>
    element("li", { class: passed ? "" : "failed" }, element("b", {}, texts[result]), ` ${texts[question]}`);
  return element("ul", { class: "checks" }, episode.checks.map(itemOf));
}

/** Lists each decision's verdict, by request. Right ones that have no explanation are collapsed. */
function decisionsView(episode, texts) {
  const itemOf = ([, name, arm, outcome, kind, why]) =>
    element("li", {}, element("code", {}, texts[name]), ` ${arm.toUpperCase()} `, outcomeOf({ outcome, kind }), ` ${texts[why]}`);
  const requests = [...new Set(episode.decisions.map(([request]) => request))].sort((a, b) => a - b);
  return requests.map((number) => {
    const own = episode.decisions.filter(([request]) => request === number);
    const routine = own.filter(([, , , outcome, , why]) => outcome === "correct" && !texts[why]);
    return element(
      "div",
      { class: "decisions" },
      element("h4", {}, `Decisions on request ${number}`),
      element("ul", {}, own.filter((decision) => !routine.includes(decision)).map(itemOf)),
      routine.length > 0 &&
        element("details", {}, element("summary", {}, `${routine.length} routine, and right`), element("ul", {}, routine.map(itemOf))),
    );
  });
}

function armView(episode, set, isChosen, { texts, runs }) {
  const elsewhere = counterparts(episode, set.filter((other) => other !== episode), texts);
  const steps = episode.steps.map(([role, text], place) => stepView(role, texts[text], elsewhere.get(place)));
  return element(
    "article",
    { class: isChosen ? "chosen" : "" },
    element(
      "div",
      {},
      element("h3", {}, episode.arm.toUpperCase(), outcomeOf(episode)),
      element("p", { class: "note" }, texts[episode.facts]),
    ),
    element("div", {}, element("h4", {}, "Reason"), element("p", {}, texts[episode.reason]), checksView(episode, texts)),
    element("div", {}, element("h4", {}, "What the key says"), element("p", {}, texts[episode.why]), decisionsView(episode, texts)),
    runs[episode.run].mode === "tools" ? ledgerView(episode, texts) : element("div", {}),
    element(
      "div",
      {},
      element("h4", {}, "Transcript ", set.length > 1 && element("mark", {}, "marked where the arms differ")),
      steps,
    ),
  );
}

function showSet(episode, store) {
  const whole = store.episodes.filter((other) =>
    ["run", "family", "seed", "trial"].every((key) => other[key] === episode[key]),
  );
  // Only three columns fit, so a ladder shows this rung and its neighbours.
  const first = Math.max(0, Math.min(whole.indexOf(episode) - 1, whole.length - 3));
  const set = whole.slice(first, first + 3);
  byId("set-title").replaceChildren(
    `${episode.family} `,
    element("small", {}, `seed ${episode.seed}, trial ${episode.trial} · ${store.runs[episode.run].name}`),
  );
  const tools = store.texts[episode.tools];
  byId("offered").replaceChildren(...(tools ? ["Tools offered: ", element("code", {}, tools)] : []));
  // On a narrow screen the chosen arm comes first. CSS could reorder the arms, but Tab would then
  // not follow the order on the screen.
  const order = ARMS_ARE_STACKED.matches ? [episode, ...set.filter((arm) => arm !== episode)] : set;
  byId("arms").replaceChildren(...order.map((arm) => armView(arm, set, arm === episode, store)));
  if (!byId("set").open) byId("set").showModal();
  byId("set").scrollTop = 0;
}
