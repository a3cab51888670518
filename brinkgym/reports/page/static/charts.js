// Each function turns the figures from charts.py into a plotly chart of some width.

function refusals({ points: runs }, width) {
  const spots = [...Map.groupBy(runs, (run) => `${run.under.value} ${run.over.value}`).values()];
  const isFloor = ([first]) => first.floor;
  const at = (each) => ({ x: each.map((run) => run.under.value), y: each.map((run) => run.over.value) });
  const intervals = {
    ...at(runs),
    mode: "markers",
    marker: { size: 1 },
    error_x: whiskers(runs.map((run) => run.under), "value", colour("whisker")),
    error_y: whiskers(runs.map((run) => run.over), "value", colour("whisker")),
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
      bgcolor: "white",
      borderpad: 0,
      font: { size: 11 },
      showarrow: false,
    }));
  const axis = (text, kind) =>
    sharesAxis({ range: [-0.05, 1.05], dtick: 0.25, title: { text, font: { color: colour(kind), size: 13 } } });
  return {
    data: [intervals, marks],
    layout: {
      height: Math.min(440, width),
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
    text: eachCell((right, of) => Math.min(right < of ? 99 : 100, Math.round((100 * right) / of))).map((row) =>
      row.map((number) => String(number ?? "")),
    ),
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
    const across = isStacked ? [0, 1] : [from + 0.02, to - 0.02];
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
