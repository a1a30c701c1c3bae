// The tools that may run or load a package's code, and that no rule knows.
import { posix } from 'node:path';
import { SETTINGS_FILE } from '../model/settings.ts';
import type { OutOfSight } from '../model/sight.ts';
import { baseName } from '../workspace/file-kinds.ts';
import { lineFinder } from '../workspace/languages.ts';
import type { UnreadFile } from '../workspace/unread.ts';
import { programsIn, type Started } from './commands.ts';
import { foldersLoadedBy, kindOfTool } from './known-tools.ts';
import { folderOf, isInside, type Layout } from './layout.ts';
import { Package, TOOL_CONFIG } from './packages.ts';

export interface UnknownTool extends OutOfSight {
  name: string;
  /** A host runs the application, and may read any export. Another tool may load what nothing else does. */
  isHost: boolean;
  covers: (path: string) => boolean;
}

/** `if-orphans` is a host if there are files that nothing else loads. */
type Hosting = boolean | 'if-orphans';

interface Evidence {
  name: string;
  file: string;
  /** The text that shows it, where that is not the name. */
  shownBy?: string;
  what: string;
  hosts: () => Hosting;
  folder?: string;
}

interface Command extends Started {
  file: string;
  script: string;
  /** The script is one that runs the application. */
  runs: boolean;
}

const RUN_SCRIPT = /^(?:dev|develop|start|serve|server|preview|deploy)(?:[:.-].*)?$/;
const DATA_CONFIG = /^([A-Za-z][\w-]*)[^/]*\.(?:jsonc?|json5|ya?ml|toml)$/;
const PLAIN_DATA = /^(?:config|configuration|settings|data|db|schema|metadata|version)$/;
/** npm's own, which packages are named after too. */
const MANIFEST_FIELD = /^(?:types?|config|module|browser|os|license|bin|files)$/;
const RC_FILE = /^\.?[\w-]+rc(?:\.\w+)?$/;
/** `npx loom dev`, anywhere in a shell script, a Makefile, a workflow or a list of tasks. */
const START_ELSEWHERE =
  /(?:(\b(?:npx|pnpx|bunx|dlx)[ \t]+(?:-\S+[ \t]+)*|\bnpm:|\.bin\/)|(?<![\w@/.-]))((?:@[\w-]+\/)?\w[\w-]*)(?:@\S+)?[ \t]+(dev|develop|start|serve|deploy)(?![\w:-])/g;
const START_LINE = /^(?:CMD|ENTRYPOINT)\s+(.*)$|^[\w-]+:\s+(.*)$/gm;

export class Tools {
  readonly #layout: Layout;
  readonly #unread: Map<string, UnreadFile>;
  readonly #settled: string[];
  readonly #found = new Map<string, UnknownTool[]>();
  #ownNames: Set<string> | undefined;

  /** `settled` are the tools that the settings call known. */
  constructor(layout: Layout, unread: UnreadFile[], settled: string[]) {
    this.#layout = layout;
    this.#unread = new Map(unread.map((file) => [file.path, file]));
    this.#settled = settled;
  }

