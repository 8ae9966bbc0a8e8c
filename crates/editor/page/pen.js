// Lines and dots over a view, each with a dark rim so that it shows on any level.

/** @import { Vector } from './types.js' */

export const ACCENT = '#f5a33c';
export const LINKED = '#7fb8ff';
const RIM = '#0b0c10b0';

/**
 * A line through pixels, which breaks where one is missing.
 * @type {(pen: CanvasRenderingContext2D, pixels: (Vector|null)[], color: string, width?: number) => void}
 */
export function stroke(pen, pixels, color, width = 1.5) {
  pen.beginPath();
  pixels.forEach((pixel, index) => pixel && pen[pixels[index - 1] ? 'lineTo' : 'moveTo'](pixel[0], pixel[1]));
  pen.lineCap = pen.lineJoin = 'round';
  Object.assign(pen, { strokeStyle: RIM, lineWidth: width + 1.5 }).stroke();
  Object.assign(pen, { strokeStyle: color, lineWidth: width }).stroke();
}

/** @type {(pen: CanvasRenderingContext2D, pixel: Vector|null, color: string, radius: number) => void} */
export function spot(pen, pixel, color, radius) {
  if (!pixel) return;
  pen.beginPath();
  pen.arc(pixel[0], pixel[1], radius, 0, 2 * Math.PI);
  Object.assign(pen, { strokeStyle: RIM, lineWidth: 3 }).stroke();
  Object.assign(pen, { fillStyle: color }).fill();
}

/** @type {(pen: CanvasRenderingContext2D, from: Vector, to: Vector, color: string) => void} */
export function rectangle(pen, [left, top], [right, bottom], color) {
  stroke(
    pen,
    [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
      [left, top],
    ],
    color,
    2,
  );
}

/** The pointer's place in the view. @type {(event: MouseEvent) => Vector} */
export function pixelOf({ clientX, clientY }) {
  const { left, top } = /** @type {HTMLElement} */ (document.getElementById('marks')).getBoundingClientRect();
  return [clientX - left, clientY - top];
}
