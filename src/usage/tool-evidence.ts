// What in a package's scripts, configs, folders and dependencies shows a tool that no rule knows.
import { posix } from 'node:path';
import { hasSourceExtension } from '../model/extensions.ts';
import { baseName, folderOf, isInside } from '../model/paths.ts';
import { isStructuredData } from '../workspace/languages.ts';
import type { UnreadFile } from '../workspace/unread.ts';
import { programsIn, type Started } from './commands.ts';
import { foldersLoadedBy, isFramework, kindOfTool } from './known-tools.ts';
import type { Layout } from './layout.ts';
import { type Package, TOOL_CONFIG, toolOfConfig } from './packages.ts';

/** `if-orphans` is a host if there are files that nothing else loads. */
type Hosting = boolean | 'if-orphans';

export interface Evidence {
  name: string;
  file: string;
  /** The text that shows it, where that is not the name. */
  shownBy?: string;
  what: string;
  hosts: () => Hosting;
  folder?: string;
}

export interface KnownTools {
  settled: string[];
  knows(name: string): boolean;
  knowsConfig(path: string): boolean;
}

interface Command extends Started {
  file: string;
  script: string;
  /** The script is one that runs the application. */
  runs: boolean;
}

const RUN_SCRIPT = /^(?:dev|develop|start|serve|server|preview|deploy)(?:[:.-].*)?$/;
const PLAIN_DATA = /^(?:config|configuration|settings|data|db|schema|metadata|version)$/;
/** npm's own, which packages are named after too. */
const MANIFEST_FIELD = /^(?:types?|config|module|browser|os|license|bin|files)$/;
/** The first step of a string that may be a path. */
const PATH_START = /"(?:\.?\/)?([\w.*-]+)["/]/g;
const RC_FILE = /^\.?[\w-]+rc(?:\.\w+)?$/;
/** `npx loom dev`, anywhere in a shell script, a Makefile, a workflow or a list of tasks. */
const START_ELSEWHERE =
  /(?:(\b(?:npx|pnpx|bunx|dlx)[ \t]+(?:-\S+[ \t]+)*|\bnpm:|\.bin\/)|(?<![\w@/.-]))((?:@[\w-]+\/)?\w[\w-]*)(?:@\S+)?[ \t]+(dev|develop|start|serve|deploy)(?![\w:-])/g;
const START_LINE = /^(?:CMD|ENTRYPOINT)\s+(.*)$|^[\w-]+:\s+(.*)$/gm;

export class ToolEvidence {
  readonly #home: Package;
  readonly #layout: Layout;
  readonly #unread: Map<string, UnreadFile>;
  readonly #known: KnownTools;
  readonly #commands: Command[];

  constructor(home: Package, layout: Layout, unread: Map<string, UnreadFile>, known: KnownTools) {
    this.#home = home;
    this.#layout = layout;
    this.#unread = unread;
    this.#known = known;
    this.#commands = this.#readCommands();
  }

  /** Each place that names a tool. */
  direct(): Evidence[] {
    return [
      ...this.#settingsOfDependencies(),
      ...this.#programs(),
      ...this.#startedElsewhere(),
      ...this.#configs(),
      ...this.#plugins(),
      ...this.#nuxtModules(),
      ...this.#folders(),
    ].filter(({ name }) => !this.#known.knows(name));
  }

  /** Where nothing in sight starts a package, one of its dependencies must. */
  byElimination(): Evidence[] {
    if (this.#commands.some(({ runs, program }) => runs && kindOfTool(program) !== 'inert')) return [];
    const home = this.#home;
    const modelled = this.#layout.store.behaviour.modelledPackages();
    const unknown = home.runtimeDependencies.filter((name) => !this.#known.knows(name) && !modelled.includes(name));
    const name = unknown.find((it) => !home.isWrittenFor(it)) ?? unknown[0];
    if (name === undefined || home.runtimeDependencies.some((it) => this.#known.settled.includes(it)) || home.isStarted)
      return [];
    const what = 'nothing in sight starts this package, and it depends on';
    return [{ name, file: home.manifestPath, shownBy: `"${name}"`, what, hosts: () => 'if-orphans' }];
  }

  /** What its scripts and its deployment files start. */
  #readCommands(): Command[] {
    const home = this.#home;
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
          ...this.#behindNode(it),
          file,
          script,
          runs: RUN_SCRIPT.test(script),
        })),
    );
  }

