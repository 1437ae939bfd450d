// Runs a snippet in a blank page, and returns its console and value, cut to a size.

/** @type {(code: string, limit: number) => Promise<object>} */
(async (code, limit) => {
  // The snippet can replace any built-in, so what bounds the output is taken first.
  const [apply, slice, setTimer, clearTimer] = [Reflect.apply, String.prototype.slice, setTimeout, clearTimeout];
  const { stringify } = JSON;
  let [output, threw] = ['', false];
  const show = (/** @type {unknown} */ value) => {
    try {
      if (value instanceof Map || value instanceof Set) return `${value.constructor.name} ${stringify([...value])}`;
      return typeof value === 'object' && !(value instanceof Error || value instanceof RegExp) ? `${stringify(value)}` : String(value);
    } catch {
      return String(value);
    }
  };
  const say = (/** @type {string} */ kind, /** @type {unknown[]} */ ...values) => {
    if (output.length <= limit) output = apply(slice, `${output}${kind} ${values.map(show).join(' ').replaceAll('\n', `\n${kind} `)}\n`, [0, limit + 1]);
  };
  const fail = (/** @type {unknown} */ error) => {
    threw = true;
    say('threw', error);
  };
  for (const kind of /** @type {const} */ (['log', 'info', 'warn', 'error', 'debug', 'table', 'dir'])) console[kind] = (/** @type {unknown[]} */ ...values) => say('console', ...values);
  addEventListener('error', (event) => fail(event.error));
  addEventListener('unhandledrejection', (event) => fail(event.reason));

  const timers = new Set();
  Object.assign(globalThis, {
    setTimeout(/** @type {Function} */ run, /** @type {number} */ delay, /** @type {unknown[]} */ ...args) {
      const id = setTimer(() => (timers.delete(id), run(...args)), delay);
      timers.add(id);
      return id;
    },
    clearTimeout: (/** @type {number} */ id) => (timers.delete(id), clearTimer(id)),
  });
  const parses = (/** @type {string} */ body) => {
    try {
      return !!new Function(body);
    } catch {
      return false;
    }
  };
  try {
    // Only a function may await, and only a script has its last statement's value.
    const value = await (0, eval)(parses(code) ? code : parses(`async () => (${code}\n)`) ? `(async () => (${code}\n))()` : `(async () => {${code}\n})()`);
    if (value !== undefined) say('value', value);
  } catch (error) {
    fail(error);
  }
  do await new Promise((resolve) => setTimer(resolve, 5));
  while (timers.size);
  return { __proto__: null, output, threw };
});
