export interface Point {
  x: number;
  y: number;
}

/** Garbage collection moves resident memory by a few percent, with no leak behind it. */
const NOISE = 0.05;

/** By least squares. */
export function slope(points: Point[]) {
  const meanX = points.reduce((sum, { x }) => sum + x, 0) / points.length;
  const covariance = points.reduce((sum, { x, y }) => sum + (x - meanX) * y, 0);
  return covariance / points.reduce((sum, { x }) => sum + (x - meanX) ** 2, 0);
}

/** The median of each sixth of the samples. */
export function sixths(values: number[]) {
  return [0, 1, 2, 3, 4, 5].map((index) => {
    const part = values.slice((index * values.length) / 6, ((index + 1) * values.length) / 6);
    return part.sort((a, b) => a - b)[Math.floor(part.length / 2)];
  });
}

/** The first half is left to caches that fill up. */
export function keepsGrowing(values: number[]) {
  const medians = sixths(values);
  return medians[5] > Math.max(...medians.slice(0, 4)) * (1 + NOISE);
}
