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

const intoCapture = (unit) => ({ title: `${unit.name} into the capture` });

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

const CHARTS = {
  steps(rows) {
    const unit = timeUnit(largest(column(rows, "slowest_ns")));
    const labels = rows.map(({ first_step_id: first, last_step_id: last }) =>
      first === last ? `${first}` : `${first}–${last}`);
    const at = (y) => ({
      x: positions(rows),
      y,
      customdata: labels,
      hovertemplate: `step %{customdata}: %{y:.4~r} ${unit.name}`,
    });
    const traces = partBars(rows, unit, at);
    if (DATA.causes.length > 1 || rows[0].last_position > 1) {
      traces.push({
        name: "Slowest",
        mode: "markers",
        marker: { symbol: "diamond", size: rows.length > 40 ? 4 : 7, color: colour("ink") },
        ...at(column(rows, "slowest_ns").map(unit.of)),
      });
    }
    // One stall or warm-up would flatten all the other bars.
    const wholes = rows.map((row) => DATA.parts.reduce((sum, [part]) => sum + row[part], 0));
    const ceiling = 4 * wholes.sort((a, b) => a - b)[(rows.length - 1) >> 1];
    const above = positions(rows).filter((index) => rows[index].slowest_ns > ceiling);
    const yaxis = { title: unit.name };
    if (ceiling && above.length) {
      const times = above.map((index) => worded(rows[index].slowest_ns));
      yaxis.range = [0, unit.of(ceiling)];
      traces.push({
        name: "Off the scale",
        x: above,
        y: above.map(() => unit.of(0.95 * ceiling)),
        text: times,
        customdata: above.map((index) => labels[index]),
        mode: above.length > 6 ? "markers" : "markers+text",
        textposition: "bottom center",
        textfont: { color: colour("ink") },
        marker: { symbol: "triangle-up", size: 10, color: colour("high") },
        cliponaxis: false,
        hovertemplate: "step %{customdata}: %{text}",
      });
    }
    const ticks = labelledAxis(column(rows, "first_step_id"), isNarrow() ? 5 : MOST_TICKS);
    return { traces, xaxis: { ...ticks, title: "step" }, yaxis, height: isNarrow() ? 420 : 320 };
  },

  causes(all) {
    const rows = standingOut(all, (row) => DATA.parts.map(([part]) => row[part]));
    const unit = timeUnit(largest(column(rows, "whole_ns")));
    const labels = column(rows, "device"), isFew = rows.length <= 8;
    const [along, across] = isFew ? ["x", "y"] : ["y", "x"];
    const traces = partBars(rows, unit, (values) => ({
      orientation: isFew ? "h" : "v",
      [along]: values,
      [across]: positions(rows),
      customdata: labels,
      hovertemplate: `%{customdata}: %{${along}:.4~r} ${unit.name}`,
    }));
    const time = { title: unit.name };
    if (!isFew) return { traces, xaxis: deviceAxis(labels, all), yaxis: time };
    const yaxis = { ...labelledAxis(labels, rows.length), autorange: "reversed" };
    return { traces, xaxis: time, yaxis, height: (isNarrow() ? 260 : 120) + 32 * rows.length };
  },

  ranks(all) {
    const rows = standingOut(all, (row) => [row.delay_ns, row.wait_ns]);
    const unit = timeUnit(largest([...column(rows, "delay_ns"), ...column(rows, "wait_ns")]));
    const labels = column(rows, "device");
    const bars = (name, values, color) => ({
      type: "bar",
      name,
      x: positions(rows),
      y: values.map(unit.of),
      marker: { color },
      customdata: labels,
      hovertemplate: `%{customdata}: %{y:.4~r} ${unit.name}`,
    });
    const delays = (isSlow) => rows.map((row) => (row.is_slow === isSlow ? row.delay_ns : NaN));
    const traces = [
      bars("Kept others waiting", delays(false), colour("soft")),
      bars("Waited", column(rows, "wait_ns"), colour("peer_wait_ns")),
    ];
    if (rows.some((row) => row.is_slow)) {
      traces.unshift(bars("Kept others waiting, and is slow", delays(true), colour("high")));
    }
    return { traces, xaxis: deviceAxis(labels, all), yaxis: { title: unit.name }, height: 240 };
  },

  matrix(rows) {
    const unit = sizeUnit(largest(column(rows, "size_bytes"))), pool = rows[0].pool_size;
    const peers = distinct(column(rows, "peer_rank")).sort((a, b) => a - b);
    const named = (rank) => (pool > 1 ? `${rank}–${rank + pool - 1}` : `${rank}`);
    const cells = rows.map((row) => ({
      ...row,
      size: unit.of(row.size_bytes),
      words: `rank ${named(row.rank)} with ${named(row.peer_rank)}`
        + (row.gb_per_s === null ? "" : `, at ${Number(row.gb_per_s.toPrecision(3))} GB/s`),
    }));
    const of = (value) => grid(cells, (row) => row.rank, peers, "peer_rank", value);
    const trace = {
      z: of("size").z,
      text: of("words").z,
      zmin: 0,
      zmax: largest(column(cells, "size")),
      colorscale: BUSY_SCALE,
      colorbar: { thickness: 10, outlinewidth: 0, ticksuffix: ` ${unit.name}` },
      xgap: 1,
      ygap: 1,
      hovertemplate: `%{text}: %{z:.4~r} ${unit.name}<extra></extra>`,
    };
    const labels = of("size").firsts.map((row) => `rank ${named(row.rank)}`);
    const xaxis = { ...labelledAxis(peers.map(named), isNarrow() ? 8 : MOST_TICKS), title: "peer" };
    return heatMap(trace, labels, xaxis, MOST_TICKS);
  },

  timeline(rows) {
    const { unit, x } = sliceTimes(rows);
    const mean = (name) => x.map((_, slice) =>
      rows.reduce((sum, row) => sum + (row[name][slice] ?? 0), 0) / rows.length);
    const series = [
      ["computing", "Computing", "computing_ns"],
      ["communicating", "Communicating only", "unsplit_communication_ns"],
    ];
    const traces = series.filter(([key]) => mean(key).some(Boolean)).map(([key, name, part]) => ({
      name,
      x,
      y: mean(key),
      mode: "lines",
      stackgroup: "busy",
      line: { width: 0, shape: "hvh" },
      fillcolor: colour(part),
      hovertemplate: `%{x:.4~r} ${unit.name}: %{y:.1%}`,
    }));
    const yaxis = { tickformat: ".3~p", rangemode: "tozero" };
    return { traces, xaxis: intoCapture(unit), yaxis, height: 220 };
  },

  lanes(all) {
    const { unit, x } = sliceTimes(all);
    const rows = standingOut(all, (row) => x.map((_, slice) => row.computing[slice]));
    const trace = {
      x,
      z: rows.map((row) => x.map((_, slice) => row.computing[slice] ?? null)),
      text: rows.map((row) => x.map(() => row.device)),
      zmin: 0,
      zmax: 1,
      colorscale: BUSY_SCALE,
      hovertemplate: `%{text} at %{x:.4~r} ${unit.name}: %{z:.0%}<extra></extra>`,
    };
    return heatMap(trace, column(rows, "device"), intoCapture(unit), MOST_TICKS);
  },

  memory(rows) {
    const time = timeUnit(largest(column(rows, "offset_ns").flat()));
    const size = sizeUnit(largest(column(rows, "bytes").flat()));
    const traces = rows.map((row) => ({
      name: plain(row.series.replace("_memory", "").replaceAll("_", " ")),
      x: row.offset_ns.map(time.of),
      y: row.bytes.map(size.of),
      mode: row.bytes.length > 20 ? "lines" : "lines+markers",
      line: { shape: "hv", width: 1.5 },
      hovertemplate: `%{x:.4~r} ${time.name}: %{y:.4~r} ${size.name}`,
    }));
    const yaxis = { title: size.name, rangemode: "tozero" };
    return { traces, xaxis: intoCapture(time), yaxis };
  },

  samples(all, { title, side }) {
    const onSide = all.filter((row) => (row.device === null) === (side === "host"));
    const rows = onSide.filter((row) => row.chart === title), { unit } = rows[0];
    // All charts share their times, so that they can be read together.
    const last = largest(all.map((row) => row.offset_ns.at(-1))), time = timeUnit(last);
    const scale = {
      bytes: sizeUnit(largest(column(rows, "readings").flat())),
      ratio: { name: "%", of: (ratio) => 100 * ratio },
    }[unit] ?? { name: unit, of: (value) => value };
    const traces = rows.map((row) => ({
      name: plain(row.line.replaceAll("_", " ")),
      x: row.offset_ns.map(time.of),
      y: row.readings.map(scale.of),
      mode: row.readings.length > 20 ? "lines" : "lines+markers",
      line: { width: 1.5 },
      marker: { size: 4 },
      hovertemplate: `%{x:.4~r} ${time.name}: %{y:.4~r} ${plain(scale.name)}`,
    }));
    return {
      traces,
      xaxis: { ...intoCapture(time), range: [0, time.of(last) * 1.02] },
      yaxis: { title: scale.name, rangemode: "tozero" },
      height: 200 + (rows.length > 4 || isNarrow() ? 20 : 10) * rows.length,
    };
  },

  roofline(rows) {
    const ridge = (row) => row.peak_tops / row.peak_tib_per_s;
    const marks = [...column(rows, "ops_per_byte"), ...rows.map(ridge)];
    const left = Math.min(...marks) / 4, right = Math.max(...marks) * 4;
    const isAlone = distinct(column(rows, "kernel")).length === 1;
    const traces = rows.flatMap((row, index) => {
      const color = PALETTE[index % PALETTE.length], legendgroup = `${index}`;
      const path = row.unit === "both" ? row.path : `${row.path} (${row.unit})`;
      const share = row.roof_ratio === null
        ? "above" : `${(100 * row.roof_ratio).toPrecision(2)}% of`;
      const roof = {
        x: [left, ridge(row), right],
        y: [left * row.peak_tib_per_s, row.peak_tops, row.peak_tops],
        mode: "lines",
        line: { color, width: 1.5 },
        showlegend: false,
        hoverinfo: "skip",
      };
      const point = {
        name: isAlone ? path : `${shortened(row.kernel)}: ${path}`,
        x: [row.ops_per_byte],
        y: [row.tops],
        mode: "markers",
        marker: { color, size: 11, line: { color: "#fff", width: 1 } },
        text: [`${plain(row.kernel)}<br>${path}: ${share} the ${row.roof} roof`],
        hovertemplate: "%{text}<br>%{y:.3~r} TOPS at %{x:.3~r} a byte<extra></extra>",
      };
      return [{ ...roof, legendgroup }, { ...point, legendgroup }];
    });
    const decades = { type: "log", dtick: 1, tickformat: "~g" };
    return {
      traces,
      xaxis: { ...decades, title: "operations a byte" },
      yaxis: { ...decades, title: "10¹² operations a second" },
      height: 380 + rows.length * (isNarrow() ? 20 : 8),
    };
  },

  cores(rows) {
    const x = [...Array(largest(column(rows, "core_id")) + 1).keys()];
    const lane = (row) => `${row.core} ${row.measure} ${row.kernel}`;
    const { firsts, z } = grid(rows, lane, x, "core_id", "to_mean_ratio");
    // A least reach keeps a balanced launch pale.
    const spreads = rows.map((row) => Math.abs(row.to_mean_ratio - 1));
    const reach = Math.min(largest([0.1, ...spreads]), 1);
    const trace = {
      x,
      z,
      text: firsts.map((row) => x.map(() => `${plain(row.kernel)}<br>${row.measure} of ${row.core}`)),
      zmin: 1 - reach,
      zmax: 1 + reach,
      colorscale: [[0, "#2f6fd0"], [0.5, "#e4e7ec"], [1, colour("high")]],
      xgap: 1,
      ygap: 2,
      hovertemplate: "%{text} core %{x}: %{z:.1%} of the mean<extra></extra>",
    };
    const isAlone = distinct(column(rows, "kernel")).length === 1;
    const named = (row) => (isAlone ? "" : shortened(row.kernel));
    const labels = firsts.map((row) => `${named(row)} ${row.core}: ${row.measure}`);
    return heatMap(trace, labels, { ...labelledAxis(x, MOST_TICKS / 2), title: "core" });
  },

  pipes(rows) {
    const blocks = distinct(column(rows, "block_id")).sort((a, b) => a - b);
    const lane = (row) => `${row.core} core: ${row.pipe}`.replace("core core: ", "");
    const { firsts, z } = grid(rows, lane, blocks, "block_id", "busy_ratio");
    const trace = {
      z,
      text: firsts.map((row) => blocks.map((block) => `${lane(row)}, block ${block}`)),
      zmin: 0,
      zmax: 1,
      colorscale: BUSY_SCALE,
      xgap: 1,
      ygap: 2,
      hovertemplate: "%{text}: %{z:.1%}<extra></extra>",
    };
    const xaxis = { ...labelledAxis(blocks, MOST_TICKS / 2), title: "block" };
    return heatMap(trace, firsts.map(lane), xaxis);
  },
};

function sliceTimes(rows) {
  const count = largest(rows.map((row) => row.computing.length));
  const { first_ns: first, slice_ns: length } = rows[0], unit = timeUnit(first + count * length);
  const middle = (_, slice) => unit.of(first + (slice + 0.5) * length);
  return { unit, x: Array.from({ length: count }, middle) };
}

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
