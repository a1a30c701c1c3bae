import { DiagnosticCategory, type Diagnostic, type Project } from 'typescript/sync';
import { addTo } from '../../model/collections.ts';
import { isJavaScript } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import type { Tsconfig } from '../projects/tsconfig.ts';
import { standingInComponent } from './components/errors.ts';
import { misfitAttributes } from './components/given.ts';
import type { ProjectState } from './state.ts';
import { spanInFile } from './written.ts';

export interface Finding {
  file: string;
  line: number;
  start: number;
  /** The same for an error with a spelling suggestion and without one. */
  code: number;
  message: string;
  /**
   * `unchecked`: a type error in JavaScript that the project does not check, or one that a translation may have caused.
   * `uninstalled`: it may only mean that a dependency is not installed.
   */
  standing: 'error' | 'unchecked' | 'uninstalled';
}

const NOT_PARSED = 0;
const NOT_ASSIGNABLE = 2322;
const NO_NAME = 2304;
const NO_EXPORT = 2305;
const NO_MODULE = 2307;
const NO_PROPERTY = 2339;
const PLAIN_CODES: Record<number, number> = {
  2552: NO_NAME,
  2724: NO_EXPORT,
  2614: NO_EXPORT,
  2551: NO_PROPERTY,
  2561: 2353,
  2820: NOT_ASSIGNABLE,
};
/** Names, imports and assignments that fail when the code runs, whatever the types. */
const FAILS_AT_RUN_TIME = new Set([NO_NAME, NO_EXPORT, NO_MODULE, 2300, 2393, 2440, 2448, 2451, 2459, 2588, 2613]);
const FIRST_TYPE_ERROR = 2000;
const NEEDS_TYPES_PACKAGE = new Set([2580, 2582, 2591, 2593, 2875, 7016, 7026]);
const IMPLICIT_ANY = new Set([7006, 7019, 7031]);
const HOST_GLOBAL =
  /^Cannot find name '(?:__dirname|__filename|global|exports|setImmediate|expect|jest|\w+(?:Each|All))'/;

/** An import that finds no module, or none with types. */
const UNRESOLVED = new Set([NO_MODULE, 2882, 7016]);
const NEEDS_NODE_TYPES = new Set([2580, 2591]);
/** These depend on the format and the place of a package's built files, for which its sources stand in. */
const WRONG_FORMAT = new Set([1471, 1479, 1541, 1542]);
const NOT_PORTABLE = new Set([2742, 2883]);

/**
 * The errors in these files. Those that are `rewritten` hold new code, so they are judged as their own `tsc` would. The
 * rest can only be upset by changed types, which the programs that exist already show.
 */
export function findingsIn(
  state: ProjectState,
  paths: string[],
  rewritten: ReadonlySet<string> = new Set(),
): Finding[] {
  const byProject = new Map<Project, string[]>();
  const byConfig = new Map<Tsconfig, string[]>();
  for (const path of paths) {
    const config = rewritten.has(path) ? state.layout.own.configOf(path) : undefined;
    if (config) addTo(byConfig, config, path);
    else addTo(byProject, state.projectOf(path), path);
  }
  const added = (config: Tsconfig): string[] =>
    [...rewritten].filter((it) => state.texts.has(it) && state.layout.own.configOf(it) === config);
  const findings = [
    ...paths.flatMap((path) => componentFindings(state, path)),
    ...[...byProject].flatMap(([project, files]) => check(state, project, files, false)),
    ...[...byConfig].flatMap(([config, files]) => check(state, state.ownProject(config, added(config)), files, true)),
  ];
  // A callback of a library that is not installed has no types for its parameters.
  const lacking = new Set(findings.filter((it) => it.standing === 'uninstalled').map((it) => it.file));
  for (const finding of findings) {
    const isExcused = finding.standing === 'error' && IMPLICIT_ANY.has(finding.code) && lacking.has(finding.file);
    if (isExcused) finding.standing = 'uninstalled';
  }
  return findings;
}

