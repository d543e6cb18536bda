// Draws each <figure data-chart> with Chart.js, from the JSON inside it. Names reach only canvases, never markup.
"use strict";

// Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes and labels repeat them for grey print.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777"];
const SHAPES = ["circle", "rect", "triangle", "rectRot", "rectRounded", "circle", "rect"];
const INK = "#1b2430", SOFT = "#566170", RULE = "#e6eaef";

Object.assign(Chart.defaults, {
  animation: false,
  maintainAspectRatio: false,
  color: SOFT,
  borderColor: RULE,
  devicePixelRatio: Math.max(2, devicePixelRatio), // sharp on paper
});
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Object.assign(Chart.defaults.plugins.legend, { align: "start", onClick: null });
Object.assign(Chart.defaults.plugins.legend.labels, { usePointStyle: true, boxHeight: 7, color: INK });

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const sayNumber = (value) => (value && value < 1e-4 ? value.toExponential(0) : compact.format(value).replace("K", "k"));
const sayPercent = (share) => (share && share < 1e-5 ? share.toExponential(0) : `${+(100 * share).toPrecision(3)}%`);
const shorten = (text, length, letters = [...text]) =>
  letters.length > length ? [...letters.slice(0, length * 0.65), "…", ...letters.slice(-length * 0.3)].join("") : text;
const titled = (text) => ({ display: true, text, color: INK });
const pick = (list, index) => list[index % list.length];

// A fault keeps its colour from chart to chart.
const faultOrder = new Map();
function colourOf(fault) {
  if (!faultOrder.has(fault)) faultOrder.set(fault, faultOrder.size);
  return pick(COLOURS, faultOrder.get(fault));
}

function sayTime(seconds) {
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "min"]].find(([size]) => Math.abs(seconds) >= 2 * size) ?? [1, "s"];
  return `${+(seconds / size).toPrecision(3)} ${unit}`;
}

function plot(figure, height, config) {
  const box = figure.appendChild(document.createElement("div"));
  box.className = "plot";
  box.style.height = `${height}px`;
  const canvas = box.appendChild(document.createElement("canvas"));
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", figure.querySelector("figcaption").textContent);
  return new Chart(canvas, config);
}

// An axis for values that are not negative: linear if they are of one size, and otherwise logarithmic, with zero in a
// place of its own below a gap. Returns the scale's options and the function that places a value on it.
function axisFor(values, title, say, ceiling = Infinity) {
  const positive = values.filter((value) => value > 0);
  const least = Math.min(...positive), most = Math.max(...positive);
  if (!(most > 20 * least)) {
    const top = positive.length ? Math.min(ceiling, 1.1 * most) : 1;
    const scale = { type: "linear", min: 0, suggestedMax: top, title: titled(title) };
    return { place: (value) => value, scale: { ...scale, ticks: { callback: say, maxTicksLimit: 7 } } };
  }
  const first = Math.floor(Math.log10(least)), last = Math.ceil(Math.log10(most));
  const step = Math.ceil((last - first) / 6);
  const zero = first - Math.max(0.6, (last - first) / 6), hasZero = values.includes(0);
  const ticks = hasZero ? [zero] : [];
  for (let power = last; power >= first; power -= step) ticks.splice(+hasZero, 0, power);
  const scale = {
    type: "linear",
    min: hasZero ? zero : first,
    max: last,
    title: titled(`${title} (log scale)`),
    afterBuildTicks: (axis) => (axis.ticks = ticks.map((value) => ({ value }))),
    ticks: { autoSkip: false, maxRotation: 0, callback: (power) => say(power === zero ? 0 : Number(`1e${power}`)) },
  };
  return { place: (value) => (value > 0 ? Math.log10(value) : zero), scale };
}

function drawWhisker(ctx, x0, y0, x1, y1) {
  const [dx, dy] = x0 === x1 ? [3, 0] : [0, 3];
  ctx.beginPath();
  for (const [ax, ay, bx, by] of [[x0, y0, x1, y1], [x0 - dx, y0 - dy, x0 + dx, y0 + dy], [x1 - dx, y1 - dy, x1 + dx, y1 + dy]]) {
    ctx.moveTo(ax, ay);
    ctx.lineTo(bx, by);
  }
  ctx.stroke();
}

