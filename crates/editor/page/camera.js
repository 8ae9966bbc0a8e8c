// Where a 3D level is seen from: a target, and an eye at some distance from it.

import { add, along, boxAround, clamp, cross, dot, mean, mul, sub, turned, unit } from './math.js';

/** @import { Ray } from './math.js' */
/** @import { Vector } from './types.js' */

/** Half of the view's height at distance 1. */
const HALF_HEIGHT = 0.6;

/** The share of the view that what is framed takes. */
const FILL = 0.9;

/** The yaw and pitch of each view. @type {Record<string, Vector>} */
const ANGLES = { perspective: [Math.PI / 4, -0.8], top: [0, -Math.PI / 2], front: [0, 0], side: [Math.PI / 2, 0] };

export class Camera {
  angle = 'perspective';
  target = [0, 0, 0];
  yaw = 0;
  pitch = 0;
  /** The yaw with which the view in perspective begins. */
  homeYaw = ANGLES.perspective[0];
  distance = 1;
  /** The view's width and height in CSS pixels. */
  size = [1, 1];
  /** How far apart any two things in the level can be. */
  reach = 1;

  get isFlat() {
    return this.angle !== 'perspective';
  }

  /** Right, up and backward. */
  get axes() {
    const right = [Math.cos(this.yaw), 0, -Math.sin(this.yaw)];
    const back = [
      Math.sin(this.yaw) * Math.cos(this.pitch),
      -Math.sin(this.pitch),
      Math.cos(this.yaw) * Math.cos(this.pitch),
    ];
    return [right, cross(back, right), back];
  }

  /** Without perspective the eye stands outside of everything. */
  get eye() {
    return along(this.target, this.axes[2], this.isFlat ? this.reach : this.distance);
  }

  /** The projection: factors for x and y, and a factor and a term for depth. */
  get lens() {
    const zoom = 1 / (HALF_HEIGHT * (this.isFlat ? this.distance : 1));
    const across = (zoom * this.size[1]) / this.size[0];
    if (this.isFlat) return [across, zoom, -1 / this.reach, -1];
    const [near, far] = [this.distance / 64, 4 * (this.distance + this.reach)];
    return [across, zoom, (far + near) / (near - far), (2 * far * near) / (near - far)];
  }

  /** @param {Vector} point */
  depthOf(point) {
    return dot(sub(this.eye, point), this.axes[2]);
  }

  /** The length in the scene of one pixel at a point. @param {Vector} point */
  pixelAt(point) {
    return (2 * HALF_HEIGHT * (this.isFlat ? this.distance : this.depthOf(point))) / this.size[1];
  }

  /** The pixel of a point, unless it is behind the eye. @param {Vector} point */
  project(point) {
    const [[right, up], offset, pixel] = [this.axes, sub(point, this.eye), this.pixelAt(point)];
    return pixel > 0
      ? [this.size[0] / 2 + dot(offset, right) / pixel, this.size[1] / 2 - dot(offset, up) / pixel]
      : null;
  }

  /** The ray through a pixel. One step along it is one unit of depth. @type {(pixel: Vector) => Ray} */
  ray([x, y]) {
    const [right, up, back] = this.axes;
    const aside = mul(
      along(mul(right, x - this.size[0] / 2), up, this.size[1] / 2 - y),
      (2 * HALF_HEIGHT) / this.size[1],
    );
    return this.isFlat
      ? { origin: along(this.eye, aside, this.distance), direction: mul(back, -1) }
      : { origin: this.eye, direction: sub(aside, back) };
  }

  /** @param {string} angle */
  turnTo(angle) {
    this.angle = angle;
    [this.yaw, this.pitch] = ANGLES[angle];
    if (!this.isFlat) this.yaw = this.homeYaw;
  }

  /** @type {(eye: Vector, forward: Vector, distance: number) => void} */
  standAt(eye, forward, distance) {
    const [x, y, z] = unit(forward);
    Object.assign(this, {
      angle: 'perspective',
      distance,
      yaw: Math.atan2(-x, -z),
      pitch: Math.asin(y),
      target: along(eye, [x, y, z], distance),
    });
  }

  /** Turns about a point, which stays where it is on the screen. @type {(pivot: Vector, pixels: Vector) => void} */
  orbit(pivot, [x, y]) {
    const [yaw, pitch] = [-x * 0.005, clamp(this.pitch - y * 0.005, -1.55, 1.55) - this.pitch];
    this.target = add(pivot, turned(turned(sub(this.target, pivot), this.axes[0], pitch), [0, 1, 0], yaw));
    this.yaw += yaw;
    this.pitch += pitch;
  }

  /** Moves so that what is at `anchor` follows the pointer. @type {(anchor: Vector, pixels: Vector) => void} */
  pan(anchor, [x, y]) {
    const [[right, up], pixel] = [this.axes, this.pixelAt(anchor)];
    this.target = along(along(this.target, right, -x * pixel), up, y * pixel);
  }

  /** Brings the eye nearer to a point by a factor, and the target to that point's depth. @type {(point: Vector, factor: number) => void} */
  approach(point, factor) {
    if (!this.isFlat) this.standAt(this.eye, mul(this.axes[2], -1), this.depthOf(point));
    const allowed = clamp(this.distance * factor, this.reach * 1e-5, this.reach * 8) / this.distance;
    this.target = along(point, sub(this.target, point), allowed);
    this.distance *= allowed;
  }

  /** Stands as near as it can with all of these points in sight. @type {(points: Vector[], least: number) => void} */
  frame(points, least) {
    const { axes } = this;
    const seen = points.map((point) => axes.map((axis) => dot(point, axis)));
    const slopes = [(FILL * HALF_HEIGHT * this.size[0]) / this.size[1], FILL * HALF_HEIGHT];
    const middle = mean(boxAround(seen));
    // Each side of the view is a plane, pushed in until it touches a point.
    const fits = slopes.map((slope, axis) => {
      const lean = this.isFlat ? 0 : slope;
      const reach = (/** @type {number} */ side) =>
        seen.reduce((most, point) => Math.max(most, side * point[axis] + lean * (point[2] - middle[2])), -Infinity);
      return { centre: (reach(1) - reach(-1)) / 2, distance: (reach(1) + reach(-1)) / 2 / slope };
    });
    this.target = [fits[0].centre, fits[1].centre, middle[2]].map((part, axis) => mul(axes[axis], part)).reduce(add);
    this.distance = Math.max(least, fits[0].distance, fits[1].distance);
  }
}