/** What the framework's own parser rejects, and the attributes that do not fit their props. */
function componentFindings(state: ProjectState, file: string): Finding[] {
  const translation = state.translations.get(file);
  if (!translation) return [];
  const at = (start: number, code: number, message: string, standing: Finding['standing']): Finding => ({
    file,
    line: translation.lineAt(start),
    start,
    code,
    message,
    standing,
  });
  return [
    ...translation.problems.map(({ offset, reason }) => at(offset, NOT_PARSED, reason, 'error')),
    ...misfitAttributes(state, state.file(file)).map((node) =>
      at(spanInFile(node).start, NOT_ASSIGNABLE, 'this value does not fit the type of its prop', 'unchecked'),
    ),
  ];
}

function check(state: ProjectState, { program }: Project, paths: string[], isOwn: boolean): Finding[] {
  const files = paths.map((path) => state.layout.fileOf(path));
  const declaring = isOwn && program.getCompilerOptions().declaration ? program.getDeclarationDiagnostics(files) : [];
  const semantic = [...program.getSemanticDiagnostics(files), ...declaring.filter((it) => !NOT_PORTABLE.has(it.code))];
  return [
    ...program.getSyntacticDiagnostics(files).flatMap((it) => describe(state, it, { isSyntax: true, isOwn })),
    ...semantic.flatMap((it) => describe(state, it, { isSyntax: false, isOwn })),
  ];
}

function describe(
  state: ProjectState,
  diagnostic: Diagnostic,
  { isSyntax, isOwn }: { isSyntax: boolean; isOwn: boolean },
): Finding[] {
  const file = state.pathOf(diagnostic.fileName ?? '');
  if (file === undefined || diagnostic.category !== Number(DiagnosticCategory.Error)) return [];
  const code = PLAIN_CODES[diagnostic.code] ?? diagnostic.code;
  const translation = state.translations.get(file);
  const start = translation?.originalOffset(diagnostic.pos) ?? diagnostic.pos;
  const line = translation?.lineAt(start) ?? (diagnostic.startPosition?.line ?? 0) + 1;
  const finding: Finding = { file, line, start, code, message: diagnostic.text, standing: 'error' };
  if (isSyntax) return [finding];
  const standing = translation && standingInComponent(state.file(file), diagnostic.pos, code, diagnostic.text);
  if (standing === 'none') return [];
  if (standing === 'unsure') return [{ ...finding, standing: 'unchecked' }];
  const specifier = state.texts.get(file)?.slice(diagnostic.pos + 1, diagnostic.end - 1) ?? '';
  if (WRONG_FORMAT.has(code) && state.layout.resolver.resolve(folderOf(file), specifier).built) return [];
  if (isOwn && failsThoughInstalled(state, finding, specifier)) return [finding];
  if (isUninstalled(state, finding, specifier)) return [{ ...finding, standing: 'uninstalled' }];
  const fails = code < FIRST_TYPE_ERROR || FAILS_AT_RUN_TIME.has(code) || isMissingExport(finding);
  return [fails || isChecked(state, file) ? finding : { ...finding, standing: 'unchecked' }];
}

function isMissingExport({ code, message }: Finding): boolean {
  return code === NO_PROPERTY && message.includes("on type 'typeof import(");
}

export function isChecked(state: ProjectState, file: string): boolean {
  if (!isJavaScript(state.layout.fileOf(file)) || state.layout.checksJavaScript(file)) return true;
  return /^\s*\/\/\s*@ts-check\b/m.test(state.texts.get(file) ?? '');
}

function failsThoughInstalled(state: ProjectState, { file, code }: Finding, specifier: string): boolean {
  if (NEEDS_NODE_TYPES.has(code)) return state.layout.own.isInstalled(file, '@types/node');
  const target = UNRESOLVED.has(code) ? state.resolve(file, specifier) : undefined;
  return target?.kind === 'package' && state.layout.own.isInstalled(file, target.name);
}

function isUninstalled(state: ProjectState, { file, code, message }: Finding, specifier: string): boolean {
  if (NEEDS_TYPES_PACKAGE.has(code) || HOST_GLOBAL.test(message)) return true;
  if (code !== NO_MODULE && code !== 2882) return false;
  const target = state.resolve(file, specifier);
  return target.kind === 'asset' || (target.kind === 'package' && target.declared);
}
