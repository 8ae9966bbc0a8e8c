// Vectors as plain arrays.

/** @import { Vector } from './types.js' */
/** @typedef {{origin: Vector, direction: Vector}} Ray */

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => a.map((part, axis) => part + b[axis]);

/** @type {(a: Vector, b: Vector) => Vector} */
export const sub = (a, b) => a.map((part, axis) => part - b[axis]);

/** @type {(a: Vector, factor: number) => Vector} */
export const mul = (a, factor) => a.map((part) => part * factor);

/** @type {(from: Vector, direction: Vector, distance: number) => Vector} */
export const along = (from, direction, distance) => add(from, mul(direction, distance));

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];

/** @type {(a: Vector) => number} */
export const length = (a) => Math.hypot(...a);

/** @type {(a: Vector) => Vector} */
export const unit = (a) => mul(a, 1 / (length(a) || 1));

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** The nearest multiple of `step`, without the dust of binary fractions. @type {(value: number, step: number) => number} */
export const rounded = (value, step) => Number((step ? Math.round(value / step) * step : value).toFixed(4));

/** @type {(points: Vector[]) => Vector} */
export const mean = (points) => mul(points.reduce(add), 1 / points.length);

/** A point through a matrix of four columns of three. @type {(m: number[], point: Vector) => Vector} */
export const transform = (m, [x, y, z]) => [0, 1, 2].map((i) => m[i] * x + m[3 + i] * y + m[6 + i] * z + m[9 + i]);

/** Whether the first three columns mirror. @type {(m: number[]) => boolean} */
export const mirrors = (m) => dot(cross(m.slice(0, 3), m.slice(3, 6)), m.slice(6, 9)) < 0;

/** The corners of a box; bits 0 to 2 of the index choose the high side. @type {(box: Vector[]) => Vector[]} */
export const corners = (box) =>
  Array.from({ length: 8 }, (_, i) => [0, 1, 2].map((axis) => box[(i >> axis) & 1][axis]));

/** @type {(points: Vector[]) => Vector[]} */
export const boxAround = (points) =>
  [Math.min, Math.max].map((pick) => points.reduce((a, b) => a.map((part, axis) => pick(part, b[axis]))));

/** Where a ray meets a plane, unless it grazes it. @type {(ray: Ray, point: Vector, normal: Vector) => Vector|null} */
export function onPlane({ origin, direction }, point, normal) {
  const slope = dot(direction, normal);
  const distance = dot(sub(point, origin), normal) / slope;
  return Math.abs(slope) > 0.01 && distance > 0 ? along(origin, direction, distance) : null;
}

/** A point turned about an axis through the origin. @type {(point: Vector, axis: Vector, angle: number) => Vector} */
export function turned(point, axis, angle) {
  const kept = mul(axis, dot(axis, point));
  return along(along(kept, sub(point, kept), Math.cos(angle)), cross(axis, point), Math.sin(angle));
}

/** @type {(point: Vector, from: Vector, to: Vector) => number} */
export function distanceToSegment(point, from, to) {
  const run = sub(to, from);
  return length(sub(point, along(from, run, clamp(dot(sub(point, from), run) / (dot(run, run) || 1), 0, 1))));
}
