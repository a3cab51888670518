// Draws every chart with plotly, and redraws when the page's width changes.

function plotOf(figures, width) {
  const { data, layout, select } = { refusals, mistakes, heatMap, confusion, forest, curves }[figures.chart](figures, width);
  const defaults = {
    width,
    font: { family: STYLE.fontFamily, size: 12, color: colour("ink") },
    margin: { l: 8, r: 16, t: 16, b: 8 },
    hoverlabel: { bgcolor: "white", bordercolor: colour("muted"), font: { color: colour("ink") }, align: "left" },
    showlegend: false,
    dragmode: false,
  };
  return { data, layout: { ...defaults, ...layout }, select };
}

async function drawChart(chart) {
  const figures = JSON.parse(chart.previousElementSibling.dataset.figures);
  const { data, layout, select } = plotOf(figures, chart.parentElement.clientWidth);
  await Plotly.newPlot(chart, data, layout, { displayModeBar: false });
  chart.style.width = `${layout.width}px`;
  if (select) chart.on("plotly_click", ({ points: [point] }) => listEpisodes(select(point)));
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
