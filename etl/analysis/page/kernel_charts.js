/** The charts of an operator capture. */

Object.assign(CHARTS, {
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
        hovertemplate: "%{text}<br>%{y:.3~r} TOPS at %{x:.3~r} operations per byte<extra></extra>",
      };
      return [{ ...roof, legendgroup }, { ...point, legendgroup }];
    });
    const decades = { type: "log", dtick: 1, tickformat: "~g" };
    return {
      traces,
      xaxis: { ...decades, title: "operations per byte" },
      yaxis: { ...decades, title: "10¹² operations per second" },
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
});
