// Cells and tables with just the fields that the arithmetic reads.

/** A speed, [speed, deviation, slowest run], "failed", or null for no result. */
export function cell(value) {
  if (value === null) return undefined;
  if (value === "failed") return { state: "failed", tps: Number.NaN, sd: null, low: null };
  const [tps, sd = null, low = null] = [value].flat();
  return { state: "ok", tps, sd, low };
}

/** Each row is a model's name followed by its cells. */
export const table = (keys, ...rows) => ({
  columns: keys.map((key) => ({ key })),
  name: "tg128",
  axis: "backend",
  lines: rows.map(([model, ...values]) => ({ row: { model }, cells: values.map(cell) })),
});

/** A cell that knows its place. A variant is a quoted one, so it competes as its backend. */
export const run = (model, backend, value, { variant = "", meant = {}, size = 128 } = {}) => ({
  ...cell(value),
  runs: 1,
  row: { model, sweep: [] },
  column: { key: variant ? `${backend} (${variant})` : backend, backend, variant, contestant: backend },
  test: { name: `tg${size}`, kind: "tg", size, depth: 0 },
  setup: { gpus: "", build: null, meant },
});
