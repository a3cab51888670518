// What the charts share: colours, labels and axes.

const STYLE = getComputedStyle(document.body);
const colour = (name) => STYLE.getPropertyValue(`--${name.toLowerCase().replace(" ", "-")}`);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const withInterval = ({ value, low, high }) => `${percent(value)} (${percent(low)} to ${percent(high)})`;
const isNarrow = (width) => width < 640;
const CHARACTER_WIDTH = 6.6;

/** Escapes a label, since plotly would interpret HTML tags and entities in it. */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Wraps to at most `most` lines, keeping the last, since a run's name ends in its levels. */
function wrapped(text, length, most) {
  const upTo = `[^]{1,${length}}`;
  const lines = text.match(new RegExp(`${upTo}(?: |$)|${upTo}(?<=[-:/=])|${upTo}`, "gu")) ?? [""];
  const kept = lines.length > most ? [...lines.slice(0, most - 1), `…${lines.at(-1)}`] : lines;
  return kept.map((line) => line.trim());
}

const label = (text, length, most) => wrapped(text, length, most).map(escaped).join("<br>");
const hover = (name, ...lines) => [`<b>${label(name, 48, 4)}</b>`, ...lines].join("<br>");

/** Returns a y axis with these row names, and the left margin and height that it needs. */
function rowsOf(names, width) {
  const length = isNarrow(width) ? 20 : 44;
  const lines = names.map((name) => wrapped(name, length, 3));
  const axis = {
    tickvals: names.map((_, row) => row),
    ticktext: names.map((name) => label(name, length, 3)),
    range: [names.length - 0.5, -0.5],
    ticklabelstandoff: 8,
    showgrid: false,
    zeroline: false,
    fixedrange: true,
    automargin: true,
  };
  return {
    axis,
    left: 20 + CHARACTER_WIDTH * Math.max(...lines.flat().map((line) => line.length)),
    height: names.length * (12 + 15 * Math.max(...lines.map((each) => each.length))),
  };
}

const axisTitle = (text) => ({ text, font: { size: 12 }, standoff: 6 });

const sharesAxis = (more) => ({
  tickformat: ".0%",
  gridcolor: colour("rule"),
  zeroline: false,
  automargin: true,
  ...more,
});

function whiskers(estimates, middle, color) {
  return {
    array: estimates.map((each) => each.high - each[middle]),
    arrayminus: estimates.map((each) => each[middle] - each.low),
    color,
    thickness: 1.5,
    width: 0,
  };
}