// Puts each label in a free place beside its point, on the side away from other points, and ties it on with a line.
// One with no room is left to the tooltip.
function drawLabels(chart, marks) {
  const { ctx, chartArea: area } = chart;
  const taken = marks.map(({ x, y }) => ({ left: x - 6, top: y - 6, width: 12 }));
  const overlap = (a, b) => a.left < b.left + b.width && b.left < a.left + a.width && Math.abs(a.top - b.top) < 13;
  const fits = ({ left, top, width }) => left >= area.left && left + width <= chart.width && top >= 0 && top + 13 <= area.bottom;
  Object.assign(ctx, { font: `600 12px ${Chart.defaults.font.family}`, textBaseline: "top", textAlign: "left", fillStyle: INK });
  for (const mark of marks.slice(0, 60)) {
    const width = ctx.measureText(mark.text).width;
    const placeAt = (dx, dy) => {
      const [x, y] = [mark.x + dx, mark.y + dy];
      const room = Math.min(40, ...marks.filter((other) => other !== mark).map((other) => Math.hypot(other.x - x, other.y - y)));
      return { x, y, width, left: dx > 0 ? x + 1 : x - 1 - width, top: dy > 0 ? y : y - 12, merit: room - 1.5 * Math.abs(dy) };
    };
    const place = [-10, 10, -24, 24, -38, 38]
      .flatMap((dy) => [placeAt(10, dy), placeAt(-10, dy)])
      .filter((place) => fits(place) && !taken.some((other) => overlap(place, other)))
      .sort((a, b) => b.merit - a.merit)[0];
    if (place) {
      taken.push(place);
      Object.assign(ctx, { strokeStyle: SOFT, lineWidth: 0.75 });
      ctx.stroke(new Path2D(`M${mark.x} ${mark.y}L${place.x} ${place.y}`));
      Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 3, lineJoin: "round" });
      ctx.strokeText(mark.text, place.left, place.top);
      ctx.fillText(mark.text, place.left, place.top);
    }
  }
}

function frontier(figure, data) {
  const ends = (side) => data.points.flatMap(({ [side]: { mean, low, high } }) => [mean, low ?? mean, high ?? mean]);
  const x = axisFor(ends("x"), data.x, sayNumber);
  const y = axisFor(ends("y"), data.y, data.percent ? sayPercent : sayNumber, data.percent ? 1 : Infinity);
  const series = new Map();
  for (const point of data.points) {
    const key = data.byStorage ? point.storage : point.name;
    series.set(key, [...(series.get(key) ?? []), { x: x.place(point.x.mean), y: y.place(point.y.mean), point }]);
  }
  const datasets = [...series].map(([label, points], i) => ({
    label,
    data: points,
    clip: false,
    borderColor: pick(COLOURS, i),
    pointBorderWidth: 2,
    pointBackgroundColor: ({ raw }) => (raw && raw.point.frontier !== "yes" ? "#fff" : pick(COLOURS, i)),
    pointStyle: pick(SHAPES, i),
    pointRadius: 5.5,
    pointHoverRadius: 7,
    pointHitRadius: 12,
  }));
  const marksOf = (chart) => datasets.flatMap((dataset, i) => chart.getDatasetMeta(i).data.map(({ x, y }, j) => {
    const { point } = dataset.data[j];
    return { x, y, point, text: shorten(point.tag, 24), colour: dataset.borderColor };
  }));
  const decorations = {
    beforeDatasetsDraw(chart) {
      const across = (value) => chart.scales.x.getPixelForValue(x.place(value));
      const up = (value) => chart.scales.y.getPixelForValue(y.place(value));
      chart.ctx.save();
      for (const { x, y, point, colour } of marksOf(chart)) {
        Object.assign(chart.ctx, { strokeStyle: colour, lineWidth: 1.25, globalAlpha: point.frontier === "yes" ? 0.9 : 0.4 });
        if (point.x.low !== null) drawWhisker(chart.ctx, across(point.x.low), y, across(point.x.high), y);
        if (point.y.low !== null) drawWhisker(chart.ctx, x, up(point.y.low), x, up(point.y.high));
      }
      chart.ctx.globalAlpha = 1;
      drawLabels(chart, marksOf(chart).sort((a, b) => (b.point.frontier === "yes") - (a.point.frontier === "yes")));
      chart.ctx.restore();
    },
  };
  const generateLabels = () =>
    datasets.map(({ label, pointStyle, borderColor }) => ({ text: label, pointStyle, fillStyle: borderColor, lineWidth: 0 }));
  const label = ({ raw: { point } }) =>
    [point.name, `${data.x}: ${point.x.words}`, `${data.y}: ${point.y.words}`, `Storage: ${point.storage}`];
  plot(figure, data.byStorage ? 420 : 330, {
    type: "scatter",
    data: { datasets },
    options: {
      scales: { x: x.scale, y: y.scale },
      layout: { padding: { top: 16, right: 8 } },
      plugins: {
        legend: { display: data.byStorage && series.size <= COLOURS.length, position: "bottom", labels: { generateLabels }, title: { display: true, text: "Storage", position: "start" } },
        tooltip: { callbacks: { label } },
      },
    },
    plugins: [decorations],
  });
}

