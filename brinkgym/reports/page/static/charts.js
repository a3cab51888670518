// Each function turns one chart's data from charts.py into a plotly chart of the given width.

function refusals({ caption, points: runs }, width) {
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
    sharesAxis({ range: [-0.05, 1.05], dtick: 0.25, title: { text, font: { color: colour(kind), size: 12 } } });
  return {
    data: [intervals, marks],
    layout: {
      height: Math.min(440, Math.max(380, width)),
      dragmode: isNarrow(innerWidth) ? false : "zoom",
      annotations: sharers,
      xaxis: axis(label(caption.across, Math.floor(width / 8), 2), "Cowboy"),
      yaxis: axis(caption.down, "Frozen"),
    },
  };
}

/** A stacked bar for each run, or a bar for each outcome of a lone run. */
function mistakes({ caption, runs, outcomes }, width) {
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
      height: rows.height + 64,
      margin: { l: rows.left, r: isLone ? 84 : 24, t: 12, b: 52 },
      barmode: "stack",
      bargap: 0.25,
      uniformtext: { mode: "hide", minsize: 11 },
      xaxis: sharesAxis({ fixedrange: true, rangemode: "tozero", tickformat: ".1~%", title: axisTitle(caption.across) }),
      yaxis: rows.axis,
    },
    select: ({ curveNumber, pointNumber }) => ({ run: runs[pointNumber].id, outcome: outcomes[curveNumber].name }),
  };
}

/** One panel for each rate, on one scale. The panels are stacked if the page is narrow. */
function forest({ caption, ticks, rows: names, rates }, width) {
  const rows = rowsOf(names, width);
  const isStacked = (width - rows.left) / rates.length < 185;
  const reach = 1.12 * ticks.at(-1);
  const height = (Math.max(rows.height, 44 * names.length) + 90) * (isStacked ? rates.length : 1);
  const layout = { height, margin: { l: rows.left, r: 12, t: 0, b: 0 }, annotations: [] };
  const data = rates.map(({ heading, colour: hue, changes }, panel) => {
    const id = panel ? panel + 1 : "";
    const [from, to] = [panel / rates.length, (panel + 1) / rates.length];
    const across = isStacked ? [0, 1] : [from + 0.012, to - 0.012];
    const [bottom, top] = isStacked ? [1 - to, 1 - from] : [0, 1];
    const color = colour(hue);
    layout[`xaxis${id}`] = {
      ...{ anchor: `y${id}`, domain: across, range: [-reach, reach], tickvals: ticks, fixedrange: true },
      ...{ title: axisTitle(caption.across), tickangle: 0 },
      ...{ gridcolor: colour("rule"), zerolinecolor: colour("muted") },
    };
    layout[`yaxis${id}`] = {
      ...rows.axis,
      ...{ anchor: `x${id}`, domain: [bottom + 50 / height, top - 40 / height], showticklabels: isStacked || !panel },
    };
    layout.annotations.push({
      ...{ text: `<b>${heading}</b>`, font: { color, size: 13 }, showarrow: false },
      ...{ x: 0, xref: `x${id}`, y: 1, yref: `y${id} domain`, yanchor: "bottom" },
    });
    for (const { row, text } of changes) {
      layout.annotations.push({
        ...{ text, font: { size: 11 }, bgcolor: "white", borderpad: 0, showarrow: false },
        ...{ x: 0, xref: `x${id}`, y: row, yref: `y${id}`, yshift: 14 },
      });
    }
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
          `${percent(c.before)} to ${percent(c.after)}: ${c.text}`,
          `Holm p = ${c.p_corrected.toPrecision(2)}`,
        ),
      ),
      hoverinfo: "text",
    };
  });
  return { data, layout };
}
