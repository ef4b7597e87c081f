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

const SHEET = { machine: { name: "", experiment: "", lookalikes: null }, data: { inferredVariants: [] } };

/** A cell that knows its place. A variant is an inferred one, so it competes as its backend. */
export function run(model, backend, value, { variant = "", meant = {}, size = 128, depth = 0, warnings = [] } = {}) {
  const speed = cell(value);
  const key = variant ? `${backend} (${variant})` : backend;
  return {
    ...speed,
    slowest: speed.low ?? speed.tps,
    sheet: SHEET,
    row: { model, sweep: [] },
    column: { key, backend, variant, contestant: backend, isKnown: true, tags: backend.split("-").slice(1) },
    test: { name: `tg${size}`, key: `tg${size} ${depth}`, kind: "tg", size, depth },
    setup: { gpus: "", buildName: null, meant, recorded: Object.keys(meant), tableColumns: null, warnings },
  };
}
