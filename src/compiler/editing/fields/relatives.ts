// Types fit each other by shape, so a field keeps one name with every property that its objects are used as.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier } from '../../lower/syntax.ts';
import type { Bindings } from '../bindings.ts';
import { type Family, familyOf, type ImportGraph, joinFamilies } from '../family.ts';
import { roleOf } from '../roles.ts';
import { holderOf, type Site } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { shapesOf } from './shapes.ts';
import { transfersIn } from './transfers.ts';

/** Declarations that stand for each other, and the value that makes them do so. */
export interface Match {
  keys: string[];
  file: LiveFile;
  value: ts.Node;
}

export function familyOfField(bindings: Bindings, starts: Site[], imports: ImportGraph): Family | undefined {
  let family: Family | undefined;
  for (let pending = starts; pending.length > 0; pending = family ? lookAlikes(family, imports) : []) {
    for (const site of pending) {
      if (family?.has(site.key)) continue;
      const other = familyOf(bindings, site, imports);
      family = family ? joinFamilies(family, other) : { ...other, isMember: true, isField: true };
    }
  }
  return family;
}

/** The files that can hold its objects under their own type. */
export function filesInReach({ sites, bindings, name }: Family, imports: ImportGraph): LiveFile[] {
  const paths = name.startsWith('#') ? [] : imports.dependentsOf([...new Set(sites.map(({ file }) => file.path))]);
  return paths.map((path) => bindings.sites.state.file(path));
}

export function matchesOf(family: Family, imports: ImportGraph): Match[] {
  // A private member fits no other declaration.
  if (family.sites.some((site) => hasModifier(holderOf(site), SyntaxKind.PrivateKeyword))) return [];
  return filesInReach(family, imports)
    .flatMap((file) => matchesIn(family, file))
    .filter(({ keys }) => keys.some(family.has));
}

function lookAlikes(family: Family, imports: ImportGraph): Site[] {
  if (!family.strangers.some((site) => ['member', 'key', 'access'].includes(roleOf(site)))) return [];
  return matchesOf(family, imports)
    .flatMap(({ keys }) => keys)
    .flatMap((key) => (family.has(key) ? [] : (family.bindings.sites.withKey(key) ?? [])))
    .filter((site) => site.name === family.name);
}

const known = new WeakMap<Bindings, Map<LiveFile, Match[]>>();

function matchesIn({ bindings, name }: Family, file: LiveFile): Match[] {
  const byFile = known.get(bindings) ?? new Map<LiveFile, Match[]>();
  known.set(bindings, byFile);
  const shapes = shapesOf(bindings, name, file.project);
  const matches =
    byFile.get(file) ??
    transfersIn(file).flatMap((transfer) => {
      const { value, type } = transfer;
      const own = [type, ...shapes.signatureOf(type)];
      if (own.every((it) => shapes.keysWithin(it).length === 0)) return [];
      return transfer.slots().flatMap((slot) => {
        const theirs = [slot, ...(own.length > 1 ? shapes.signatureOf(slot) : [])];
        const found = theirs.flatMap((it, at) => (own[at] ? shapes.matches(own[at], it) : []));
        return found.map((keys) => ({ keys, file, value }));
      });
    });
  byFile.set(file, matches);
  return matches;
}
