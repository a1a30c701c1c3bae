// The tools that may run or load a package's code, and that no rule knows.
import { posix } from 'node:path';
import { baseName, isInside } from '../model/paths.ts';
import { lineFinder } from '../model/plain-text.ts';
import { SETTINGS_FILE } from '../model/settings.ts';
import type { OutOfSight } from '../model/sight.ts';
import { isShellScript } from '../workspace/languages.ts';
import type { UnreadFile } from '../workspace/unread.ts';
import { foldersLoadedBy, kindOfTool } from './known-tools.ts';
import type { Layout } from './layout.ts';
import { Package, toolOfConfig } from './packages.ts';
import { type Evidence, type KnownTools, ToolEvidence } from './tool-evidence.ts';

export interface UnknownTool extends OutOfSight {
  name: string;
  /** A host runs the application, and may read any export. Another tool may load what nothing else does. */
  isHost: boolean;
  covers: (path: string) => boolean;
}

export class Tools implements KnownTools {
  /** The tools that the settings call known. */
  readonly settled: string[];
  readonly #layout: Layout;
  readonly #unread: Map<string, UnreadFile>;
  readonly #found = new Map<string, UnknownTool[]>();
  #ownNames: Set<string> | undefined;

  constructor(layout: Layout, unread: UnreadFile[], settled: string[]) {
    this.#layout = layout;
    this.#unread = new Map(unread.map((file) => [file.path, file]));
    this.settled = settled;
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
    return /(?:^|\/)\.|file[^/]*$/.test(path) || isShellScript(path) || this.knows(toolOfConfig(path));
  }

  #of(folder: string): UnknownTool[] {
    let tools = this.#found.get(folder);
    if (!tools)
      this.#found.set(
        folder,
        (tools = this.#find(new Package(this.#layout, folder, (path) => this.#unread.has(path)))),
      );
    return tools;
  }

  #find(home: Package): UnknownTool[] {
    const evidence = new ToolEvidence(home, this.#layout, this.#unread, this);
    const tools = evidence.direct().flatMap((it) => this.#toTool(home, it));
    if (!tools.some(({ isHost }) => isHost))
      tools.push(...evidence.byElimination().flatMap((it) => this.#toTool(home, it)));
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

  knows(name: string): boolean {
    this.#ownNames ??= new Set(
      [...this.#layout.manifests.values()].flatMap(({ name: own, bin }) => [
        ...(typeof own === 'string' ? [own, baseName(own)] : []),
        ...(typeof bin === 'object' && bin !== null ? Object.keys(bin) : []),
      ]),
    );
    return kindOfTool(name) !== undefined || this.settled.includes(name) || this.#ownNames.has(name);
  }
}
