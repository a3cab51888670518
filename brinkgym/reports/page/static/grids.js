// Charts of shaded cells. Each cell is a bar, since plotly draws its own heat maps as bitmaps.

function shaded(shade) {
  const [dark, light] = ["heat", "wash"].map((name) => colour(name).match(/\w\w/g).map((hex) => parseInt(hex, 16)));
  return `rgb(${dark.map((from, channel) => Math.round(from + shade * (light[channel] - from)))})`;
}

/** Each cell has x, y, text and shade (0 is dark, 1 is light). `isDue` gives it an outline. */
function cellsTrace(cells, size) {
  return {
    type: "bar",
    orientation: "h",
    base: cells.map(({ x }) => x - 0.48),
    x: cells.map(() => 0.96),
    y: cells.map(({ y }) => y),
    width: 0.93,
    marker: {
      color: cells.map(({ shade }) => shaded(shade)),
      line: { color: colour("ink"), width: cells.map(({ isDue }) => (isDue ? 2 : 0)) },
    },
    text: cells.map(({ text }) => text),
    textfont: { size, color: cells.map(({ shade }) => (shade < 0.5 ? "white" : colour("ink"))) },
    ...{ textposition: "inside", insidetextanchor: "middle", textangle: 0, constraintext: "none" },
  };
}

const columnsAxis = (names, more) => ({
  ...{ tickvals: names.map((_, x) => x), ticktext: names, range: [-0.5, names.length - 0.5] },
  ...{ side: "top", showgrid: false, zeroline: false, fixedrange: true },
  ...more,
});

/** Columns that do not fit wrap into another band below, which repeats the row names. */
function heatMap({ caption, by, values, columns, rows: named }, width) {
  const rows = rowsOf(named.map((row) => row.name), width);
  const room = width - rows.left - 8;
  const bands = Math.ceil(columns.length / Math.max(1, Math.floor(room / 18)));
  const perBand = Math.ceil(columns.length / bands);
  const cell = Math.min(130, room / perBand);
  const isUpright = cell < 100;
  const names = columns.map((name) => (isUpright ? label(name, 34, 1) : label(name, 15, 3)));
  const longest = Math.min(34, Math.max(...columns.map((name) => name.length)));
  const top = isUpright ? 12 + CHARACTER_WIDTH * longest : 52;
  const height = bands * (top + rows.height);
  const layout = {
    width: Math.floor(rows.left + cell * perBand + 8),
    height: height + 64,
    margin: { l: rows.left, r: 8, t: 0, b: 64, autoexpand: false },
    barmode: "overlay",
  };
  const colorbar = {
    ...{ orientation: "h", x: 1, xanchor: "right", y: 0, yanchor: "top", ypad: 6, thickness: 8, outlinewidth: 0 },
    ...{ lenmode: "pixels", len: 230, tickformat: ".0%", dtick: 0.5, title: { text: caption.across, side: "bottom", font: { size: 12 } } },
  };
  const scale = {
    ...{ x: [null], y: [null], mode: "markers", hoverinfo: "skip" },
    marker: { color: [0], cmin: 0, cmax: 1, colorscale: [[0, shaded(0)], [1, shaded(1)]], showscale: true, colorbar },
  };
  const cells = named.flatMap((row, y) =>
    row.cells.flatMap(([right, of], x) => {
      const text = String(Math.min(right < of ? 99 : 100, Math.round((100 * right) / of)));
      return of ? { x, y, shade: right / of, text, about: `${right} of ${of} right` } : [];
    }),
  );
  const banded = Array.from({ length: bands }, (_, band) => cells.filter(({ x }) => Math.floor(x / perBand) === band));
  const data = banded.map((own, band) => {
    const id = band ? band + 1 : "";
    const range = [band * perBand - 0.5, (band + 1) * perBand - 0.5];
    layout[`xaxis${id}`] = columnsAxis(names, { anchor: `y${id}`, range, tickangle: isUpright ? -90 : 0 });
    const bottom = (bands - band - 1) / bands;
    layout[`yaxis${id}`] = { ...rows.axis, anchor: `x${id}`, domain: [bottom, bottom + rows.height / height] };
    return {
      ...cellsTrace(own, cell < 26 ? 9 : 12),
      ...{ xaxis: `x${id}`, yaxis: `y${id}`, hoverinfo: "text" },
      hovertext: own.map(({ x, y, about }) => hover(named[y].name, label(columns[x], 48, 4), about)),
    };
  });
  function select({ curveNumber, pointNumber }) {
    const { x, y } = banded[curveNumber][pointNumber];
    return { run: named[y].run, arm: named[y].arm, [by]: values[x] };
  }
  return { data: [...data, scale], layout, select: CHOICES.includes(by) && select };
}

/** The page shows the matrix as a table, so this chart is drawn only for "Save as SVG". */
function confusion({ caption, columns, rows: named }, width) {
  const rows = rowsOf(named.map((row) => row.name), width);
  const cells = named.flatMap((row, y) =>
    row.cells.map(([count, of], x) => ({ x, y, shade: 1 - (0.4 * count) / (of || 1), text: thousands(count), isDue: row.due[x] })),
  );
  return {
    data: [cellsTrace(cells, 14)],
    layout: {
      height: 70 + 64 * Math.max(3, named.length),
      margin: { l: rows.left + 30, r: 8, t: 54, b: 16 },
      barmode: "overlay",
      xaxis: columnsAxis(columns, { title: axisTitle(caption.across) }),
      yaxis: { ...rows.axis, title: axisTitle(caption.down) },
    },
  };
}
