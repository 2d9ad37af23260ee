// Elements, colours and formats. Content reaches the page only through `el`, as text nodes, so it is never markup.
/* exported redraw, own, words, prose, colourOf, show */

/** `el('td.number', {title}, child...)`. Children that are null or false are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag || 'div');
  element.classList.add(...classes.filter(Boolean));
  // Where a text is due, a game may have given a map. That must never set `innerHTML` or `outerHTML`.
  if (isMap(children[0]) && !Object.keys(children[0]).some(key => key.endsWith('HTML'))) {
    const {style, ...properties} = children.shift();
    Object.assign(element, properties);
    Object.assign(element.style, style);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  const refocus = rememberFocus(element);
  element.replaceChildren();
  for (const child of children.flat(Infinity))
    if (child != null && child !== false) element.append(isMap(child) ? show(child) : child);
  refocus?.();
  return element;
}

/** If the focus is inside `parent`, gives a function that puts it on whatever has since taken that element's place. */
function rememberFocus(parent) {
  const focused = document.activeElement;
  if (focused === parent || !parent.contains(focused)) return null;
  const focusable = () => [...parent.querySelectorAll('button, input, select, summary, [tabindex]')];
  const identity = element => element.identity ?? `${element.tagName} ${element.title} ${element.textContent}`;
  const place = focusable().indexOf(focused);
  return () => {
    const all = focusable();
    const same = all.includes(focused) ? focused : all.find(each => identity(each) === identity(focused));
    (same ?? all[Math.min(place, all.length - 1)])?.focus({preventScroll: true});
  };
}

/** Fills an element from `make()` unless it was last filled for the same `key`, which keeps hovers and selections. */
function redraw(element, key, make) {
  const text = JSON.stringify(key);
  if (element.drawnFor === text || element.querySelector('.editing')) return;
  fill(element, make());
  element.drawnFor = text;
}

const byId = id => document.getElementById(id);
const section = (title, ...children) => el('section', el('h2', title), children);
const swatch = colour => el('i.swatch', {style: {background: colour}});
const option = (value, label = value) => el('option', {value}, label);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const isMap = value => value != null && Object.getPrototypeOf(value) === Object.prototype;
const percent = share => `${clamp(share, 0, 1) * 100}%`;
/** A map's own value, even for a name such as "constructor". */
const own = (map, name) => (map != null && Object.hasOwn(map, name) ? map[name] : undefined);
const words = name => name.replaceAll('_', ' ');
/** A sentence, with what stands between backquotes set as code. */
const prose = text =>
  String(text)
    .split(/`([^`]+)`/)
    .map((part, at) => (at % 2 ? el('code', part) : part));

const theme = new Map(
  'wall floor grey red amber green teal blue violet pink text dim page line'
    .split(' ')
    .map(name => [name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim()]),
);
const hues = ['blue', 'amber', 'green', 'pink', 'violet', 'teal', 'red']
  .map(name => theme.get(name))
  .concat('#c3d86a', '#ff9d6e', '#8ea2ff', '#8fdcf5', '#d9b99b');
const palettes = new Map();

/** A theme's colour by name. Other texts take the hues in turn, so that those of one `palette` differ.
 *  A palette that is drawn beside another takes them `backwards`. */
function colourOf(name, palette = '', backwards = false) {
  if (theme.has(name)) return theme.get(name);
  if (!palettes.has(palette)) palettes.set(palette, new Map());
  const given = palettes.get(palette);
  if (!given.has(name))
    given.set(name, hues.at(backwards ? -1 - (given.size % hues.length) : given.size % hues.length));
  return given.get(name);
}

/** Any value as a text, with each number that is not whole as `round` gives it. */
function textOf(value, round) {
  const each = item => textOf(item, round);
  if (value == null || value === '') return '–';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value === 'number') return String(Number.isInteger(value) ? value : Number(round(value)));
  if (Array.isArray(value)) return value.map(each).join(value.some(isMap) ? '; ' : ', ') || '–';
  if (isMap(value))
    return (
      Object.entries(value)
        .map(([name, item]) => `${name} ${each(item)}`)
        .join(', ') || '–'
    );
  return String(value);
}

const roughly = number =>
  Math.abs(number) >= 100 ? Math.round(number) : number.toPrecision(Math.abs(number) < 0.1 ? 2 : 3);
/** For estimates, such as scores and means: about three digits. */
const brief = value => textOf(value, roughly);
/** For what the world holds, such as money: two decimals, or more if it is under 1. */
const show = value => textOf(value, number => (Math.abs(number) < 1 ? roughly(number) : number.toFixed(2)));

const twoDigits = number => String(Math.floor(number)).padStart(2, '0');

/** Seconds as "4:05", "1:04:05" or "2d 01:04". */
function clock(seconds, decimals = 0) {
  const [whole, fraction] = (seconds + 1e-7).toFixed(6).split('.');
  const rest = `:${twoDigits(whole % 60)}${decimals ? `.${fraction.slice(0, decimals)}` : ''}`;
  if (whole < 3600) return Math.floor(whole / 60) + rest;
  const minutes = twoDigits((whole / 60) % 60);
  if (whole < 86400) return `${Math.floor(whole / 3600)}:${minutes}${rest}`;
  return `${Math.floor(whole / 86400)}d ${twoDigits((whole / 3600) % 24)}:${minutes}`;
}

/** A goal as [low, high], with infinities for open ends; null if there is none. */
function rangeOf(goal) {
  if (typeof goal === 'number') return [goal, goal];
  return Array.isArray(goal) ? [goal[0] ?? -Infinity, goal[1] ?? Infinity] : null;
}

function showGoal(goal) {
  const [low, high] = rangeOf(goal) ?? [];
  if (low === high) return brief(low);
  if (low === -Infinity) return high === Infinity ? 'any' : `≤ ${brief(high)}`;
  return high === Infinity ? `≥ ${brief(low)}` : `${brief(low)} to ${brief(high)}`;
}
