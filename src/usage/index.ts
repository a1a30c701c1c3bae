// The one answer to "may something out of sight use this, and does its name matter?".
import { isDeepStrictEqual } from 'node:util';
import { addTo } from '../model/collections.ts';
import { CALLED_BY_NAME, FILE_ROUTE, LOADED_EXPORT, ROUTE_EXPORT } from '../model/conventions.ts';
import { folderOf, isInside } from '../model/paths.ts';
import type { Settings } from '../model/settings.ts';
import type { OutOfSight } from '../model/sight.ts';
import { isFunctionKind, isMemberKind, type SymbolId, type SymbolRecord, usedName } from '../model/symbols.ts';
import type { Store } from '../store/store.ts';
import { configuredTool } from '../workspace/config-files.ts';
import { readManifests } from '../workspace/project-info.ts';
import { scanWorkspace, type WorkspaceScan } from '../workspace/scan.ts';
import { loadSettings } from '../workspace/settings.ts';
import { readUnread, type Unread } from '../workspace/unread.ts';
import { blindSpotsOf } from './blind-spots.ts';
import type { HiddenUse } from './hidden-use.ts';
import { Layout } from './layout.ts';
import { type Load, Loads } from './loads.ts';
import { Tools } from './tools.ts';
import { distinctReasons, Triggers } from './triggers.ts';
import { Words } from './words.ts';

export type { HiddenUse };

const ABSENT_SUBMODULE = {
  reason: 'this submodule is not checked out, and may use the code around it',
  fix: 'Run `git submodule update --init`.',
};

/** `store` is the up-to-date index of `root`. */
export async function openUsage(store: Store, root: string): Promise<Usage> {
  const settings = await loadSettings(root);
  return new Usage(store, { ...(await scanWorkspace(root, settings)), settings });
}

export class Usage {
  readonly scan: WorkspaceScan;
  readonly layout: Layout;
  readonly unread: Unread;
  readonly tools: Tools;
  readonly #loads: Loads;
  readonly #words: Words;
  readonly #pinned = new Map<SymbolId, { reason: string; isUsed: boolean }[]>();
  readonly #loadsByFile = new Map<string, Load[]>();
  #triggers: Triggers | undefined;

  /** `earlier` is of a tree with the same `unreadStamp`. */
  constructor(store: Store, tree: WorkspaceScan & { settings: Settings }, earlier?: Usage) {
    this.scan = tree;
    this.layout = new Layout(store, readManifests(tree));
    this.unread =
      earlier && this.#readsAlike(earlier) ? earlier.unread : readUnread(tree, (path) => this.layout.isRead(path));
    this.tools = new Tools(this.layout, this.unread.files, tree.settings.knownTools);
    this.#loads = new Loads(this.layout, this.unread.files, this.tools);
    this.#words = new Words(this.layout, this.unread.files, tree.hasTemplatesAsText);
    for (const pin of store.behaviour.pinned()) addTo(this.#pinned, pin.symbol, pin);
  }

  /** The strongest evidence comes first. For a module: what may load the file. */
  of(symbol: SymbolRecord): HiddenUse[] {
    if (symbol.kind === 'module') return this.#loadsOf(symbol.file).map((load) => ({ ...load, needs: 'presence' }));
    const owner = symbol.parent === undefined ? undefined : this.layout.store.graph.symbol(symbol.parent);
    const isTopLevel = owner?.kind === 'module';
    const isMember =
      isMemberKind(symbol.kind) ||
      symbol.kind === 'field' ||
      (owner?.kind === 'variable' && isFunctionKind(symbol.kind));
    const exporters = isTopLevel ? this.layout.exportersOf(symbol) : [];
    const uses = [
      ...this.#byRules(symbol),
      ...this.#byOwnTemplate(symbol),
      ...this.#byName(symbol, owner, isMember, exporters),
      ...this.#asExport(symbol, exporters),
      ...(isMember && owner && !symbol.hidden ? this.#asMemberOf(owner) : []),
      ...this.#byConvention(symbol, isMember, exporters),
    ];
    return uses.sort((a, b) => Number(a.weak ?? false) - Number(b.weak ?? false));
  }

  /** For a reading answer: each reason once. */
  outOfSight(symbol: SymbolRecord): OutOfSight[] {
    return distinctReasons(this.triggers.unseenUses(symbol));
  }

  /** Whether a rule knows of something outside the code that relies on its name. */
  isPinned(id: SymbolId): boolean {
    return this.#pinned.has(id);
  }

  /** What may run code without being an entry point. */
  get triggers(): Triggers {
    return (this.#triggers ??= new Triggers(this));
  }

  /** What is out of sight in the project as a whole. */
  blindSpots(): OutOfSight[] {
    return blindSpotsOf(this);
  }

  /** Code that git tracks but cannot show, and that may therefore use anything in `path`, or with no path anywhere. */
  lostAround(path?: string): OutOfSight[] {
    const { lost, submodules } = this.unread;
    const reason = `this and ${lost.length - 1} more files are outside the sparse checkout, and were not searched`;
    return [
      ...lost.slice(0, 1).map((file) => ({ file, line: 1, reason, fix: 'Run `git sparse-checkout disable`.' })),
      ...submodules
        .filter((folder) => path === undefined || isInside(path, folderOf(folder)))
        .map((file) => ({ file, line: 1, ...ABSENT_SUBMODULE })),
    ];
  }

  /** A watched project's scans share the list of other files for as long as no file comes or goes. */
  #readsAlike(earlier: Usage): boolean {
    if (earlier.scan.otherFiles !== this.scan.otherFiles) return false;
    const unreadSources = ({ scan, layout }: Usage): unknown[] => scan.files.filter(({ path }) => !layout.isRead(path));
    return isDeepStrictEqual(unreadSources(earlier), unreadSources(this));
  }

  #loadsOf(path: string): Load[] {
    let loads = this.#loadsByFile.get(path);
    if (loads) return loads;
    const isTest = this.layout.files.get(path) === true;
    const tools = isTest ? [] : this.tools.covering(path).filter(({ isHost }) => isHost || this.layout.isOrphan(path));
    loads = [
      ...tools
        .slice(0, 1)
        .map(({ file, line, reason, fix }): Load => ({ file, line, reason, fix, by: 'tool', reads: 'all' })),
      ...this.#loads.of(path),
      ...this.lostAround(path).map((it): Load => ({ ...it, by: 'code', reads: 'all' })),
    ];
    this.#loadsByFile.set(path, loads);
    return loads;
  }

  #byRules({ id, file, startLine: line }: SymbolRecord): HiddenUse[] {
    const pins = this.#pinned.get(id) ?? [];
    return pins.map(({ reason, isUsed }) => ({
      file,
      line,
      reason,
      by: 'convention',
      needs: isUsed ? 'name' : 'name only',
    }));
  }

