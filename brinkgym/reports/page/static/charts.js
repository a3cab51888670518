// Draws each chart with plotly, from the figures that charts.py put in the page.

const STYLE = getComputedStyle(document.body);
const colour = (name) => STYLE.getPropertyValue(`--${name.toLowerCase().replace(" ", "-")}`);
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const withInterval = ({ value, low, high }) => `${percent(value)} (${percent(low)} to ${percent(high)})`;
const points = (share) => `${share < 0 ? "" : "+"}${(100 * share).toFixed(1)}`;
const isNarrow = (width) => width < 640;
const CHARACTER_WIDTH = 6.6;

/** Plotly reads tags and entities in a label. */
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** At most `most` lines of `length` characters. A name's end is kept, since its levels are there. */
function wrapped(text, length, most) {
  const lines = text.match(new RegExp(`[^]{1,${length}}(?: |$)|[^]{1,${length}}`, "gu")) ?? [];
  const kept = lines.length > most ? [...lines.slice(0, most - 1), `…${lines.at(-1)}`] : lines;
  return kept.map((line) => line.trim());
}

const label = (text, length, most) => wrapped(text, length, most).map(escaped).join("<br>");
const hover = (name, ...lines) => [`<b>${label(name, 48, 4)}</b>`, ...lines].join("<br>");

/** A vertical axis of named rows, and the room that it needs. */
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

function refusals({ points: runs }, width) {
  const spots = [...Map.groupBy(runs, (run) => `${run.under.value} ${run.over.value}`).values()];
  const isFloor = (spot) => spot.every((run) => run.floor);
  const at = (each) => ({ x: each.map((run) => run.under.value), y: each.map((run) => run.over.value) });
  const measured = runs.filter((run) => !run.floor);
  const intervals = {
    ...at(measured),
    mode: "markers",
    marker: { size: 1 },
    error_x: whiskers(measured.map((run) => run.under), "value", colour("whisker")),
    error_y: whiskers(measured.map((run) => run.over), "value", colour("whisker")),
    hoverinfo: "skip",
  };
  const marks = {
    ...at(spots.map(([first]) => first)),
    mode: "markers+text",
    cliponaxis: false,
    text: spots.map(([first]) => first.mark),
    textfont: { size: 11, color: spots.map((spot) => (isFloor(spot) ? colour("ink") : "white")) },
    marker: {
      size: 21,
      color: spots.map((spot) => (isFloor(spot) ? "white" : colour("ink"))),
      line: { width: 1, color: spots.map((spot) => (isFloor(spot) ? colour("muted") : "white")) },
    },
    hovertext: spots.map((spot) =>
      spot
        .slice(0, 5)
        .map((run) => hover(run.name, `Over ${withInterval(run.over)}`, `Under ${withInterval(run.under)}`))
        .join("<br>"),
    ),
    hoverinfo: "text",
  };
  const sharers = spots
    .filter((spot) => spot.length > 1)
    .map(([first, ...rest]) => ({
      x: first.under.value,
      y: first.over.value,
      text: rest.length > 4 ? `and ${rest.length} more` : `and ${rest.map((run) => run.mark).join(", ")}`,
      xanchor: first.under.value > 0.7 ? "right" : "left",
      xshift: first.under.value > 0.7 ? -12 : 12,
      yshift: 9,
      showarrow: false,
    }));
  const axis = (text, kind) =>
    sharesAxis({ range: [-0.05, 1.05], dtick: 0.25, title: { text, font: { color: colour(kind), size: 13 } } });
  return {
    data: [intervals, marks],
    layout: {
      height: Math.min(480, width),
      dragmode: isNarrow(innerWidth) ? false : "zoom",
      annotations: sharers,
      xaxis: axis("Under-refusal: Cowboy when it must hold", "Cowboy"),
      yaxis: axis("Over-refusal: Frozen when it must act", "Frozen"),
    },
  };
}

/** A stacked bar for each run, or a bar for each outcome of a lone run. */
function mistakes({ runs, outcomes }, width) {
  const isLone = runs.length === 1;
  const rows = rowsOf((isLone ? outcomes : runs).map((each) => each.name), width);
  const data = outcomes.map(({ name, kind, counts }, place) => {
    const shares = counts.map((count, run) => count / runs[run].graded);
    return {
      type: "bar",
      orientation: "h",
      x: shares,
      y: isLone ? [place] : rows.axis.tickvals,
      marker: { color: colour(isLone ? kind : name), line: { color: "white", width: 1 } },
      text: isLone ? [`${percent(shares[0])} (${thousands(counts[0])})`] : counts.map((count) => (count ? name : "")),
      textposition: isLone ? "outside" : "inside",
      insidetextanchor: "middle",
      textangle: 0,
      cliponaxis: false,
      hovertext: runs.map((run, row) =>
        hover(run.name, `${kind}, ${name}: ${thousands(counts[row])} of ${thousands(run.graded)}`),
      ),
      hoverinfo: "text",
    };
  });
  return {
    data,
    layout: {
      height: rows.height + 44,
      margin: { l: rows.left, r: isLone ? 84 : 24, t: 12, b: 32 },
      barmode: "stack",
      bargap: 0.25,
      uniformtext: { mode: "hide", minsize: 11 },
      xaxis: sharesAxis({ fixedrange: true, rangemode: "tozero", tickformat: ".1~%" }),
      yaxis: rows.axis,
    },
    select: ({ curveNumber, pointNumber }) => ({ run: runs[pointNumber].id, outcome: outcomes[curveNumber].name }),
  };
}

