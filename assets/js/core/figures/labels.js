// Names beside the points of a scatter plot, where they cover neither a point nor each other.

/** @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Box */

const [HALF_LETTER, HALF_LINE, RADIUS] = [3.3, 7, 5];
const DIRECTIONS = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
];

/** @param {Box} a @param {Box} b */
const overlap = (a, b) =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** Returns one label for each name that there is room for: the point it stands by, and its offset from that point.
 * @param {{name: string, x: number, y: number}[]} points In pixels, with y upwards.
 * @param {number[]} room Width and height. */
export function placeLabels(points, [width, height]) {
  /** @type {Box[]} */
  const taken = points.map(({ x, y }) => ({ x, y, halfWidth: RADIUS, halfHeight: RADIUS }));
  const isFree = (/** @type {Box} */ box) =>
    Math.abs(box.x - width / 2) + box.halfWidth <= width / 2 &&
    Math.abs(box.y - height / 2) + box.halfHeight <= height / 2 &&
    !taken.some((other) => overlap(box, other));

  return [...Map.groupBy(points.keys(), (index) => points[index].name)].flatMap(([name, indexes]) => {
    const halfWidth = name.length * HALF_LETTER;
    for (const [across, up] of DIRECTIONS) {
      for (const index of indexes) {
        const xshift = across * (up ? halfWidth : halfWidth + RADIUS + 1);
        const yshift = up * (HALF_LINE + RADIUS + 1);
        const box = { x: points[index].x + xshift, y: points[index].y + yshift, halfWidth, halfHeight: HALF_LINE };
        if (!isFree(box)) continue;
        taken.push(box);
        return [{ index, xshift, yshift }];
      }
    }
    return [];
  });
}
