
const MOST_NAMED_EXPERIMENTS = 40, WIDEST_LINEAR_RATIO = 30;

/** Each row with its `place` on the axis. A group stays together, with a gap after it. */
function inGroups(rows) {
  const groups = distinct(column(rows, "group_number")).sort((a, b) => (a ?? 1e9) - (b ?? 1e9));
  return groups
    .flatMap((group, gaps) =>
      rows.filter((row) => row.group_number === group).map((row) => ({ ...row, gaps })))
    .map((row, index) => ({ ...row, place: index + 0.6 * row.gaps }));
}

/** Names in a series often differ only at their ends, so a long one loses its middle. */
function withEnds(name) {
  const letters = [...name], half = isNarrow() ? 9 : 20;
  if (letters.length <= 2 * half + 1) return plain(name);
  return plain([...letters.slice(0, half), "…", ...letters.slice(-half)].join(""));
}

function standing(row) {
  if (row.group_number === null) return "Not compared";
  return row.name === row.best_experiment ? "Fastest" : row.is_tied ? "Tied" : "Slower";
}

CHARTS.experiments = (given) => {
  const rows = inGroups(given.filter((row) => row.p50_ns)), times = column(rows, "p50_ns");
  const isFew = rows.length <= MOST_NAMED_EXPERIMENTS;
  // Shapes can differ by orders of magnitude. A bar means nothing on such a scale, so it is a dot.
  const isLog = largest(times) > WIDEST_LINEAR_RATIO * Math.min(...times);
  const unit = timeUnit(isLog ? Math.min(...times) : largest(times));
  const [along, across] = isFew ? ["x", "y"] : ["y", "x"];
  const colours = {
    Fastest: colour("host_stall_ns"),
    Tied: colour("late_launch_ns"),
    Slower: colour("transfer_ns"),
    "Not compared": colour("dispatch_ns"),
  };
  const words = (row) => `${plain(row.name)}<br>${worded(row.p50_ns)}`
    + (row.to_best_ratio > 1 ? `, ${row.to_best_ratio.toFixed(2)}× the fastest time` : "");
  const traces = Object.entries(colours).flatMap(([name, color]) => {
    const own = rows.filter((row) => standing(row) === name);
    const size = isFew || name === "Fastest" ? 10 : isNarrow() ? 4 : 6;
    const shape = isFew && !isLog
      ? { type: "bar", orientation: "h", width: 0.8, marker: { color } }
      : { mode: "markers", marker: { color, size } };
    return own.length ? [{
      name,
      ...shape,
      [along]: column(own, "p50_ns").map(unit.of),
      [across]: column(own, "place"),
      [`error_${along}`]: {
        array: own.map((row) => unit.of(row.p75_ns - row.p50_ns)),
        arrayminus: own.map((row) => unit.of(row.p50_ns - row.p25_ns)),
        color: colour("ink"),
        thickness: 1,
        width: 0,
      },
      customdata: own.map(words),
      hovertemplate: "%{customdata}<extra></extra>",
    }] : [];
  });
  // The fastest is drawn last, so that no other dot hides it.
  traces.forEach((trace, index) => { trace.legendrank = index; });
  traces.reverse();
  const scale = isLog ? { type: "log", tickformat: ",~r", dtick: 1 } : { rangemode: "tozero" };
  const time = { title: isLog ? `${unit.name}, on a log scale` : unit.name, ...scale };
  // Where not all names fit, those of the winners say the most.
  const winners = rows.filter((row) => standing(row) === "Fastest");
  const telling = !isFew && winners.length > 3 ? winners : rows;
  const stride = isFew ? 1 : Math.ceil(telling.length / (isNarrow() ? 10 : 32));
  const named = telling.filter((_, index) => index % stride === 0);
  const names = {
    tickvals: column(named, "place"),
    ticktext: column(named, "name").map(withEnds),
    showgrid: isFew && isLog,
  };
  const end = rows.at(-1).place;
  if (!isFew) {
    const xaxis = { ...names, tickangle: -60, range: [-2, end + 2] };
    return { traces, xaxis, yaxis: time, height: 440 };
  }
  const yaxis = { ...names, range: [end + 0.7, -0.7] };
  return { traces, xaxis: time, yaxis, height: 110 + (rows.length > 12 ? 20 : 30) * (end + 1) };
};
