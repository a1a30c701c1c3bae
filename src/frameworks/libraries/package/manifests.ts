// The ways in that package.json and the settings declare. https://docs.npmjs.com/cli/configuring-npm/package-json
import { SETTINGS_FILE } from '../../../model/settings.ts';
import { fileOfId, moduleId, nameOfId, type SymbolId } from '../../../model/symbols.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { PublicApi } from './api.ts';
import { describesLibrary, entryFiles, type Manifest, writtenEntries } from './published.ts';
import { Sources, stringsIn } from './sources.ts';
import { pinDeployed } from '../../engine/names/deployed.ts';

const SCRIPT_WORD = /[^\s"'=;&|()]+/g;
const TOOL_FILE =
  /(?:^|\/)(?:(?:\.[^/]+|migrations|seeds|seeders)\/|\.[^/]+$|(?:knex|gulp|grunt|plop|danger)file\.[^/]+$)|\.(?:stories|story|bench)\.\w+$/i;
/** Among sources, `app.config.ts` is ordinary code. */
const TOOL_CONFIG = /^(?!(?:.*\/)?src\/).*[.-](?:config|conf|preset|workspace)\.(?:[\w-]+\.)?\w+$/;

interface Context {
  cx: Recognition;
  sources: Sources;
  api: PublicApi;
  /** Says that something outside the project loads the file, and may use whatever it exports. */
  keep: (file: string) => void;
  /** The folder of the package that a file is in. */
  packageOf: (file: string) => string;
}

export function recogniseManifests(cx: Recognition): void {
  const units = [...cx.solver.program.units.values()];
  const paths = units.filter(({ isTest }) => !isTest).map(({ path }) => path);
  const folders = [...cx.project.manifests.keys()].sort((a, b) => b.length - a.length);
  const context: Context = {
    cx,
    sources: new Sources(paths),
    api: new PublicApi(cx, 'package/export'),
    keep(file) {
      if (cx.conventional.has(moduleId(file))) return;
      for (const id of [moduleId(file), ...cx.exportsOf(file).values()]) cx.conventional.add(id);
    },
    packageOf: (file) => folders.find((folder) => file.startsWith(`${folder}/`)) ?? '',
  };
  const serving = new Set(
    cx.entries.filter(({ category }) => category === 'http_route').map(({ file }) => context.packageOf(file)),
  );
  const internal = packagesImportedByOthers(context);
  for (const [folder, manifest] of cx.project.manifests) {
    const isApplication = serving.has(folder) && (manifest.private === true || !describesLibrary(manifest));
    addExports(context, folder, manifest, !isApplication && !(manifest.private === true && internal.has(folder)));
    addBinaries(context, folder, manifest);
    for (const word of stringsIn(manifest.scripts).flatMap((script) => script.match(SCRIPT_WORD) ?? [])) {
      if (/[./]/.test(word) && !word.includes('*')) context.sources.behind(folder, word).forEach(context.keep);
    }
  }
  for (const path of paths) if (TOOL_FILE.test(path) || TOOL_CONFIG.test(path)) context.keep(path);
  addConfiguredEntries(context);
  pinDeployed(cx, (file) => describesLibrary(cx.project.manifests.get(context.packageOf(file)) ?? {}));
}

function packagesImportedByOthers({ cx, packageOf }: Context): Set<string> {
  const imported = new Set<string>();
  for (const { path, imports, isTest } of cx.project.manifests.size > 1 ? cx.solver.program.units.values() : []) {
    const own = packageOf(path);
    for (const target of isTest ? [] : imports.values()) {
      if (target.kind === 'file' && packageOf(target.file) !== own) imported.add(packageOf(target.file));
    }
  }
  return imported;
}

function addExports({ sources, api, keep }: Context, folder: string, manifest: Manifest, isLibrary: boolean): void {
  const name = typeof manifest.name === 'string' ? manifest.name : 'the package';
  for (const file of entryFiles(sources, folder, manifest)) {
    keep(file);
    if (isLibrary && (writtenEntries(manifest).length > 0 || manifest.private !== true))
      api.addExportsOf(file, `Called by users of ${name}`);
  }
}

function addBinaries(context: Context, folder: string, { name, bin }: Manifest): void {
  const ownName = typeof name === 'string' ? name.replace(/^@.*\//, '') : 'bin';
  const binaries = typeof bin === 'object' && bin !== null ? Object.entries(bin) : [[ownName, bin] as const];
  for (const [command, written] of binaries) {
    for (const file of stringsIn(written).flatMap((it) => context.sources.behind(folder, it))) {
      addProgram(context, file, command, 'package/bin');
    }
  }
}

function addProgram({ cx, keep }: Context, file: string, label: string, rule: string): void {
  const frame = cx.solver.modules.get(file)?.frame;
  if (!frame) return;
  keep(file);
  const handler = { symbol: moduleId(file), frames: [frame] };
  cx.addEntry({ frame, line: 1, category: 'cli_command', label, trigger: `Running ${label}`, handler, rule });
}

function addConfiguredEntries(context: Context): void {
  const { cx, keep } = context;
  const api = new PublicApi(cx, 'settings/entries');
  const known = cx.entries.length;
  const trigger = `Listed in ${SETTINGS_FILE}`;
  for (const selector of cx.project.entries) {
    if (cx.solver.modules.has(selector)) {
      const before = cx.entries.length;
      keep(selector);
      api.addExportsOf(selector, trigger);
      if (cx.entries.length === before) addProgram(context, selector, selector, 'settings/entries');
      continue;
    }
    const [id, ...others] = symbolsMeant(cx, selector);
    if (id === undefined || others.length > 0) {
      const problem = id === undefined ? 'matches no symbol or file' : `is ambiguous: ${[id, ...others].join(', ')}`;
      cx.warnings.push(`${SETTINGS_FILE}: the entry ${JSON.stringify(selector)} ${problem}.`);
      continue;
    }
    const [file, name] = [fileOfId(id), nameOfId(id)];
    const fn = cx.solver.program.functions.get(id);
    const declared = cx.solver.classes.filter((each) => each.id === id);
    const values = declared.length > 0 ? declared : ((fn && cx.solver.closures.get(fn)) ?? cx.exported(file, name));
    cx.conventional.add(id);
    cx.pins.use(id, 'the settings list it as an entry point');
    api.addValues(values, [name], trigger);
  }
  for (const entry of cx.entries.slice(known)) entry.isListed = true;
}

/** An id, or a whole name, or the end of one. */
function symbolsMeant(cx: Recognition, selector: string): SymbolId[] {
  const symbols = [...cx.solver.program.units.values()].flatMap(({ facts }) => facts.symbols);
  const exact = symbols.filter(({ id, name }) => id === selector.replace(/^\.\//, '') || name === selector);
  return (exact.length > 0 ? exact : symbols.filter(({ name }) => name.endsWith(`.${selector}`))).map(({ id }) => id);
}
