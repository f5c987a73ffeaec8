/** One step, op by op. It can have more spans than plotly draws in time, so it has a canvas. */
function drawStep(element, lanes) {
  const ROW = 22, AXIS = 22, LEAST_NS = 200;
  const FILLS = {
    k: "computing_ns", t: "transfer_ns", m: "copy_ns", w: "unexplained_ns",
    c: "late_launch_ns", o: "graph_replay_ns",
  };
  const canvas = element.querySelector("canvas"), readout = element.querySelector("output");
  const pen = canvas.getContext("2d"), whole = lanes[0].length_ns;
  const rows = lanes.flatMap((lane, index) =>
    lane.device === lanes[index - 1]?.device ? [lane] : [{ heading: lane.device }, lane]);
  const marks = rows.flatMap((lane, row) => (lane.marks ?? []).map((mark) => [...mark, row]));
  marks.sort((a, b) => a[0] - b[0]);
  const view = { from: 0, length: whole };

  const gutter = () => (isNarrow() ? 88 : 118);
  const width = () => canvas.clientWidth - gutter();
  const xOf = (ns) => gutter() + (ns - view.from) / view.length * width();
  const nsOf = (x) => view.from + (x - gutter()) / width() * view.length;
  const yOf = (row) => AXIS + row * ROW;

  /** The left edge and the width of what shows of a span. */
  function extent(start, duration) {
    const left = Math.max(xOf(start), gutter());
    return [left, Math.min(xOf(start + duration), canvas.clientWidth) - left];
  }

  function label(text, x, y, room, fill) {
    pen.save();
    pen.beginPath();
    pen.rect(x, y, room, ROW);
    pen.clip();
    pen.fillStyle = fill;
    pen.fillText(text, x, y + 13);
    pen.restore();
  }

  function drawAxis(height) {
    const rough = view.length / (width() / 90), decade = 10 ** Math.floor(Math.log10(rough));
    const stride = decade * [1, 2, 5, 10].find((times) => times * decade >= rough);
    const unit = timeUnit(view.from + view.length);
    for (let tick = Math.ceil(view.from / stride); tick * stride < view.from + view.length; tick++) {
      const x = xOf(tick * stride), text = Number(unit.of(tick * stride).toPrecision(10));
      pen.fillStyle = colour("line");
      pen.fillRect(x, 4, 1, height);
      const name = `${text} ${unit.name}`, fits = x + 3 + pen.measureText(name).width < canvas.clientWidth;
      if (fits) label(name, x + 3, 0, 88, colour("soft"));
    }
  }

  function drawLane(lane, y) {
    const fills = Object.fromEntries(Object.entries(FILLS).map(([k, name]) => [k, colour(name)]));
    const name = isNarrow() ? lane.name.replace(/\d{2,}(\d{3})/, "…$1") : lane.name;
    label(name, 0, y, gutter() - 4, colour("soft"));
    lane.times.forEach(([start, duration], index) => {
      const [x, room] = extent(start, duration), kind = lane.kinds[index];
      if (room < 0) return;
      pen.fillStyle = fills[kind];
      pen.fillRect(x, y + 2, room > 3 ? room - 1 : Math.max(room, 0.5), ROW - 7);
      const ink = "km".includes(kind) ? "#fff" : "#000";
      if (room > 24) label(lane.names[index] ?? "", x + 3, y, room - 6, ink);
    });
  }

  function drawPath() {
    pen.fillStyle = colour("high");
    marks.forEach(([start, duration, row], index) => {
      const [x, room] = extent(start, duration), y = yOf(row) + ROW - 5;
      if (room < 0) return;
      pen.fillRect(x, y, Math.max(room, 1), 3);
      const [before, lasted, from] = marks[index - 1] ?? [];
      if (before + lasted !== start || start < view.from) return;
      pen.globalAlpha = 0.35;
      pen.fillRect(x, y, 1, (from - row) * ROW);
      pen.globalAlpha = 1;
    });
  }

  function draw() {
    const height = yOf(rows.length), sharpness = window.devicePixelRatio;
    canvas.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * sharpness;
    canvas.height = height * sharpness;
    pen.scale(sharpness, sharpness);
    pen.font = `11px ${getComputedStyle(document.body).fontFamily}`;
    drawAxis(height);
    rows.forEach((lane, row) => {
      if (lane.heading) label(lane.heading, 0, yOf(row) + 4, canvas.clientWidth, colour("ink"));
      else drawLane(lane, yOf(row));
    });
    drawPath();
  }

  function show(from, length) {
    view.length = Math.min(Math.max(length, LEAST_NS), whole);
    view.from = Math.min(Math.max(from, 0), whole - view.length);
    draw();
  }

  function zoom(factor, around = view.from + view.length / 2) {
    const length = Math.min(Math.max(view.length * factor, LEAST_NS), whole);
    show(around - (around - view.from) * length / view.length, length);
  }

  function describe({ offsetX, offsetY }) {
    const lane = rows[Math.floor((offsetY - AXIS) / ROW)], at = nsOf(offsetX);
    const holds = (reach) => ([start, length]) => start - reach <= at && at <= start + length + reach;
    const index = [0, view.length / width()]
      .map((reach) => lane?.times?.findLastIndex(holds(reach)))
      .find((found) => found >= 0);
    if (index === undefined || offsetX < gutter()) return "";
    const [start, duration] = lane.times[index];
    const side = lane.marks.some(holds(0)) ? "on" : "off";
    return `${lane.names[index]}: ${worded(duration)} at ${worded(start)}, ${side} the critical path at this point`;
  }

  let draggedX;
  canvas.addEventListener("pointerdown", (event) => {
    draggedX = event.offsetX;
    readout.textContent = describe(event);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons && draggedX !== undefined) {
      show(view.from + nsOf(draggedX) - nsOf(event.offsetX), view.length);
    }
    draggedX = event.buttons ? event.offsetX : undefined;
    readout.textContent = describe(event);
  });
  canvas.addEventListener("dblclick", (event) => zoom(0.25, nsOf(event.offsetX)));
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY > 0 ? 1.25 : 0.8, nsOf(event.offsetX));
  }, { passive: false });
  for (const button of element.querySelectorAll("button")) {
    button.addEventListener("click", () => zoom(Number(button.dataset.zoom)));
  }
  window.addEventListener("resize", draw);
  draw();
}

if (DATA.step_lanes?.length) drawStep(document.getElementById("step-chart"), DATA.step_lanes);
