// Saves a chart as a standalone SVG of a fixed width, with its title, legend and note.

const SAVED_WIDTHS = { refusals: 520, confusion: 480, curves: 560, mistakes: 800, heatMap: 800, forest: 1120 };
const SAVED_FONT = "Helvetica, Arial, sans-serif";
const MARGIN = 12;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

async function plotAsSvg(figures) {
  const { data, layout } = plotOf(figures, SAVED_WIDTHS[figures.chart]);
  const plain = { ...layout, title: {}, font: { ...layout.font, family: SAVED_FONT } };
  const { width, height } = layout;
  const text = await Plotly.toImage({ data, layout: plain }, { format: "svg", imageDataOnly: true, width, height });
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

async function standaloneSvg(figures) {
  const { title, key, note } = figures.caption;
  const plot = await plotAsSvg(figures);
  const width = Math.max(480, Number(plot.getAttribute("width"))) + 2 * MARGIN;
  const whole = shape("svg", { width, "font-family": SAVED_FONT }, shape("title", {}, title));
  whole.append(shape("rect", { width: "100%", height: "100%", fill: "white" }));
  let y = MARGIN;
  function write(text, size, style, x = MARGIN) {
    for (const line of wrapped(text, Math.floor((width - x - MARGIN) / (0.56 * size)), 6)) {
      y += 1.4 * size;
      whole.append(shape("text", { x, y, "font-size": size, fill: colour("ink"), ...style }, line));
    }
  }

  write(title, 15, { "font-weight": "bold" });
  whole.append(shape("g", { transform: `translate(${MARGIN} ${y + 8})` }, plot));
  y += 8 + Number(plot.getAttribute("height"));
  for (const { text, colour: hue } of key) {
    if (hue) whole.append(shape("rect", { x: MARGIN, y: y + 7, width: 11, height: 11, fill: colour(hue) }));
    write(text, 12, {}, hue ? MARGIN + 17 : MARGIN);
  }
  y += 6;
  write(note, 11, { fill: colour("muted") });
  const height = Math.ceil(y + MARGIN);
  whole.setAttribute("height", height);
  whole.setAttribute("viewBox", `0 0 ${width} ${height}`);
  return new XMLSerializer().serializeToString(whole);
}

for (const button of document.querySelectorAll(".save")) {
  button.addEventListener("click", async () => {
    const figures = JSON.parse(button.dataset.figures);
    const href = URL.createObjectURL(new Blob([await standaloneSvg(figures)], { type: "image/svg+xml" }));
    element("a", { href, download: `${figures.caption.file}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
