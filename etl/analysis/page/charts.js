"use strict";

const DATA = JSON.parse(document.getElementById("data").textContent);
const STYLE = getComputedStyle(document.documentElement);
const PALETTE = [
  "#2f6fd0", "#f0a030", "#35b0a5", "#c62f2f", "#9467bd",
  "#8c564b", "#e377c2", "#5b6675", "#9aa822", "#17becf",
];
const BUSY_SCALE = [[0, "#f2f5f9"], [1, "#1b4c9c"]];
const MOST_TICKS = 16;

const colour = (name) => STYLE.getPropertyValue(`--${name}`).trim();
const column = (rows, name) => rows.map((row) => row[name]);
const distinct = (values) => [...new Set(values)];
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const positions = (values) => values.map((_, index) => index);
const isNarrow = () => document.body.clientWidth < 640;

/** Plotly reads tags in a label, and fields in a hover template. A name has neither. */
function plain(name) {
  return String(name).replace(/[&<>%]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

function shortened(name) {
  const letters = [...name], most = isNarrow() ? 14 : 32;
  return plain(letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name);
}

function unitFor(value, units) {
  const [name, size] = units.find(([, size]) => value >= 2 * size) ?? units.at(-1);
  return { name, of: (each) => each / size };
}

const timeUnit = (ns) => unitFor(ns, DATA.time_units);
const sizeUnit = (n) => unitFor(n, DATA.size_units);

const intoCapture = (unit) => ({ title: `${unit.name} since the start of the capture` });

function worded(ns) {
  const unit = timeUnit(ns);
  return `${Number(unit.of(ns).toPrecision(3))} ${unit.name}`;
}

/** Goes by position, since two rows can have one label. */
function labelledAxis(labels, most = isNarrow() ? 4 : MOST_TICKS / 2) {
  const stride = Math.ceil(labels.length / most);
  const kept = positions(labels).filter((index) => index % stride === 0);
  return { tickvals: kept, ticktext: kept.map((index) => labels[index]), showgrid: false };
}

function partBars(rows, unit, where) {
  const used = DATA.parts.filter(([part]) => rows.some((row) => row[part]));
  return used.map(([part, name]) => ({
    type: "bar",
    name,
    marker: { color: colour(part) },
    ...where(column(rows, part).map(unit.of)),
  }));
}

function heatMap(trace, labels, xaxis, most = labels.length) {
  const colorbar = { thickness: 10, outlinewidth: 0, tickformat: ".0%" };
  return {
    traces: [{ type: "heatmap", hoverongaps: false, colorbar, ...trace }],
    height: Math.min(Math.max(26 * labels.length, 90), 520) + 70,
    xaxis: { showgrid: false, ...xaxis },
    yaxis: { ...labelledAxis(labels, most), autorange: "reversed" },
  };
}

/** The cells of rows that each have a lane, a whole number for x, and a value. */
function grid(rows, laneOf, xs, x, value) {
  const lanes = distinct(rows.map(laneOf));
  const z = lanes.map(() => xs.map(() => null));
  for (const row of rows) z[lanes.indexOf(laneOf(row))][xs.indexOf(row[x])] = row[value];
  return { firsts: lanes.map((lane) => rows.find((row) => laneOf(row) === lane)), z };
}

/** Among hundreds of devices, one is less than a pixel. So only the extremes are drawn, in order. */
function standingOut(rows, valuesOf) {
  const { most, unusual, usual } = DATA.devices_shown;
  if (rows.length <= most) return rows;
  const values = rows.map(valuesOf);
  const medians = values[0].map((_, at) =>
    values.map((own) => own[at] ?? 0).sort((a, b) => a - b)[rows.length >> 1]);
  const distances = values.map((own) =>
    medians.reduce((sum, median, at) => sum + Math.abs((own[at] ?? 0) - median), 0));
  const order = positions(rows).sort((a, b) => distances[b] - distances[a]);
  const kept = new Set([...order.slice(0, unusual), ...order.slice(-usual)]);
  return rows.filter((_, index) => kept.has(index));
}

/** Each of those has its label. */
const deviceAxis = (labels, all) =>
  labelledAxis(labels, labels.length < all.length ? labels.length : undefined);

/** The other scripts add a function for each kind of chart. */
const CHARTS = {};

function draw(element) {
  const { chart, rows, ...choice } = element.dataset;
  const { traces, xaxis, yaxis, height = 300 } = CHARTS[chart](DATA[rows], choice);
  const axis = ({ title, ...rest }) => ({
    automargin: true,
    zeroline: false,
    gridcolor: colour("line"),
    // On a phone, a drag should scroll the page.
    fixedrange: isNarrow(),
    title: { text: title, standoff: 6 },
    ...rest,
  });
  const layout = {
    font: { family: getComputedStyle(document.body).fontFamily, color: colour("soft") },
    colorway: PALETTE,
    margin: { l: 10, r: 10, t: 10, b: 10 },
    barmode: "stack",
    bargap: 0.15,
    showlegend: traces[0]?.type !== "heatmap",
    legend: { orientation: "h", traceorder: "normal", x: 0, y: 1.02, yanchor: "bottom" },
    hoverlabel: { namelength: -1 },
    xaxis: axis(xaxis),
    yaxis: axis(yaxis),
  };
  element.style.height = `${height}px`;
  return Plotly.newPlot(element, traces, layout, { responsive: true, displayModeBar: false });
}

async function unpackLibrary() {
  const text = atob(document.getElementById("library").textContent);
  const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
  const unpacked = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  const script = document.createElement("script");
  script.textContent = await new Response(unpacked).text();
  document.head.append(script);
}

async function drawAll() {
  const library = unpackLibrary();
  for (const element of document.querySelectorAll(".chart")) {
    try {
      await library;
      await draw(element);
    } catch (error) {
      element.className = "missing";
      element.textContent = `This browser could not draw the chart: ${error}`;
      console.error(error);
    }
  }
  document.body.dataset.drawn = "";
}

drawAll();