  /** In `node craft serve`, a script that is not indexed takes commands, as a tool does. */
  #behindNode(started: Started): Started {
    const [script = '', ...args] = started.args;
    const isTool = started.program === 'node' && /^\w/.test(args[0] ?? '');
    return isTool && this.#unread.has(posix.join(this.#home.folder, script))
      ? { program: baseName(script), args }
      : started;
  }

  /** Such files start much that has nothing to do with the code, so only a package that runs the application counts. */
  #startedElsewhere(): Evidence[] {
    const home = this.#home;
    return this.#setupFiles()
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
  #settingsOfDependencies(): Evidence[] {
    const home = this.#home;
    const what = 'this sets up';
    const files = [
      ...this.#setupFiles().flatMap(({ path }) => (RC_FILE.test(baseName(path)) ? path : [])),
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

  #setupFiles(): UnreadFile[] {
    return [...this.#unread.values()].filter(({ path, language }) => language === 'setup' && this.#home.owns(path));
  }

  #programs(): Evidence[] {
    const home = this.#home;
    return this.#commands
      .filter(({ program }) => !this.#known.knows(program))
      .map(({ program, args, file, script, runs }) => {
        const paths = args.map((arg) => posix.join(home.folder, arg.replace(/^--?[\w-]+=/, '')).replace(/\/$/, ''));
        const isGivenFile = args.some((arg) => hasSourceExtension(arg) && !TOOL_CONFIG.test(arg));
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
  #configs(): Evidence[] {
    const home = this.#home;
    const layout = this.#layout;
    const scripted = home.sources.filter((path) => TOOL_CONFIG.test(path) && !layout.isImported(path));
    const data = this.#setupFiles()
      .map(({ path }) => path)
      .filter((path) => /^[a-z]/i.test(baseName(path)) && isStructuredData(path) && !this.#known.knowsConfig(path))
      .filter((path) => !PLAIN_DATA.test(toolOfConfig(path)))
      .filter((path) => (folderOf(path) === home.folder || home.dependsOn(toolOfConfig(path))) && !this.#isData(path))
      .filter((path) => !this.#isStray(path));
    return [...scripted, ...data].map((file) => {
      const name = toolOfConfig(file);
      const hosts = (): Hosting => (home.isWrittenFor(name) || !home.isStarted) && 'if-orphans';
      return { name, file, shownBy: '', what: 'this sets up', hosts, folder: folderOf(file) };
    });
  }

  /** JSON is as often a report or a sample as it is settings, so it takes some sign of a tool. */
  #isStray(path: string): boolean {
    const home = this.#home;
    const name = toolOfConfig(path);
    if (!path.endsWith('.json') || TOOL_CONFIG.test(path) || home.dependsOn(name) || foldersLoadedBy(name))
      return false;
    const text = this.#unread.get(path)?.text ?? '';
    const start = home.folder === '' ? 0 : home.folder.length + 1;
    const places = new Set(['.', ...home.sources.map((source) => source.slice(start).split('/')[0])]);
    const namesCode = [...text.matchAll(PATH_START)].some(([, first = '']) => places.has(first) || first.includes('*'));
    return !namesCode && !text.includes('"$schema"') && home.isStarted;
  }

  #isData(path: string): boolean {
    const { graph } = this.#layout.store;
    const name = baseName(path);
    return this.#home.sources.some((file) => graph.imports(file).some(({ specifier }) => baseName(specifier) === name));
  }

  /** A bundler is known only as far as its plugins are. */
  #plugins(): Evidence[] {
    const home = this.#home;
    const { store } = this.#layout;
    const configs = home.sources.filter(
      (path) => TOOL_CONFIG.test(path) && kindOfTool(toolOfConfig(path)) === 'pluggable',
    );
    const modelled = configs.length > 0 ? store.behaviour.modelledPackages() : [];
    return configs.flatMap((file) =>
      store.graph.imports(file).flatMap(({ target, typeOnly }): Evidence[] => {
        if (target.kind !== 'package' || typeOnly || target.name.startsWith('node:') || modelled.includes(target.name))
          return [];
        const hosts = (): Hosting =>
          (!home.isStarted || (home.isWrittenFor(target.name) && !this.#setsUpFramework(file))) && 'if-orphans';
        return [{ name: target.name, file, what: 'this adds the plugin', hosts, folder: folderOf(file) }];
      }),
    );
  }

  /** Then that framework runs the application, and a plugin beside it is at most its helper. */
  #setsUpFramework(config: string): boolean {
    const imported = this.#layout.store.graph.packagesImportedBy([config]);
    return [toolOfConfig(config), ...imported].some(isFramework);
  }

  /** Nuxt's config lists its modules by name, and each may load files by their place. */
  #nuxtModules(): Evidence[] {
    const home = this.#home;
    const [file, what] = [home.manifestPath, "this adds Nuxt's module"];
    const { dependencies, devDependencies } = this.#layout.manifests.get(home.folder) ?? {};
    const names = [dependencies, devDependencies].flatMap((list) => Object.keys(list ?? {}));
    const modules = names.includes('nuxt') ? names.filter((name) => name.includes('nuxt')) : [];
    return modules.map((name) => ({ name, file, shownBy: `"${name}"`, what, hosts: () => false }));
  }

  /** A tool that has a folder of its own name loads what is in it. */
  #folders(): Evidence[] {
    const home = this.#home;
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
}