function sizes(figure, data) {
  const heights = data.series.flatMap(({ values }) => values).filter(Boolean);
  const y = axisFor([...heights, Math.min(...heights) / 1.5], data.y, sayNumber); // the shortest bar needs some length
  const width = 0.86 / data.series.length;
  const datasets = data.series.map(({ name, values }, i) => ({
    label: shorten(name, 40),
    data: values.flatMap((value, bin) => (value ? { x: bin + 0.07 + (i + 0.5) * width, y: y.place(value), bin, value, name } : [])),
    base: y.scale.min,
    backgroundColor: COLOURS[i],
    grouped: false,
    pointStyle: "rect",
  }));
  const x = {
    type: "linear",
    offset: false,
    min: 0,
    max: data.edges.length - 1,
    title: titled(data.x),
    grid: { offset: false },
    ticks: { stepSize: 1, maxRotation: 0, autoSkipPadding: 8, callback: (edge) => data.edges[edge] },
  };
  const fitBars = {
    beforeDatasetUpdate(chart, { index }) {
      chart.data.datasets[index].barThickness = (chart.scales.x.width / x.max) * width;
    },
  };
  const callbacks = {
    title: ([{ raw }]) => `${data.edges[raw.bin]} to ${data.edges[raw.bin + 1]}`,
    label: ({ raw }) => `${raw.name}: ${sayNumber(raw.value)} ${data.y.toLowerCase()}`,
  };
  plot(figure, 250 + 22 * datasets.length, {
    type: "bar",
    data: { datasets },
    options: {
      scales: { x, y: y.scale },
      interaction: { mode: "nearest", axis: "x", intersect: false },
      plugins: { tooltip: { callbacks } },
    },
    plugins: [fitBars],
  });
}

// Names each part that has room, so that the chart does not rest on colour alone.
const partNames = {
  afterDatasetsDraw(chart) {
    const { ctx, data } = chart;
    ctx.save();
    Object.assign(ctx, { font: `600 11px ${Chart.defaults.font.family}`, textAlign: "center", textBaseline: "middle" });
    data.datasets.forEach((dataset, i) => chart.getDatasetMeta(i).data.forEach((bar, j) => {
      const percent = `${Math.round(100 * dataset.data[j])}%`;
      const text = [`${dataset.label} ${percent}`, percent].find((text) => ctx.measureText(text).width + 8 < bar.x - bar.base);
      ctx.fillStyle = [0, 1, 6].includes(i) ? "#fff" : "#000";
      if (text) ctx.fillText(text, (bar.x + bar.base) / 2, bar.y);
    }));
    ctx.restore();
  },
};

function causes(figure, data) {
  const datasets = data.causes.map((cause, i) => ({
    label: shorten(cause, 28),
    data: data.bars.map(({ values }) => values[i]),
    backgroundColor: colourOf(cause),
    borderColor: "#fff",
    borderWidth: { right: 1 },
    pointStyle: "rect",
    barPercentage: 0.95,
  }));
  const callbacks = {
    title: ([{ dataIndex }]) => data.bars[dataIndex].name,
    label: ({ dataset, raw }) => `${dataset.label}: ${sayPercent(raw)}`,
  };
  plot(figure, 90 + data.bars.length * (data.bars.length > 6 ? 22 : 36), {
    type: "bar",
    data: { labels: data.bars.map(({ tag }) => shorten(tag, 18)), datasets },
    options: {
      indexAxis: "y",
      scales: {
        x: { stacked: true, max: 1, ticks: { stepSize: 0.25, callback: sayPercent } },
        y: { stacked: true, grid: { display: false }, ticks: { color: INK, autoSkip: false } },
      },
      plugins: { tooltip: { callbacks } },
    },
    plugins: [partNames],
  });
}