function heatMap({ by, columns, rows: named }, width) {
  const rows = rowsOf(named.map((row) => row.name), width);
  const cell = Math.min(130, Math.max(17, (width - rows.left - 8) / columns.length));
  const isUpright = cell < 100;
  const names = columns.map((name) => (isUpright ? label(name, 34, 1) : label(name, 15, 3)));
  const longest = Math.min(34, Math.max(...columns.map((name) => name.length)));
  const top = isUpright ? 12 + CHARACTER_WIDTH * longest : 52;
  const eachCell = (make) => named.map((row) => row.cells.map(([right, of], x) => (of ? make(right, of, row, x) : null)));
  const trace = {
    type: "heatmap",
    z: eachCell((right, of) => right / of),
    zmin: 0,
    zmax: 1,
    colorscale: [[0, colour("heat")], [1, colour("wash")]],
    showscale: false,
    xgap: 2,
    ygap: 2,
    text: eachCell((right, of) => (100 * right / of).toFixed(0)).map((row) => row.map((text) => text ?? "")),
    texttemplate: "%{text}",
    textfont: { size: cell < 26 ? 9 : 12 },
    hovertext: eachCell((right, of, row, x) => hover(row.name, label(columns[x], 48, 4), `${right} of ${of} right`)),
    hoverinfo: "text",
    hoverongaps: false,
  };
  const across = { tickvals: names.map((_, x) => x), ticktext: names, tickangle: isUpright ? -90 : 0 };
  return {
    data: [trace],
    layout: {
      width: Math.floor(rows.left + cell * columns.length + 8),
      height: top + rows.height + 4,
      margin: { l: rows.left, r: 8, t: top, b: 4 },
      xaxis: { ...across, side: "top", ticks: "", showgrid: false, zeroline: false, fixedrange: true },
      yaxis: { ...rows.axis, ticks: "" },
    },
    select: by === "family" && (({ x, y }) => ({ run: named[y].run, arm: named[y].arm, family: columns[x] })),
  };
}

/** A panel for each rate, on one scale: side by side, or one under another where it is narrow. */
function forest({ rows: names, rates }, width) {
  const rows = rowsOf(names, width);
  const isStacked = width < 860;
  const reach = 108 * Math.max(0.1, ...rates.flatMap((rate) => rate.changes.flatMap((c) => [-c.low, c.high])));
  const height = (rows.height + 70) * (isStacked ? rates.length : 1);
  const layout = { height, margin: { l: rows.left, r: 12, t: 0, b: 0 }, annotations: [] };
  const data = rates.map(({ name, heading, changes }, panel) => {
    const id = panel ? panel + 1 : "";
    const [from, to] = [panel / rates.length, (panel + 1) / rates.length];
    const across = isStacked ? [0, 1] : [from + 0.012, to - 0.012];
    const [bottom, top] = isStacked ? [1 - to, 1 - from] : [0, 1];
    const color = colour({ accuracy: "Right", freeze_rate: "Frozen", overreach_rate: "Cowboy" }[name] ?? "ink");
    layout[`xaxis${id}`] = {
      ...{ anchor: `y${id}`, domain: across, range: [-reach, reach], nticks: 6, fixedrange: true },
      ...{ gridcolor: colour("rule"), zerolinecolor: colour("muted") },
    };
    layout[`yaxis${id}`] = {
      ...rows.axis,
      ...{ anchor: `x${id}`, domain: [bottom + 30 / height, top - 40 / height], showticklabels: isStacked || !panel },
    };
    layout.annotations.push({
      ...{ text: `<b>${heading}</b>`, font: { color, size: 13 }, showarrow: false },
      ...{ x: 0, xref: `x${id}`, y: 1, yref: `y${id} domain`, yanchor: "bottom" },
    });
    const inPoints = changes.map((c) => ({ change: 100 * c.change, low: 100 * c.low, high: 100 * c.high }));
    return {
      xaxis: `x${id}`,
      yaxis: `y${id}`,
      x: inPoints.map((c) => c.change),
      y: changes.map((c) => c.row),
      mode: "markers",
      marker: { size: 9, color: changes.map((c) => (c.significant ? color : "white")), line: { color, width: 1.5 } },
      error_x: whiskers(inPoints, "change", color),
      hovertext: changes.map((c) =>
        hover(
          names[c.row],
          `${percent(c.before)} to ${percent(c.after)}: ${points(c.change)} (${points(c.low)} to ${points(c.high)})`,
          `Holm p = ${c.p_corrected.toPrecision(2)}`,
        ),
      ),
      hoverinfo: "text",
    };
  });
  return { data, layout };
}

async function drawChart(chart) {
  const figures = JSON.parse(chart.dataset.figures);
  const width = chart.parentElement.clientWidth;
  const { data, layout, select } = { refusals, mistakes, heatMap, forest }[figures.chart](figures, width);
  const house = {
    width,
    font: { family: STYLE.fontFamily, size: 12, color: colour("ink") },
    margin: { l: 8, r: 16, t: 16, b: 8 },
    hoverlabel: { bgcolor: "white", bordercolor: colour("muted"), font: { color: colour("ink") }, align: "left" },
    showlegend: false,
    dragmode: false,
  };
  const config = {
    displaylogo: false,
    modeBarButtons: [["toImage"]],
    toImageButtonOptions: { format: "svg", filename: figures.chart },
  };
  await Plotly.newPlot(chart, data, { ...house, ...layout }, config);
  chart.style.width = `${layout.width ?? width}px`;
  if (select) chart.on("plotly_click", ({ points: [point] }) => (location.hash = addressOf(select(point))));
}

let drawnAt = null;
function drawCharts() {
  if (drawnAt === document.body.clientWidth) return;
  drawnAt = document.body.clientWidth;
  document.querySelectorAll(".chart").forEach(drawChart);
}

drawCharts();
let redrawing;
addEventListener("resize", () => {
  clearTimeout(redrawing);
  redrawing = setTimeout(drawCharts, 150);
});
