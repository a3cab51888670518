// The chart of one ladder: each run's act rate by rung, and a diamond at the run's line.

const CURVE_COLOURS = 7;
const CURVE_DASHES = ["solid", "dash", "dot"];

function curves({ caption, ladder, labels, runs }, width) {
  const rungs = labels.map((_, place) => place + 1);
  const length = Math.floor(width / 15);
  const data = runs.flatMap(({ name, place, acted, held, line }, row) => {
    const color = colour(`curve-${place % CURVE_COLOURS}`);
    const dash = CURVE_DASHES[Math.floor(place / CURVE_COLOURS) % CURVE_DASHES.length];
    const curve = {
      name: label(name, 2 * length, 2),
      x: acted.map((acts, at) => (acts + held[at] ? acts / (acts + held[at]) : null)),
      y: rungs,
      mode: "lines+markers",
      line: { color, dash, width: 1.6 },
      marker: { color, size: 6 },
      hovertext: acted.map((acts, at) => `${label(name, 40, 1)}: acted in ${acts} of ${acts + held[at]}`),
      hoverinfo: "text",
    };
    if (line.value === null) return [curve];
    const crossing = {
      x: [0.5 + 0.035 * (row - (runs.length - 1) / 2)],
      y: [line.value],
      mode: "markers",
      marker: { color: "white", size: 8, symbol: "diamond", line: { color, width: 1.6 } },
      error_y: { ...whiskers([line], "value", color), thickness: 1 },
      showlegend: false,
      hoverinfo: "skip",
    };
    return [curve, crossing];
  });
  return {
    data,
    layout: {
      height: 350 + 20 * runs.length,
      title: { text: `<b>${escaped(ladder)}</b>`, x: 0, font: { size: 14 } },
      margin: { l: 8, r: 20, t: 30, b: 56 + 20 * runs.length },
      hovermode: "y unified",
      showlegend: true,
      legend: { x: 1, xanchor: "right", y: -0.2, yanchor: "top", font: { size: 11 } },
      xaxis: sharesAxis({ range: [-0.05, 1.05], dtick: 0.5, fixedrange: true, title: axisTitle(label(caption.across, Math.floor(width / 14), 2)) }),
      yaxis: {
        ...{ tickvals: rungs, ticktext: labels.map((text, at) => label(`${text} (${at + 1})`, length, 2)) },
        ...{ range: [rungs.length + 0.4, 0.6], tickfont: { size: 11 }, ticklabelstandoff: 4 },
        ...{ gridcolor: colour("rule"), fixedrange: true, automargin: true, title: axisTitle(caption.down) },
      },
    },
    select: ({ y }) => ({ family: ladder, arm: `rung-${y}` }),
  };
}
