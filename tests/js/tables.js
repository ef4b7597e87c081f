// Cells and tables with just the fields that the arithmetic reads.

/** A speed, [speed, deviation], "failed", or null for a cell that was never run. */
export function cell(value) {
  if (value === null) return undefined;
  if (value === "failed") return { state: "failed", tps: Number.NaN, sd: null };
  const [tps, sd = null] = [value].flat();
  return { state: "ok", tps, sd };
}

/** Each row is a model's name followed by its cells. */
export const table = (keys, ...rows) => ({
  columns: keys.map((key) => ({ key })),
  name: "tg128",
  lines: rows.map(([model, ...values]) => ({ row: { model }, cells: values.map(cell) })),
});