  all(): UnknownTool[] {
    return [...new Set(['', ...this.#layout.manifests.keys()])].flatMap((folder) => this.#of(folder));
  }

  /** Hosts come first. */
  covering(path: string): UnknownTool[] {
    const folders = new Set(['', ...[...this.#layout.manifests.keys()].filter((folder) => isInside(path, folder))]);
    const tools = [...folders].flatMap((folder) => this.#of(folder)).filter(({ covers }) => covers(path));
    return tools.sort((a, b) => Number(b.isHost) - Number(a.isHost));
  }

  /** Whether a setup file belongs to a tool that is known. */
  knowsConfig(path: string): boolean {
    return /(?:^|\/)\.|file[^/]*$|\.(?:sh|bash|ps1|bat|cmd)$/.test(path) || this.#knows(toolOfConfig(path));
  }

  #of(folder: string): UnknownTool[] {
    let tools = this.#found.get(folder);
    if (!tools) this.#found.set(folder, (tools = this.#find(new Package(this.#layout, folder))));
    return tools;
  }

  #find(home: Package): UnknownTool[] {
    const commands = this.#commands(home);
    const found = [
      ...this.#settingsOfDependencies(home),
      ...this.#programs(home, commands),
      ...this.#startedElsewhere(home),
      ...this.#configs(home),
      ...this.#plugins(home),
      ...this.#folders(home),
    ].filter(({ name }) => !this.#knows(name));
    const isRun = commands.some(({ runs, program }) => runs && kindOfTool(program) !== 'inert');
    const tools = found.flatMap((evidence) => this.#toTool(home, evidence));
    if (!isRun && !tools.some(({ isHost }) => isHost)) {
      tools.push(...this.#dependencies(home).flatMap((evidence) => this.#toTool(home, evidence)));
    }
    return tools.sort((a, b) => Number(b.isHost) - Number(a.isHost));
  }

  #toTool(home: Package, { name, file, shownBy = name, what, hosts, folder = home.folder }: Evidence): UnknownTool[] {
    const folders = foldersLoadedBy(name)?.map((it) => posix.join(home.folder, it)) ?? [folder];
    const isInReach = (path: string): boolean => folders.some((it) => isInside(path, it));
    const sources = home.sources.filter(isInReach);
    if (sources.length === 0) return [];
    const hosting = hosts();
    const text = this.#unread.get(file)?.text ?? '';
    const importLine = this.#layout.store.graph.imports(file).find((it) => it.specifier.startsWith(name))?.line;
    return [
      {
        name,
        file,
        line: importLine ?? lineFinder(text)(text.indexOf(shownBy)),
        reason: `${what} ${name}, which no rule knows, and which may load code by its place`,
        fix: `List what it loads under "entries" in ${SETTINGS_FILE}, and then "${name}" under "knownTools".`,
        isHost: hosting === 'if-orphans' ? sources.some((path) => this.#layout.isOrphan(path)) : hosting,
        covers: (path) => isInReach(path) && home.owns(path),
      },
    ];
  }

  #knows(name: string): boolean {
    this.#ownNames ??= new Set(
      [...this.#layout.manifests.values()].flatMap(({ name: own, bin }) => [
        ...(typeof own === 'string' ? [own, baseName(own)] : []),
        ...(typeof bin === 'object' && bin !== null ? Object.keys(bin) : []),
      ]),
    );
    return kindOfTool(name) !== undefined || this.#settled.includes(name) || this.#ownNames.has(name);
  }

  /** What its scripts and its deployment files start. */
  #commands(home: Package): Command[] {
    const scripts = new Set(home.scripts.map(([name]) => name));
    const isDependency = (word: string): boolean => !scripts.has(word) && /^[@\w]/.test(word) && home.dependsOn(word);
    const deployed = ['Procfile', 'Dockerfile'].flatMap((name) => {
      const file = posix.join(home.folder, name);
      const lines = [...(this.#unread.get(file)?.text ?? '').matchAll(START_LINE)];
      return lines.map(([, command, process]) => [file, 'start', (command ?? process ?? '').replace(/[[\],]/g, ' ')]);
    });
    return [...home.scripts.map(([name, line]) => [home.manifestPath, name, line]), ...deployed].flatMap(
      ([file = '', script = '', line = '']) =>
        programsIn(line, isDependency).map((it) => ({
          ...this.#behindNode(home, it),
          file,
          script,
          runs: RUN_SCRIPT.test(script),
        })),
    );
  }

  /** In `node craft serve`, a script that is not indexed takes commands, as a tool does. */
  #behindNode(home: Package, started: Started): Started {
    const [script = '', ...args] = started.args;
    const isTool = started.program === 'node' && /^\w/.test(args[0] ?? '');
    return isTool && this.#unread.has(posix.join(home.folder, script)) ? { program: baseName(script), args } : started;
  }

  /** Such files start much that has nothing to do with the code, so only a package that runs the application counts. */
  #startedElsewhere(home: Package): Evidence[] {
    return this.#setupFiles(home)
      .filter(({ path }) => path !== home.manifestPath)
      .flatMap(({ path: file, text }) =>
        [...text.matchAll(START_ELSEWHERE)].flatMap(([shownBy, launcher, name = '']): Evidence[] =>
          launcher !== undefined || home.dependsOn(name)
            ? [{ name, file, shownBy, what: 'this starts', hosts: () => 'if-orphans' }]
            : [],
        ),
      );
  }

  /** `.loomrc`, `loomrc.ts` or `loom.ts` beside the manifest, or a field `loom` in it, where loom is a dependency. */
  #settingsOfDependencies(home: Package): Evidence[] {
    const what = 'this sets up';
    const files = [
      ...this.#setupFiles(home).flatMap(({ path }) => (RC_FILE.test(baseName(path)) ? path : [])),
      ...home.sources.filter((path) => folderOf(path) === home.folder && this.#layout.isOrphan(path)),
    ].filter((path) => folderOf(path) === home.folder && !TOOL_CONFIG.test(path) && home.dependsOn(toolOfConfig(path)));
    return [
      ...files.map((file): Evidence => {
        const name = toolOfConfig(file);
        const hosts = (): Hosting => RC_FILE.test(baseName(file)) && home.isWrittenFor(name) && 'if-orphans';
        return { name, file, shownBy: '', what, hosts };
      }),
      ...home.fields
        .filter((name) => !MANIFEST_FIELD.test(name) && home.dependsOn(name))
        .map((name) => ({ name, file: home.manifestPath, shownBy: `"${name}": {`, what, hosts: () => false })),
    ];
  }

  #setupFiles(home: Package): UnreadFile[] {
    return [...this.#unread.values()].filter(({ path, language }) => language === 'setup' && home.owns(path));
  }

  #programs(home: Package, commands: Command[]): Evidence[] {
    return commands
      .filter(({ program }) => !this.#knows(program))
      .map(({ program, args, file, script, runs }) => {
        const paths = args.map((arg) => posix.join(home.folder, arg.replace(/^--?[\w-]+=/, '')).replace(/\/$/, ''));
        const isGivenFile = args.some((arg) => /\.[cm]?[jt]sx?$/.test(arg) && !TOOL_CONFIG.test(arg));
        // The first word is a command, which may well be the name of a folder too.
        const folder = paths.slice(1).find((it) => it !== '.' && home.sources.some((path) => isInside(path, it)));
        const hosts = (): Hosting =>
          (runs && !isGivenFile) || ((script === 'build' || home.isWrittenFor(program)) && 'if-orphans');
        const shownBy = file === home.manifestPath ? `"${script}"` : program;
        return {
          name: program,
          file,
          shownBy,
          what: 'this starts',
          hosts,
          folder: args.length === 2 ? folder : undefined,
        };
      });
  }

  /** A config file that no code imports or names is some tool's. */
  #configs(home: Package): Evidence[] {
    const layout = this.#layout;
    const scripted = home.sources.filter((path) => TOOL_CONFIG.test(path) && !layout.isImported(path));
    const data = this.#setupFiles(home)
      .map(({ path }) => path)
      .filter((path) => DATA_CONFIG.test(baseName(path)) && !this.knowsConfig(path))
      .filter((path) => !PLAIN_DATA.test(toolOfConfig(path)))
      .filter(
        (path) => (folderOf(path) === home.folder || home.dependsOn(toolOfConfig(path))) && !this.#isData(home, path),
      );
    return [...scripted, ...data].map((file) => {
      const name = toolOfConfig(file);
      const hosts = (): Hosting => (home.isWrittenFor(name) || !home.isStarted) && 'if-orphans';
      return { name, file, shownBy: '', what: 'this sets up', hosts, folder: folderOf(file) };
    });
  }

  #isData(home: Package, path: string): boolean {
    const { graph } = this.#layout.store;
    const name = baseName(path);
    return home.sources.some((file) => graph.imports(file).some(({ specifier }) => baseName(specifier) === name));
  }

  /** A bundler is known only as far as its plugins are. */
  #plugins(home: Package): Evidence[] {
    const { store } = this.#layout;
    const configs = home.sources.filter(
      (path) => TOOL_CONFIG.test(path) && kindOfTool(toolOfConfig(path)) === 'pluggable',
    );
    const modelled = configs.length > 0 ? store.behaviour.modelledPackages() : [];
    return configs.flatMap((file) =>
      store.graph.imports(file).flatMap(({ target, typeOnly }): Evidence[] => {
        if (target.kind !== 'package' || typeOnly || target.name.startsWith('node:') || modelled.includes(target.name))
          return [];
        const hosts = (): Hosting => (home.isWrittenFor(target.name) || !home.isStarted) && 'if-orphans';
        return [{ name: target.name, file, what: 'this adds the plugin', hosts, folder: folderOf(file) }];
      }),
    );
  }

  /** A tool that has a folder of its own name loads what is in it. */
  #folders(home: Package): Evidence[] {
    const start = home.folder === '' ? 0 : home.folder.length + 1;
    const names = new Set(home.sources.map((path) => /^([^/]+)\//.exec(path.slice(start))?.[1] ?? ''));
    return [...names]
      .filter((name) => name !== 'types' && home.dependsOn(name))
      .map((name) => ({
        name,
        file: home.manifestPath,
        what: `the folder ${name}/ is named after the dependency`,
        hosts: () => 'if-orphans',
        folder: posix.join(home.folder, name),
      }));
  }

  /** Where nothing in sight starts a package, one of its dependencies must. */
  #dependencies(home: Package): Evidence[] {
    const modelled = this.#layout.store.behaviour.modelledPackages();
    const unknown = home.runtimeDependencies.filter((name) => !this.#knows(name) && !modelled.includes(name));
    const name = unknown.find((it) => !home.isWrittenFor(it)) ?? unknown[0];
    if (name === undefined || home.runtimeDependencies.some((it) => this.#settled.includes(it)) || home.isStarted)
      return [];
    const what = 'nothing in sight starts this package, and it depends on';
    return [{ name, file: home.manifestPath, shownBy: `"${name}"`, what, hosts: () => 'if-orphans' }];
  }
}

export function toolOfConfig(path: string): string {
  return TOOL_CONFIG.exec(path)?.[1] ?? /^\.?([\w-]*?)(?:rc)?(?:\.|$)/.exec(baseName(path))?.[1] ?? '';
}
