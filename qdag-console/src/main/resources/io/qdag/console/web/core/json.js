// JSON without rounding. A number that a double would not write back digit for digit keeps its text.

export const keepsNumbersExact = typeof JSON.rawJSON === "function";

class Exact {
  constructor(text) {
    this.text = text;
  }

  /** The nearest double: for drawing, never for showing. */
  valueOf() {
    return Number(this.text);
  }

  toString() {
    return this.text;
  }

  toJSON() {
    return JSON.rawJSON(this.text);
  }
}

export function parse(text) {
  return JSON.parse(text, (_, value, context) =>
    typeof value === "number" && String(value) !== context.source ? new Exact(context.source) : value,
  );
}

export const write = (value, indent) => JSON.stringify(value, null, indent);

export const isNumber = (value) => typeof value === "number" || value instanceof Exact;

export const isObject = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);

/** A number as `digits × 10^exponent`. */
function scientific(number) {
  const [, whole, fraction = "", exponent = 0] = /^(-?\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(String(number));
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

export function compareNumbers(one, other) {
  if (Number(one) !== Number(other)) return Number(one) < Number(other) ? -1 : 1;
  if (String(one) === String(other)) return 0;
  const [a, b] = [scientific(one), scientific(other)];
  // Past this shift one of them has no digits left to matter, and a power of ten could fill the memory.
  const shift = Math.max(-10_000, Math.min(10_000, a.exponent - b.exponent));
  const difference = a.digits * 10n ** BigInt(Math.max(shift, 0)) - b.digits * 10n ** BigInt(Math.max(-shift, 0));
  return Math.sign(Number(difference));
}

/** Every digit of a number, without an exponent unless it is very large or small. */
export function plain(number) {
  const text = String(number);
  if (!/e/i.test(text)) return text;
  const { digits, exponent } = scientific(number);
  if (Math.abs(exponent) > 20) return text;
  if (exponent >= 0) return String(digits * 10n ** BigInt(exponent));
  const padded = String(digits < 0n ? -digits : digits).padStart(1 - exponent, "0");
  return `${digits < 0n ? "-" : ""}${padded.slice(0, exponent)}.${padded.slice(exponent)}`.replace(/\.?0+$/, "");
}
