import { plain } from "../core/json.js";

/** Round numbers that span some values and zero, and where a value lies between them, from 0 to 1. */
export function scaleOf(values) {
  const finite = values.map(Number).filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), 0);
  const most = finite.reduce((a, b) => Math.max(a, b), 0);
  const rough = (most - least || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const from = Math.floor(least / step);
  const steps = Math.max(1, Math.ceil(most / step) - from);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, index) => (from + index) * step),
    at: (value) => (value / step - from) / steps,
  };
}

export const extremes = (point) => (point ? [point.value, point.lower ?? 0, point.upper ?? 0] : []);

export const tickLabel = (tick) => tick.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 4 });

export const pointLabel = ({ value, lower, upper }) =>
  plain(value) + (lower === undefined ? "" : ` (${plain(lower)} to ${plain(upper)})`);

export const share = (fraction) => `${fraction * 100}%`;
