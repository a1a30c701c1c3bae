// Finds what a file names in its strings, and the identifiers that it uses but nothing declares.
import { GLOBBED_SOURCE, SOURCE_EXTENSION } from '../model/extensions.ts';
import type { FileFacts } from '../model/facts.ts';
import { ArrayLiteral, Concat, OP, SUBJECT } from '../model/fact-fields.ts';
import { constantIndex, type FunctionFacts, isConstant, NONE, Op, type Var } from '../model/flow-facts.ts';
import type { Mentions, NameMention, PathMention } from '../model/mentions.ts';
import { GLOBAL } from '../model/name-facts.ts';
import { escapeRegExp, lineFinder } from '../model/plain-text.ts';
import { moduleId } from '../model/symbols.ts';
import { WORD } from '../workspace/languages.ts';

type Facts = Pick<FileFacts, 'path' | 'isTest' | 'symbols' | 'imports' | 'names' | 'flow'>;

const PATH = new RegExp(String.raw`^\S+${SOURCE_EXTENSION}$|^\.\.?\/\w`);
const LOADER =
  /^(?:import|require|.*\brequire\b.*\.context|import\.meta\.(?:glob\w*|webpackContext)|require(?:All|Dir\w*))$/;
/** `require(path.join(__dirname, 'seeds', name))`. */
const JOINED_FOLDER = /\b(?:require|import)\((?:path\.)?join\(__dirname,\s*['"]([\w./-]+)['"],/;
/** A path that is joined from parts, of which the last is a file's name. */
const JOINED_NAME = String.raw`(?:path\.)?(?:join|resolve)\([^()]*,\s*['"](?:[\w./-]*\/)?([\w.-]+\.\w+)['"],?\s*\)`;
/** What a loader is given: such a path or a variable, as it is or as a URL. */
const GIVEN_PATH = new RegExp(
  String.raw`\b(?:require|import)\(\s*(?:pathToFileURL\()?(?:${JOINED_NAME}|([\w$]+))\s*\)`,
);
const BENCHMARK = /\.bench\.\w+$/;
/** The last word of what a loader is given, which decides the file. */
const LAST_WORD = /\b(?:require|import)\((?:(?:path\.)?(?:join|resolve)\((?:[^()]*,\s*)?)?([\w$.[\]]+)\)/;
const TOOL_SETTINGS = /(?:^|\/)(?:(?:jest|vite|vitest|eslint)\.config|\.eslintrc)\.\w+$/;
/** Coverage and linters are told which files to look at, and load none for that. */
const ONLY_LOOKED_AT =
  /\b(?:collectCoverageFrom|coveragePathIgnorePatterns|ignores|ignorePatterns)\s*:\s*\[[^\]]*\]|\bcoverage\s*:\s*\{(?:[^{}]|\{[^{}]*\})*\}/g;
/** `handler: 'jobs/mail.send'`, as code that describes a deployment names a file and its export. */
const DEPLOYED_HANDLER = /\bhandler['"]?\s*:\s*['"`](?:\$\{.*?\})?([\w./-]*\w)\.[\w$]+['"`]/g;
/** Angular's router only renders the default export. */
const ROUTED_COMPONENT = /\bloadComponent\s*:\s*\(\)\s*=>\s*import\(\s*['"]([^'"]+)/g;
/** What an alias points at is loaded only by the imports that use it. */
const ALIASES = /\balias\s*:\s*(?:\{[^{}]*\}|\[[^\]]*\])/g;
const INLINE_TEMPLATE = /\b(?:template\s*:\s*(?:`[^`]*`|'.*'|".*")|host\s*:\s*\{[^}]*\})/g;
/** Code in a string: `onclick="save()"`, `setAttribute('onclick', 'save()')`, `javascript:save()` or a timer's. */
const INLINE_HANDLER =
  /(?:\bon[a-z]{3,}(?:=|['"],\s*)|\bset(?:Timeout|Interval)\(\s*)\\?['"`](?:(?!\\?["`]\s*[>),]).){0,400}|\bjavascript:.{0,200}/g;

/** `bound` has the names in the file's Angular templates, if those were all read. */
export function mentionsIn(text: string, facts: Facts, bound?: NameMention[]): Mentions {
  const lineOf = lineFinder(text);
  const { names, imports, flow } = facts;
  const paths = [
    ...lostImports(facts),
    ...loaderCalls(facts, text),
    ...pathsInStrings(facts, text, lineOf),
    ...deployedHandlers(text, lineOf),
  ];
  const isDecorated = flow.functions.some(({ calls }) => calls.some(({ kind }) => kind === 'decorate'));
  const words = [
    ...(bound ?? (isDecorated ? wordsIn(text, INLINE_TEMPLATE, 'template', lineOf) : [])),
    ...wordsIn(text, INLINE_HANDLER, 'handler', lineOf),
    ...undeclaredNames(facts),
  ];
  const stars = imports.flatMap(({ specifier, target }) =>
    target.kind === 'file' && names.exports.stars.includes(specifier) ? target.file : [],
  );
  const wholes = modulesAsValues(facts, text);
  return {
    ...(wholes.length > 0 && { wholes }),
    ...(paths.length > 0 && { paths }),
    ...(words.length > 0 && { names: words }),
    ...(stars.length > 0 && { stars }),
    ...(names.globals.length > 0 && { isScript: true }),
  };
}

function modulesAsValues({ names, imports, isTest }: Facts, text: string): NonNullable<Mentions['wholes']> {
  const routed = text.includes('loadComponent') ? Array.from(text.matchAll(ROUTED_COMPONENT), ([, it]) => it) : [];
  return (isTest ? [] : names.references).flatMap(([, index, line, usage]) => {
    const path = names.targets[index];
    if (path?.length !== 1 || typeof path[0] !== 'string' || ['import', 'export', 'type'].includes(usage)) return [];
    if (routed.includes(path[0])) return [];
    const target = imports.find(({ specifier }) => specifier === path[0])?.target;
    return target?.kind === 'file' ? [{ target: target.file, line }] : [];
  });
}

/** An alias that only a bundler knows looks like a package that nothing declares. */
function lostImports({ imports }: Facts): PathMention[] {
  return imports
    .filter(
      ({ specifier, target }) =>
        target.kind === 'missing' || (target.kind === 'package' && !target.declared) || specifier.includes('?'),
    )
    .map(({ specifier, line }) => ({ kind: 'path', text: specifier.replace(/\?.*/, ''), line }));
}

/** `import(`./locales/${name}`)` may load anything in its folder, and `require(file)` anything at all. */
function loaderCalls({ path, flow, symbols, isTest }: Facts, source: string): PathMention[] {
  return (isTest || BENCHMARK.test(path) ? [] : flow.functions).flatMap((fn) =>
    fn.calls
      .filter((call) => LOADER.test(call.text) && !loadsArgument(source, call.line))
      .flatMap(({ text: callee, args, line }) => {
        const loader = { callee, from: symbols[fn.symbol]?.id ?? moduleId(path) };
        return leadingTexts(fn, args[0] ?? NONE, flow.strings).map((leading): PathMention => {
          const name = leading === undefined ? joinedName(source, line) : undefined;
          if (name !== undefined) return { kind: 'glob', text: `**/${name}`, line, loader };
          const start = leading ?? joinedFolder(source, line);
          const isPlaced = start !== undefined && /^\.|^\/.*\//.test(start);
          return { kind: isPlaced ? 'prefix' : 'any', text: isPlaced ? start.replace(/[*{].*/, '') : '', line, loader };
        });
      }),
  );
}

/** Undefined unless the line's only loader is given a folder beside its file. */
function joinedFolder(source: string, line: number): string | undefined {
  const folder = JOINED_FOLDER.exec(lineOfOneLoader(source, line))?.[1];
  return folder && `./${folder}/`;
}

/** The name of the file that the line's only loader is given, in whatever folder. */
function joinedName(source: string, line: number): string | undefined {
  const [, name, variable] = GIVEN_PATH.exec(lineOfOneLoader(source, line)) ?? [];
  if (variable === undefined) return name;
  const word = `(?<![\\w$.])${escapeRegExp(variable)}`;
  const constant = new RegExp(String.raw`\bconst ${word} = ${JOINED_NAME};?\r?$`, 'm').exec(source);
  return isBoundOnce(source, variable) ? constant?.[1] : undefined;
}

/** Any other assignment, parameter or pattern with the name may be another variable. */
function isBoundOnce(source: string, name: string): boolean {
  const binds = String.raw`\s*(?:=(?!=)|\b(?:of|in)\b)|[^();]*\)\s*(?:[{:]|=>)|[^();=]*[}\]]\s*(?:=|of\b)`;
  return source.match(new RegExp(String.raw`(?<![\w$.])${escapeRegExp(name)}(?![\w$])(?:${binds})`, 'g'))?.length === 1;
}

/** It loads the very file that the command line names, as `node` itself does. */
function loadsArgument(source: string, line: number): boolean {
  const text = source.includes('process.argv') ? lineOfOneLoader(source, line) : '';
  const [whole = '', word = ''] = LAST_WORD.exec(text) ?? [];
  const isArgument =
    word.startsWith('process.argv[') ||
    (isBoundOnce(source, word) &&
      new RegExp(String.raw`\bconst ${escapeRegExp(word)} = process\.argv\[\d+\];?\r?$`, 'm').test(source));
  // Under a folder of the project, an argument picks one of the files there.
  const namesFolder = /['"`][./]*\w/.test(whole);
  return isArgument && !namesFolder && !/\(__dirname,\s*\w/.test(whole);
}

function lineOfOneLoader(source: string, line: number): string {
  const text = source.split(/\r\n?|\n/, line)[line - 1] ?? '';
  return text.match(/\b(?:require|import)\b/g)?.length === 1 ? text : '';
}

/** One for each path in a list of them. */
function leadingTexts(fn: FunctionFacts, value: Var, strings: string[]): (string | undefined)[] {
  if (isConstant(value)) return [strings[constantIndex(value)]];
  const made = fn.facts.find((fact) => (fact[OP] === Op.Concat || fact[OP] === Op.Array) && fact[SUBJECT] === value);
  if (made?.[OP] === Op.Concat) return leadingTexts(fn, made[Concat.parts][0] ?? NONE, strings);
  if (made?.[OP] !== Op.Array) return [undefined];
  return made[ArrayLiteral.values]
    .flatMap((item) => leadingTexts(fn, item, strings))
    .filter((text) => !text?.startsWith('!'));
}

/** Loaders take a path, a glob, or a folder beside the file that sets them up. */
function pathsInStrings(
  { path, flow, isTest }: Facts,
  source: string,
  lineOf: (offset: number) => number,
): PathMention[] {
  const knowsItsFolder = /\b__dirname\b|\.dirname\b/.test(source);
  const knowsItsUrl = source.includes('import.meta.url');
  const isOnlyIn = (rest: string, text: string): boolean =>
    rest.length < source.length && !['"', "'", '`'].some((quote) => rest.includes(quote + text + quote));
  const besideAliases = knowsItsFolder || knowsItsUrl ? source.replace(ALIASES, '') : source;
  const besideLists = TOOL_SETTINGS.test(path) ? source.replace(ONLY_LOOKED_AT, '') : source;
  const kindOf = (text: string): PathMention['kind'][] => {
    if (/\s/.test(text) || isOnlyIn(besideLists, text)) return [];
    if (text.includes('*'))
      return !isTest && !BENCHMARK.test(path) && /^[^*]*\/.*\*/.test(text) && GLOBBED_SOURCE.test(text) ? ['glob'] : [];
    const isPlaced = knowsItsFolder || (knowsItsUrl && text.startsWith('.'));
    const isFolder = isPlaced && !isTest && /\w\/?$/.test(text) && !isOnlyIn(besideAliases, text);
    return [...(PATH.test(text) ? ['path' as const] : []), ...(isFolder ? ['folder' as const] : [])];
  };
  return flow.strings.flatMap((text) =>
    kindOf(text).map((kind) => ({ kind, text, line: lineOf(Math.max(0, source.indexOf(text))) })),
  );
}

function deployedHandlers(source: string, lineOf: (offset: number) => number): PathMention[] {
  return [...source.matchAll(DEPLOYED_HANDLER)].map(({ 1: text = '', index }) => ({
    kind: 'path',
    text,
    line: lineOf(index),
  }));
}

function wordsIn(
  text: string,
  parts: RegExp,
  kind: NameMention['kind'],
  lineOf: (offset: number) => number,
): NameMention[] {
  const found = new Map<string, NameMention>();
  for (const part of text.matchAll(parts)) {
    for (const { 0: name, index } of part[0].matchAll(WORD)) {
      if (!found.has(name)) found.set(name, { kind, name, line: lineOf(part.index + index) });
    }
  }
  return [...found.values()];
}

function undeclaredNames({ names, isTest }: Facts): NameMention[] {
  const found = new Map<string, NameMention>();
  for (const [, target, line] of isTest ? [] : names.references) {
    const [origin, name] = names.targets[target] ?? [];
    if (origin === GLOBAL && name !== undefined && !found.has(name)) found.set(name, { kind: 'global', name, line });
  }
  return [...found.values()];
}
