// A call as a curl and as a command line, quoted for a POSIX shell.

/** @typedef {import('./api.js').Call} Call */

/** @param {string} word */
const quote = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A path that cannot be taken for a flag. @param {string} name */
const path = (name) => (name.startsWith('-') ? `./${name}` : name);

/** curl gives `;`, `,` and `"` in a form's file name meanings of their own. @param {string} name */
const curlName = (name) => (/^[\w./-]+$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`);

/** @param {Call} call @param {string} output @param {boolean} needsToken */
export function curl({ route, files, options }, output, needsToken) {
  const file = (/** @type {string} */ name) => `file=@${curlName(path(name))}${name.includes('/') ? `;filename=${curlName(name)}` : ''}`;
  const words = [
    ...files.flatMap(({ name }) => ['-F', file(name)]),
    ...options.flatMap(([name, value]) => [/^[\w.-][\w.,-]*$/.test(value) ? '-F' : '--form-string', `${name}=${value}`]),
    new URL(route, location.href).href, '-o', path(output),
  ];
  return `curl -f ${needsToken ? '-H "Authorization: Bearer $FRAMEKILN_TOKEN" ' : ''}${words.map(quote).join(' ')}`;
}

/** @param {Call} call @param {string} input */
export function commandLine({ route, options }, input) {
  const flags = options.flatMap(([name, value]) => {
    const flag = `--${name.replaceAll('_', '-')}`;
    if (value === 'true' && !['clip', 'loop', 'exclude', 'root_motion'].includes(name)) return [flag];
    return value === 'false' || value.startsWith('-') ? [`${flag}=${value}`] : [flag, value];
  });
  return ['framekiln', route, path(input), ...flags].map(quote).join(' ');
}
