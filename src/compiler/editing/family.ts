// All the sites that have to change together when a declaration changes its name.
import { SyntaxKind } from 'typescript/ast';
import { addTo } from '../../model/collections.ts';
import type { Bindings } from './bindings.ts';
import { writtenTogether } from './components/syntax.ts';
import {
  declaredBeside,
  membersJoinedByAssignments,
  membersJoinedByHeirs,
  passedOn,
  supertypeMembers,
} from './relatives.ts';
import { isCommonJsExport, isExport, roleOf, statementDeclaring } from './roles.ts';
import type { Site } from './sites.ts';
import { isScript } from './state.ts';

/** Who imports what. */
export interface ImportGraph {
  importersOf(path: string): string[];
  /** The files themselves, and all that can see their types. */
  dependentsOf(paths: string[]): string[];
}

export interface Family {
  name: string;
  bindings: Bindings;
  sites: Site[];
  /** The other sites with the same name. */
  strangers: Site[];
  has: (key: string) => boolean;
  /** Sites that mean, override or implement a declaration outside the project. */
  foreign: Site[];
  /** It is a property of some object, so any code that holds the object can use it. */
  isMember: boolean;
  /** It was asked for as a field, so it is data, which may be copied, stored and sent. */
  isField?: boolean;
  /** It is declared by a script, or in a namespace: a property too, but only of one object. */
  isScoped: boolean;
  /** The files that export it under this name. */
  exporters: string[];
}

export function familyOf(bindings: Bindings, start: Site, imports: ImportGraph): Family {
  const { name } = start;
  const all = bindings.sites.named(name);
  const links = new Links();
  for (const site of all) {
    const related = [
      ...passedOn(bindings.sites, site),
      ...declaredBeside(bindings.sites, site),
      ...writtenTogether(bindings.sites, site),
    ];
    links.join([site.key, ...bindings.meaningOf(site), ...related.map(({ key }) => key)]);
  }
  let keys = links.reachedFrom(start.key);
  const isMember = all.some((site) => keys.has(site.key) && declaresMember(bindings, site));
  const inherited = new Map(isMember ? all.map((site) => [site, supertypeMembers(bindings, site)]) : []);
  if (isMember) {
    for (const [site, members] of inherited) links.join([site.key, ...members]);
    keys = links.reachedFrom(start.key);
    const files = all.filter((site) => keys.has(site.key)).map((site) => site.file.path);
    for (const joined of membersJoinedByHeirs(bindings, name, imports.dependentsOf(files))) links.join(joined);
    keys = links.reachedFrom(start.key);
    if (all.some((site) => !keys.has(site.key) && ['member', 'key'].includes(roleOf(site)))) {
      const mentioning = [...new Set(all.map((site) => site.file.path))];
      for (const joined of membersJoinedByAssignments(bindings, name, mentioning)) links.join(joined.filter(isSiteKey));
      keys = links.reachedFrom(start.key);
    }
  }
  const sites = all.filter((site) => keys.has(site.key));
  return {
    name,
    bindings,
    sites,
    strangers: all.filter((site) => !keys.has(site.key)),
    has: (key) => keys.has(key),
    foreign: sites.filter((site) => links.isForeign(site.key)),
    isMember,
    isScoped: sites.some(isScoped),
    exporters: [...new Set(sites.filter(isExport).map((site) => site.file.path))],
  };
}

/** Two families of one name, which are to change together. */
export function joinFamilies(family: Family, other: Family): Family {
  return {
    ...family,
    sites: [...new Set([...family.sites, ...other.sites])],
    strangers: family.strangers.filter((site) => !other.has(site.key)),
    has: (key) => family.has(key) || other.has(key),
    foreign: [...family.foreign, ...other.foreign],
    isMember: family.isMember || other.isMember,
    exporters: [...new Set([...family.exporters, ...other.exporters])],
  };
}

function declaresMember(bindings: Bindings, site: Site): boolean {
  const role = roleOf(site);
  if (isCommonJsExport(site)) return false;
  // One of a list of props.
  if (role === 'string') return bindings.meaningOf(site).includes(site.key);
  if (role !== 'access') return role === 'member' || role === 'key';
  const meaning = bindings.meaningOf(site);
  return meaning.includes(site.key) || !meaning.some(isSiteKey);
}

function isScoped(site: Site): boolean {
  const around = statementDeclaring(site)?.parent;
  return around !== undefined && (around.kind === SyntaxKind.ModuleBlock || isScript(site.file.source));
}

function isSiteKey(key: string): boolean {
  return !/^(?:outside|other):/.test(key);
}

/** A declaration outside the project joins nothing: two classes do not share a member by both having `toString`. */
class Links {
  readonly #neighbours = new Map<string, string[]>();
  readonly #foreign = new Set<string>();

  join(keys: string[]): void {
    const [first, ...rest] = keys.filter(isSiteKey);
    if (first === undefined) return;
    if (keys.some((key) => key.startsWith('outside:'))) this.#foreign.add(first);
    for (const key of rest) {
      addTo(this.#neighbours, first, key);
      addTo(this.#neighbours, key, first);
    }
  }

  isForeign(key: string): boolean {
    return this.#foreign.has(key);
  }

  reachedFrom(start: string): Set<string> {
    const reached = new Set([start]);
    for (const key of reached) for (const next of this.#neighbours.get(key) ?? []) reached.add(next);
    return reached;
  }
}