function timeAxis(data) {
  const steps = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 10800, 21600, 43200, 86400, 172800, 432000, 2592000];
  const afterBuildTicks = (axis) => {
    const least = (data.to - data.from) / Math.max(4, axis.chart.width / 110);
    const step = steps.find((step) => step >= least) ?? Math.ceil(least / 2592000) * 2592000;
    axis.ticks = [];
    for (let i = Math.ceil(data.from / step); i * step <= data.to; i++) axis.ticks.push({ value: i * step });
  };
  const afterFit = (axis) => Object.assign(axis, { paddingLeft: 0, paddingRight: 0 }); // so that both charts line up
  return { type: "linear", min: data.from, max: data.to, afterBuildTicks, afterFit, ticks: { maxRotation: 0, callback: sayTime } };
}

const leftMargin = (axis) => (axis.width = axis.chart.width < 500 ? 74 : 110);

function incidentShade(data) {
  return {
    beforeDraw({ ctx, chartArea: area, scales }) {
      const left = scales.x.getPixelForValue(0), right = scales.x.getPixelForValue(Math.min(data.end, data.to));
      ctx.save();
      ctx.fillStyle = "#fdf6e4";
      ctx.fillRect(left, area.top, Math.max(1, right - left), area.height);
      ctx.restore();
    },
  };
}

function nodeChart(figure, data) {
  const touched = new Set([...data.spans, ...data.marks].map(([node]) => node));
  const nodes = data.nodes.length > 40 ? data.nodes.filter(([node]) => touched.has(node)) : data.nodes;
  const rowOf = new Map(nodes.map(([node], row) => [node, row]));
  const rowHeight = Math.min(22, 440 / Math.max(1, nodes.length));
  const nameOf = (row) => `${nodes[row][2] ? "Broker" : "Controller"} ${nodes[row][0]}${nodes[row][1] && `, ${nodes[row][1]}`}`;

  const bars = (fault, label, colour, thickness) => ({
    type: "bar",
    label,
    data: data.spans.filter((span) => span[1] === fault && rowOf.has(span[0])).map(([node, , start, end]) => ({
      x: [Math.max(start ?? data.from, data.from), end ?? data.read],
      y: rowOf.get(node),
      words: `${label}: ${start === null ? "earlier" : sayTime(start)} to ${end === null ? "later" : sayTime(end)}`,
    })),
    backgroundColor: colour,
    barThickness: Math.max(1, thickness * rowHeight),
    minBarLength: 2,
    grouped: false,
    pointStyle: "rect",
    order: fault === null ? 2 : 1,
  });
  const marks = (kind, label, pointStyle, backgroundColor) => ({
    type: "scatter",
    label,
    data: data.marks.filter((mark) => mark[1] === kind && rowOf.has(mark[0])).map(([node, , x, partitions, records]) => ({
      x,
      y: rowOf.get(node) + (kind === "loss" ? 0.2 : -0.2),
      words: `${label}: ${kind === "loss" ? sayNumber(records) : `${partitions} partitions`}, at ${sayTime(x)}`,
    })),
    pointStyle,
    backgroundColor,
    borderColor: INK,
    borderWidth: kind === "loss" ? 2 : 1,
    pointRadius: Math.max(3, rowHeight / 4.5),
    clip: false,
  });
  const faults = [...new Set(data.spans.map(([, fault]) => fault))].filter((fault) => fault !== null);
  const datasets = [
    marks("loss", "records lost", "crossRot", INK),
    marks("unclean_election", "unclean election", "triangle", "#f0e442"),
    ...faults.map((fault) => bars(fault, shorten(fault, 28), colourOf(fault), 0.5)),
    bars(null, "fenced", "#c3cad3", 0.82),
  ].filter((dataset) => dataset.data.length);

  const rackBands = {
    beforeDatasetsDraw({ ctx, chartArea: area, scales }) {
      ctx.save();
      Object.assign(ctx, { textBaseline: "middle", strokeStyle: "#aab2bd", lineWidth: 1 });
      if (data.read < data.to) {
        const left = scales.x.getPixelForValue(data.read);
        Object.assign(ctx, { fillStyle: RULE, textAlign: "center" }).fillRect(left, area.top, area.right - left, area.height);
        Object.assign(ctx, { fillStyle: INK }).fillText("too many events to draw", (left + area.right) / 2, area.top + 20, area.right - left);
      }
      let labelled = -Infinity;
      nodes.forEach(([node, rack, isBroker], row) => {
        const top = scales.y.getPixelForValue(row - 0.5), middle = scales.y.getPixelForValue(row);
        if (row === 0 || rack !== nodes[row - 1][1]) {
          ctx.strokeRect(0, Math.round(top) + 0.5, area.right, 0);
          Object.assign(ctx, { font: `600 11px ${Chart.defaults.font.family}`, textAlign: "left", fillStyle: INK });
          if (top > labelled + 12) ctx.fillText(shorten(rack, Math.floor(area.left / 8.5)), 0, (labelled = top) + 9);
        }
        Object.assign(ctx, { font: `10px ${Chart.defaults.font.family}`, textAlign: "right", fillStyle: SOFT });
        if (rowHeight >= 10) ctx.fillText(`${isBroker ? "" : "c"}${node}`, area.left - 5, middle);
      });
      ctx.restore();
    },
  };
  const x = timeAxis(data);
  const y = { type: "linear", reverse: true, min: -0.5, max: nodes.length - 0.5, offset: false, afterFit: leftMargin };
  plot(figure, 58 + rowHeight * nodes.length, {
    data: { datasets },
    options: {
      indexAxis: "y",
      layout: { autoPadding: false, padding: { right: 14 } },
      scales: { x: { ...x, ticks: { display: false } }, y: { ...y, ticks: { display: false }, grid: { display: false } } },
      plugins: {
        legend: { labels: { filter: ({ datasetIndex }) => datasetIndex < 9 || datasetIndex === datasets.length - 1 } },
        tooltip: { callbacks: { title: ([{ raw }]) => nameOf(Math.abs(Math.round(raw.y))), label: ({ raw }) => raw.words } },
      },
    },
    plugins: [incidentShade(data), rackBands],
  });
}

