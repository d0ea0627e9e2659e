// A call as a curl and as a command line, quoted for a POSIX shell.

/** @typedef {import('./api.js').Call} Call */

/** For these, `true` is a name like any other. */
const PATTERN_OPTIONS = ['clip', 'loop', 'exclude', 'root_motion'];

/** @param {string} word */
const quote = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A path that cannot be taken for a flag. @param {string} name */
const path = (name) => (name.startsWith('-') ? `./${name}` : name);

/** curl gives `;`, `,` and `"` in a form's file name meanings of their own. @param {string} name */
const curlName = (name) => (/^[\w./-]+$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`);

/** curl sends only the last segment of a path, unless it is told the name. @param {string} name */
function curlFile(name) {
  const file = `file=@${curlName(path(name))}`;
  return name.includes('/') ? `${file};filename=${curlName(name)}` : file;
}

/** With `-F`, some characters in a value have meanings of their own. @param {string} value */
const curlFieldFlag = (value) => (/^[\w.-][\w.,-]*$/.test(value) ? '-F' : '--form-string');

/** @param {Call} call @param {string} output @param {boolean} needsToken */
export function curl({ route, files, options }, output, needsToken) {
  const words = [
    ...files.flatMap(({ name }) => ['-F', curlFile(name)]),
    ...options.flatMap(([name, value]) => [curlFieldFlag(value), `${name}=${value}`]),
    new URL(route, location.href).href, '-o', path(output),
  ];
  const authorization = needsToken ? '-H "Authorization: Bearer $FRAMEKILN_TOKEN" ' : '';
  return `curl -f ${authorization}${words.map(quote).join(' ')}`;
}

/** @param {Call} call @param {string} input */
export function commandLine({ route, options }, input) {
  const flags = options.flatMap(([name, value]) => {
    const flag = `--${name.replaceAll('_', '-')}`;
    if (value === 'true' && !PATTERN_OPTIONS.includes(name)) return [flag];
    return value === 'false' || value.startsWith('-') ? [`${flag}=${value}`] : [flag, value];
  });
  return ['framekiln', route, path(input), ...flags].map(quote).join(' ');
}
