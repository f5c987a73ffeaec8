/** The charts of a job: its steps, ranks, links, memory and samples. */

function sliceTimes(rows) {
  const count = largest(rows.map((row) => row.computing.length));
  const { first_ns: first, slice_ns: length } = rows[0], unit = timeUnit(first + count * length);
  const middle = (_, slice) => unit.of(first + (slice + 0.5) * length);
  return { unit, x: Array.from({ length: count }, middle) };
}

Object.assign(CHARTS, {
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
      bars("Delayed other ranks", delays(false), colour("soft")),
      bars("Waited", column(rows, "wait_ns"), colour("late_launch_ns")),
    ];
    if (rows.some((row) => row.is_slow)) {
      traces.unshift(bars("Delayed other ranks (slow rank)", delays(true), colour("high")));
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
      ["communicating", "Communication (not overlapped)", "unsplit_communication_ns"],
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
});