function gaugeChart(figure, data) {
  const rows = data.gauges.length ? [...data.gauges, [data.to, ...data.gauges.at(-1).slice(1)]] : [];
  const datasets = ["under-replicated", "under min ISR", "offline"].map((label, i) => ({
    label,
    data: rows.map((row) => ({ x: row[0], y: row[i + 1] })),
    stepped: true,
    borderColor: ["#7d8794", "#0072b2", INK][i],
    backgroundColor: i === 2 ? "#1b243018" : "#0000",
    fill: i === 2,
    borderDash: [[], [6, 3], []][i],
    borderWidth: [1.25, 2, 2][i],
    pointRadius: 0,
    order: -i,
  }));
  const top = Math.max(1, ...rows.flatMap((row) => row.slice(1, 4)));
  if (rows.some((row) => row[4])) {
    datasets.push({
      label: "no controller, so these stand still",
      data: rows.map((row) => ({ x: row[0], y: row[4] ? top : 0 })),
      stepped: true,
      fill: true,
      backgroundColor: "#cc79a740",
      borderColor: "#cc79a7",
      borderWidth: 0,
      pointRadius: 0,
      order: 1,
    });
  }
  plot(figure, 210, {
    type: "line",
    data: { datasets },
    options: {
      layout: { autoPadding: false, padding: { top: 8, right: 14 } },
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { ...timeAxis(data), title: titled("Time from the start of the incident (shaded)") },
        y: { min: 0, afterFit: leftMargin, title: titled("Partitions"), ticks: { precision: 0, maxTicksLimit: 5, callback: sayNumber } },
      },
      plugins: {
        legend: { position: "bottom", labels: { usePointStyle: false, boxHeight: 6, boxWidth: 22 } },
        tooltip: { filter: ({ datasetIndex }) => datasetIndex < 3, callbacks: { title: ([{ raw }]) => sayTime(raw.x) } },
      },
    },
    plugins: [incidentShade(data)],
  });
}

function timeline(figure, data) {
  nodeChart(figure, data);
  gaugeChart(figure, data);
}

document.body.classList.add("charted");
for (const figure of document.querySelectorAll("figure[data-chart]")) {
  ({ frontier, sizes, causes, timeline })[figure.dataset.chart](figure, JSON.parse(figure.querySelector("script").text));
}
matchMedia("print").addEventListener("change", () => Object.values(Chart.instances).forEach((chart) => chart.resize()));
