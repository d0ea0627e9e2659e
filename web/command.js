// A download as a curl and as a command line, quoted for a POSIX shell.

/**
 * @typedef {import('./api.js').Upload} Upload
 * @typedef {import('./calls.js').Output} Output
 */

/** The folder for a result that is named like a game's file, so that the result cannot replace the original. */
const BUILD_FOLDER = 'build/';
const GLTF_OR_ZIP = /\.(glb|gltf|vrm|vrma|zip)$/i;

/** @param {string} word */
const quote = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A path that cannot be taken for a flag. @param {string} name */
const path = (name) => (name.startsWith('-') ? `./${name}` : name);

/** @param {Upload} file */
const pathOf = (file) => path(file.onDisk ?? file.name);

/** Quotes a file name for curl, which gives `;`, `,` and `"` in a form's file name meanings of their own. @param {string} name */
const curlName = (name) => (/^[\w./-]+$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&')}"`);

/** A file as curl's form argument. curl sends only the last segment of a path, unless it is told the name. @param {Upload} file */
function curlFile(file) {
  const value = `${file.field ?? 'file'}=@${curlName(pathOf(file))}`;
  return file.name.includes('/') ? `${value};filename=${curlName(file.name)}` : value;
}

/** The curl flag for an option's value. With `-F`, some characters in a value have meanings of their own. @param {string} value */
const curlFieldFlag = (value) => (/^[\w.-][\w.,-]*$/.test(value) ? '-F' : '--form-string');

/** @param {Output} output @param {boolean} needsToken */
export function curl({ call: { route, files, options }, name }, needsToken) {
  const words = [
    ...files.flatMap((file) => ['-F', curlFile(file)]),
    ...options.flatMap(([option, value]) => [curlFieldFlag(value), `${option}=${value}`]),
    new URL(route, location.href).href,
    ...route === 'bake' ? ['-o', path(name)] : ['--create-dirs', '-o', BUILD_FOLDER + name],
  ];
  const authorization = needsToken ? '-H "Authorization: Bearer $FRAMEKILN_TOKEN" ' : '';
  return `curl -f ${authorization}${words.map(quote).join(' ')}`;
}

/** @param {string} name @param {string} value @param {boolean} isSwitch */
function flag(name, value, isSwitch) {
  const spelt = `--${name.replaceAll('_', '-')}`;
  if (isSwitch && value === 'true') return [spelt];
  return isSwitch || value.startsWith('-') ? [`${spelt}=${value}`] : [spelt, value];
}

/** @param {Output} output @param {string} mainName @param {import('./api.js').Parameter[]} parameters */
export function commandLine({ call: { route, files, options }, name }, mainName, parameters) {
  // The command line finds side files by itself.
  const given = files.filter((file) => !file.field);
  const main = given.find((file) => file.name.split('/').at(-1) === mainName) ?? given[0];
  const inputs = route === 'pack' ? given : [main];
  const attached = files.filter((file) => file.field === 'model' || (file.field && GLTF_OR_ZIP.test(file.name)));
  const isSwitch = (/** @type {string} */ option) => parameters.some((known) => known.name === option && known.schema.type === 'boolean');
  const words = [
    'framekiln', route, ...inputs.map(pathOf),
    ...attached.flatMap((file) => flag(file.field ?? '', pathOf(file), false)),
    ...options.flatMap(([option, value]) => flag(option, value, isSwitch(option))),
    ...route === 'bake' ? [] : ['-o', BUILD_FOLDER + name],
  ];
  return words.map(quote).join(' ');
}