  #byOwnTemplate({ file, anonymous }: SymbolRecord): HiddenUse[] {
    if (anonymous || !this.layout.mentions.get(file)?.isPartlyRead) return [];
    return [{ file, line: 1, reason: 'this component could not be read in full', by: 'template', needs: 'name' }];
  }

  #byName(symbol: SymbolRecord, owner: SymbolRecord | undefined, isMember: boolean, exporters: string[]): HiddenUse[] {
    const { file, anonymous } = symbol;
    const name = usedName(symbol);
    const isScript = this.layout.mentions.get(file)?.isScript === true;
    const isGlobal = owner?.kind === 'namespace' || (owner?.kind === 'module' && isScript);
    if (anonymous || name === 'default' || !(isMember || isGlobal || exporters.length > 0)) return [];
    const isSpare = (): boolean => !this.layout.isUsedByName(symbol);
    const written = [...this.#words.usesOf({ name, file, isMember, isGlobal, exporters, isSpare })];
    const undeclared = exporters.length > 0 ? this.#words.undeclared(name) : [];
    const imported = undeclared.flatMap(({ file: user, line }): HiddenUse[] => {
      const tool = this.tools.covering(user).find(({ covers }) => covers(file));
      const importer = tool
        ? `${tool.name}, which no rule knows,`
        : this.#isInNuxt(user) && 'a module or a hook of Nuxt';
      const reason = `nothing declares this "${name}", so ${importer} may import it`;
      return importer
        ? [{ file: user, line, reason, ...(tool && { fix: tool.fix }), by: 'tool', needs: 'export' }]
        : [];
    });
    return [...written, ...imported];
  }

  #isInNuxt(file: string): boolean {
    return this.scan.configFiles.some(({ path }) => configuredTool(path) === 'nuxt' && isInside(file, folderOf(path)));
  }

  #asExport(symbol: SymbolRecord, exporters: string[]): HiddenUse[] {
    const isType = symbol.kind === 'interface' || symbol.kind === 'type';
    return exporters
      .flatMap((path) => this.#loadsOf(path))
      .flatMap(({ reads, ...load }): HiddenUse[] => {
        if (reads === 'spare' && this.layout.isUsedByName(symbol)) return [];
        // Nothing that runs can ask for a type.
        return [{ ...load, needs: reads === 'written' || (isType && load.by !== 'code') ? 'presence' : 'export' }];
      });
  }

  /** Whatever is the only user of a class or an object calls its methods too. */
  #asMemberOf(owner: SymbolRecord): HiddenUse[] {
    const lost = this.lostAround(owner.file);
    if (lost.length > 0) return lost.map((it) => ({ ...it, by: 'code', needs: 'name' }));
    if (owner.kind === 'interface' || owner.kind === 'type') return [];
    if (owner.kind !== 'module' && this.layout.isUsedByName(owner)) return [];
    const exporters = owner.kind === 'module' ? [owner.file] : this.layout.exportersOf(owner);
    const loads = exporters
      .flatMap((path) => [...this.#loadsOf(path), ...(owner.kind === 'class' ? this.#loads.asValue(path) : [])])
      .filter(({ reads }) => reads !== 'written');
    return loads.map(({ reads: _reads, ...load }) => ({ ...load, needs: 'name' }));
  }

  #byConvention(symbol: SymbolRecord, isMember: boolean, exporters: string[]): HiddenUse[] {
    const { file, startLine: line, kind } = symbol;
    const name = usedName(symbol);
    if (isMember && CALLED_BY_NAME.test(name)) {
      const reason = `"${name}" is called by name, by the language or a framework`;
      return [{ file, line, reason, by: 'convention', needs: 'name' }];
    }
    const isAsked = (path: string): boolean =>
      LOADED_EXPORT.test(name) || (FILE_ROUTE.test(path) && ROUTE_EXPORT.test(name));
    if (kind === 'interface' || kind === 'type' || !exporters.some(isAsked) || this.layout.isUsedByName(symbol))
      return [];
    const reason = `a framework or a tool may look for an export named "${name}"`;
    return [{ file, line, reason, by: 'convention', needs: 'export', weak: true }];
  }
}
