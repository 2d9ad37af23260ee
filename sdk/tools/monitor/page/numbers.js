// Reads numbers from the game and from people, keeping every digit of a 64-bit integer.

/** A whole number that a double would round. It is shown and sent with its digits, and computes as a double. */
class LongInteger extends Number {
  constructor(whole) {
    super(whole);
    this.whole = whole;
  }
  toString() {
    return String(this.whole);
  }
  toJSON() {
    return JSON.rawJSON(String(this.whole));
  }
}

const isNumber = value => typeof value === 'number' || value instanceof LongInteger;

/** The number that a BigInt or a text stands for. */
function exactNumber(given) {
  const number = Number(given);
  return Number.isSafeInteger(number) || !/^[-+]?\d+$/.test(given) ? number : new LongInteger(BigInt(given));
}

/** What a person typed as a number. Anything else stays a text, and the game says why that is wrong. */
const typedNumber = text => (text !== '' && Number.isFinite(Number(text)) ? exactNumber(text) : text);

function parseJson(text) {
  const revive = (key, value, read) => (typeof value === 'number' && read ? exactNumber(read.source) : value);
  // A reviver makes parsing several times slower, and few texts have a number that needs one.
  return JSON.parse(text, /(^|[\s:,[])-?\d{16}/.test(text) ? revive : undefined);
}
