// A chart as a PNG file. Plotly draws the plot alone, since it wraps neither titles nor legends.

/** @import {Figure, Style} from "../core/figures/look.js" */
import { keyShapes } from "../core/figures/look.js";
import { h } from "./dom.js";

/**
 * @typedef {{bottom: number, paint: () => void}} Part Something that has its place, and is not painted yet.
 */

export const PICTURE_WIDTH = 960;
const [MARGIN, SCALE, KEY_WIDTH, KEY_GAP, KEY_HEIGHT] = [24, 2, 34, 18, 20];
const ROOM = PICTURE_WIDTH - 2 * MARGIN;
const LEAST_LINE_PLOT = 400;

/** Returns the picture, the same on a screen of any size. @param {any} plotly @param {any} template
 * @param {Figure} figure @param {string} note Under the title. @param {string[]} caption Under the keys.
 * @returns {Promise<Blob | null>} */
export async function drawPicture(plotly, template, figure, note, caption) {
  const { font, paper_bgcolor: paper } = template.layout;
  const canvas = h("canvas", {});
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const plot = await plotImage(plotly, template, figure);

  const title = textPart(pen, figure.title, `600 20px ${font.family}`, 27, MARGIN - 4);
  const subtitle = textPart(pen, note, `13px ${font.family}`, 19, title.bottom + 2);
  const plotTop = subtitle.bottom + 10;
  const keys = keysPart(pen, figure, `13px ${font.family}`, plotTop + plot.height / SCALE + 4);
  const ruleTop = keys.bottom + 10;
  const parts = [title, subtitle, keys];
  let bottom = ruleTop + 8;
  for (const paragraph of caption) {
    const part = textPart(pen, paragraph, `12px ${font.family}`, 17, bottom + 2);
    parts.push(part);
    bottom = part.bottom;
  }

  canvas.width = PICTURE_WIDTH * SCALE;
  canvas.height = (bottom + 16) * SCALE;
  pen.scale(SCALE, SCALE);
  pen.fillStyle = paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(plot, MARGIN, plotTop, ROOM, plot.height / SCALE);
  pen.fillStyle = template.layout.xaxis.gridcolor;
  pen.fillRect(MARGIN, ruleTop, ROOM, 1);
  pen.fillStyle = font.color;
  pen.textBaseline = "middle";
  for (const part of parts) part.paint();
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** @param {any} plotly @param {object} template @param {Figure} figure */
async function plotImage(plotly, template, { traces, layout }) {
  const hasKeys = traces.some(({ meta }) => meta);
  const height = Math.max(layout.height ?? 0, hasKeys ? LEAST_LINE_PLOT : 0);
  const plot = { data: traces, layout: { ...layout, template, showlegend: false } };
  const image = new Image();
  image.src = await plotly.toImage(plot, { format: "png", width: ROOM, height, scale: SCALE });
  await image.decode();
  return image;
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {string} font @param {number} lineHeight
 * @param {number} top @returns {Part} */
function textPart(pen, text, font, lineHeight, top, left = MARGIN) {
  pen.font = font;
  const lines = wrapText(text, (line) => left + pen.measureText(line).width <= MARGIN + ROOM);
  const paint = () => {
    pen.font = font;
    for (const [number, line] of lines.entries()) pen.fillText(line, left, top + (number + 0.5) * lineHeight);
  };
  return { bottom: top + lines.length * lineHeight, paint };
}

/** Returns lines that end between facts, else at a space. Only a word that is longer than a line is broken.
 * @param {string} text @param {(line: string) => boolean} fits */
function wrapText(text, fits) {
  const words = text.split(/(?<= · )/).flatMap((fact) => (fits(fact) ? [fact] : fact.split(/(?<= )/)));
  const lines = [""];
  for (const piece of words.flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (!fits(`${lines.at(-1)}${piece}`.trim())) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim().replace(/ ·$/, "")).filter(Boolean);
}

/** The keys follow each other, and go on in a new row where one is full. @param {CanvasRenderingContext2D} pen
 * @param {Figure} figure @param {string} font @param {number} top @returns {Part} */
function keysPart(pen, { traces }, font, top) {
  pen.font = font;
  let [left, rowTop, bottom] = [MARGIN, top, top];
  /** @type {(() => void)[]} */
  const painters = [];
  for (const { name, style } of traces.flatMap(({ meta }) => meta ?? [])) {
    const width = KEY_WIDTH + pen.measureText(name).width;
    if (left + width > MARGIN + ROOM) [left, rowTop] = [MARGIN, bottom];
    const label = textPart(pen, name, font, KEY_HEIGHT, rowTop, left + KEY_WIDTH);
    const [x, y] = [left, rowTop + KEY_HEIGHT / 2 - 4];
    painters.push(label.paint, () => paintKey(pen, style, x, y));
    [left, bottom] = [left + width + KEY_GAP, label.bottom];
  }
  const paint = () => {
    for (const painter of painters) painter();
  };
  return { bottom, paint };
}

/** @param {CanvasRenderingContext2D} pen @param {Style} style @param {number} x @param {number} y */
function paintKey(pen, style, x, y) {
  const { line, dashes, mark } = keyShapes(style);
  pen.save();
  pen.translate(x, y);
  pen.strokeStyle = style.color;
  pen.fillStyle = style.color;
  pen.lineWidth = 2;
  pen.setLineDash(dashes);
  pen.stroke(new Path2D(line));
  pen.fill(new Path2D(mark));
  pen.restore();
}
