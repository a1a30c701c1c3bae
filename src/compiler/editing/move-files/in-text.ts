// The paths in files that the compiler does not read: styles, pages, manifests, configs and prose.
import { isComponent } from '../../../model/extensions.ts';
import { baseName, folderOf } from '../../../model/paths.ts';
import { extensionOf, isProse, languageOf } from '../../../workspace/languages.ts';
import { joinPath } from '../../projects/source-tree.ts';
import type { Layout } from '../layout.ts';
import { toolBases, urlBases } from './bases.ts';
import { importAt, ownBase, type PathReference, type Reference, splitGlob } from './references.ts';

const STYLES = ['css', 'scss', 'sass', 'less', 'styl', 'pcss'];
const STYLE_PATH =
  /(?<=@(?:import|use|forward|reference|config|plugin|source)\s+(?:\(\w+\)\s*)?['"]|\b(?:composes:|@value)[^;'"]{0,200}\bfrom\s+['"]|\burl\(\s*['"])[^'"\n?#]+|(?<=\burl\(\s*)[^'"\s)?#]+/g;
const ATTRIBUTE_PATH = /(?<=\s(?:src|href|poster|srcset)\s*=\s*['"]?)[^'"\s>?#{]+/g;
const SPECIFIER = /(?<=\b(?:from|import|require)\s*\(?\s*['"])[^'"\n]+/g;
const WORD = /(?:<rootDir>|\$\{\w+\}|\{[\w,.]+\}|[\p{L}\p{N}_@$~./*+[\]-])+/gu;
/** What comes before a word of a command: `npm run test` names no folder, and `node server` names a module. */
const NAMES_TASK = /(?:\b(?:npm|pnpm|yarn|bun|playwright|turbo|nx|run(?:-[sp])?) |:)$/;
const RUNS_MODULE = /\b(?:node|nodemon|tsx|tsx watch|ts-node-dev) (?:--(?!test|run)[\w=-]+ )*$/;
const JSON_TOKEN = /"(?:[^"\\\n]|\\.)*"(\s*:)?|\/\/.*|\/\*[^]*?\*\/|[{}]/g;

/** The fields of a manifest or a tsconfig in which every string is a path. */
const PATH_FIELDS = new Set(
  `main module source types typings browser react-native svelte unpkg jsdelivr style bin exports imports files man
   directories workspaces sideEffects typesVersions include exclude extends path paths baseUrl rootDir rootDirs
   typeRoots`.split(/\s+/),
);
const MODULE_FIELDS = ['main', 'module', 'types', 'typings', 'paths'];
const PROSE_FIELDS = ['name', 'description', 'keywords', 'repository', 'homepage', 'bugs', 'lib', 'outDir'];

export function inText(layout: Layout, file: string, text: string): Reference[] {
  if (STYLES.includes(extensionOf(file))) return urls(layout, file, text, STYLE_PATH);
  if (/^(?:package|[jt]sconfig.*)\.json$/.test(baseName(file))) return inManifest(layout, file, text);
  const language = languageOf(file);
  if (language !== 'code' && language !== 'template') return words(layout, file, text, 0, isProse(file));
  const imports = Array.from(text.matchAll(SPECIFIER), (it) => importAt(file, it.index, it[0]));
  const found = [...imports, ...inMarkup(layout, file, text)];
  const starts = new Set(found.map(({ start }) => start));
  const others = words(layout, file, text, 0, isProse(file)).filter(
    (it) => !starts.has(it.start) && it.text.includes('/'),
  );
  return [...found, ...others.map((it) => (it.certainty === 'sure' ? { ...it, certainty: 'maybe' as const } : it))];
}

/** In the tags and the styles of a page or a component. */
export function inMarkup(layout: Layout, file: string, text: string): PathReference[] {
  const blank = (code: string): string => ' '.repeat(code.length);
  const markup = text.replace(/(?<=<script\b[^>]*>)[^]*?(?=<\/script>)|^---[^]*?^---/gm, blank);
  // A link in a component leads to a route.
  const isLink = ({ start, text: path }: PathReference): boolean =>
    isComponent(file) && /href\W*$/.test(text.slice(Math.max(0, start - 8), start)) && !/\w\.\w+$/.test(path);
  return [
    ...urls(layout, file, markup, ATTRIBUTE_PATH).filter((it) => !isLink(it) && /\w\.\w+$/.test(it.text)),
    ...urls(layout, file, markup, STYLE_PATH),
  ];
}

function urls(layout: Layout, file: string, text: string, pattern: RegExp): PathReference[] {
  return [...text.matchAll(pattern)]
    .filter(([url]) => !/^(?:[a-z]+:|\/\/)/i.test(url))
    .map(({ 0: url, index }) => ({
      kind: 'path',
      file,
      ...splitGlob(index, url),
      bases: urlBases(layout, file, url),
      certainty: url.startsWith('.') ? 'anchored' : 'sure',
      use: 'loads',
    }));
}

function inManifest(layout: Layout, file: string, text: string): PathReference[] {
  const keys: string[] = [];
  const found: PathReference[] = [];
  for (const { 0: token, 1: colon, index } of text.matchAll(JSON_TOKEN)) {
    if (token === '{') keys.push('');
    else if (token === '}') keys.pop();
    if (!token.startsWith('"')) continue;
    const value = token.slice(1, token.lastIndexOf('"'));
    if (colon) keys[keys.length - 1] = value;
    const [top = '', inner = ''] = keys;
    const field = ['compilerOptions', 'references', 'publishConfig'].includes(top) ? inner : top;
    // Only `browser` has files for keys. Those of `exports` are the public names, which stay.
    if (PROSE_FIELDS.includes(field) || (colon && !(field === 'browser' && keys.length > 1))) continue;
    if (/dependencies$/i.test(field) && !/^(?:file|link|portal):/.test(value)) continue;
    if (!PATH_FIELDS.has(field)) {
      const loose = words(layout, file, value, index + 1, false, field === 'scripts');
      found.push(...loose.map((it) => ({ ...it, bases: it.bases.slice(0, 1) })));
      continue;
    }
    const path = value.replace(/^!/, '');
    const start = index + 1 + value.length - path.length;
    const [own = ownBase('')] = toolBases(layout, file, path);
    const baseUrl = field === 'paths' ? layout.configs.all.find((it) => it.path === file)?.baseUrl : undefined;
    found.push({
      kind: 'path',
      file,
      ...splitGlob(start, path),
      bases: [
        baseUrl === undefined || baseUrl === folderOf(file) ? own : { ...own, folder: joinPath(baseUrl), isOwn: false },
      ],
      certainty: path.startsWith('.') ? 'anchored' : 'sure',
      isModule: MODULE_FIELDS.includes(field) && !path.includes('*'),
      ...(['files', 'include', 'sideEffects'].includes(field) && { use: 'selects' as const }),
    });
  }
  return found;
}

/** A plain word is taken for a folder only in a command, or where it is a whole value. */
function words(
  layout: Layout,
  file: string,
  text: string,
  offset: number,
  isTalk: boolean,
  isCommand = false,
): PathReference[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: found, index }): PathReference[] => {
    const lead = /^\[(?![^/]*\][./])/.test(found) ? 1 : 0;
    const word = found.slice(lead).replace(/(?<=\w)[.\]]+$/, '');
    const start = index + lead;
    const [before, after] = [
      text.slice(Math.max(0, start - 3), start),
      text.slice(start + word.length, start + word.length + 2),
    ];
    const namesFile = /\w\.\w+$/.test(word);
    const isPath = namesFile || word.includes('/');
    const isValue = /(?:^|\n|["']|- )$/.test(before) && /^(?:$|\r?\n|["'](?!:))/.test(after);
    if (/^[./]*$|^\/\//.test(word) || !(isPath || (!isTalk && (isCommand || isValue)))) return [];
    const command = text.slice(Math.max(0, start - 60), start);
    if (!isPath && (NAMES_TASK.test(command) || word.startsWith('-'))) return [];
    const isModule = isCommand && RUNS_MODULE.test(command);
    const isSure = isModule || (word.includes('/') ? languageOf(file) === 'setup' : namesFile && isCommand);
    const certainty = isTalk ? 'prose' : isSure ? 'sure' : 'maybe';
    const bases = toolBases(layout, file, word);
    return [
      {
        kind: 'path',
        file,
        ...splitGlob(offset + start, word),
        bases,
        certainty,
        use: 'selects',
        isBare: true,
        isModule,
      },
    ];
  });
}
