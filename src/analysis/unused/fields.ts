// Fields that nothing reads. A read is matched by name alone, so a namesake's read keeps a field too.
import { SymbolFinder } from '../../flow/api.ts';
import { toCodeSymbol } from '../../graph/answers.ts';
import { addTo } from '../../model/collections.ts';
import { isComponent, isDeclaration } from '../../model/extensions.ts';
import type { FileFacts } from '../../model/facts.ts';
import { type Field, fieldsIn, recordOfField } from '../../model/fields.ts';
import { ANY_MEMBER } from '../../model/name-facts.ts';
import { placedReason } from '../../model/sight.ts';
import { type CodeSymbol, type SymbolId, usedName } from '../../model/symbols.ts';
import type { Usage } from '../../usage/index.ts';
import type { Code } from './code.ts';
import { classesWithOutsideSupertypes } from './doubts.ts';
import { Escapes } from './escapes.ts';

export interface UnreadField extends CodeSymbol {
  /** Why it may be read after all. */
  reason?: string;
}

interface Project {
  code: Code;
  usage: Usage;
  /** The files whose reads count. */
  files: FileFacts[];
  /** What code outside the project runs or is given. A module stands for its exports. */
  roots: SymbolId[];
}

/** The language or a framework reads these from whatever has them. */
const READ_BY_NAME = /^(?:length|name|message|cause|stack|done|value|children|displayName|defaultProps|propTypes)$/;

/** Of the owners that `isInUse` accepts. */
export function unreadFields(project: Project, isInUse: (owner: SymbolId) => boolean): UnreadField[] {
  const { code, files, usage } = project;
  const finder = new SymbolFinder(code.files);
  const reads = new Reads(files, finder);
  const unread = files
    .filter(({ isTest, path }) => !isTest && !isDeclaration(path))
    .flatMap(fieldsIn)
    .filter((field) => isInUse(field.owner.id) && !reads.has(field))
    .filter(({ traits }) => !traits.includes('ambient') && !traits.includes('method'));
  if (unread.length === 0) return [];
  const escapes = new Escapes(code, files, handedOut(project, finder));
  const open = classesWithOutsideSupertypes(code);
  const reasonOf = (field: Field): string | undefined => {
    const { owner, traits } = field;
    const [hidden] = usage.of(recordOfField(field));
    const own = reasonInDeclaration(field) ?? (hidden && placedReason(hidden));
    if (own !== undefined || usedName(field).startsWith('#')) return own;
    const around = field.name.slice(owner.name.length).split('.').slice(1, -1);
    const isPublic = !traits.includes('private');
    if (isPublic && open.has(owner.id)) return 'its type builds on one from outside the project';
    return (
      reads.doubtAbout(field) ??
      around.map((it) => escapes.ofValues(it)).find(Boolean) ??
      (traits.includes('static') ? undefined : escapes.ofObjects(owner.id)) ??
      (isPublic || traits.includes('static') ? escapes.ofOwner(owner.id) : undefined)
    );
  };
  return unread.map((field) => {
    const reason = reasonOf(field);
    return { ...toCodeSymbol(field), ...(reason !== undefined && { reason }) };
  });
}

function reasonInDeclaration(field: Field): string | undefined {
  const { traits, owner, file } = field;
  if (traits.includes('decorated')) return 'a decorator may read it';
  if (traits.includes('acts')) return 'nothing reads it, but its initialiser runs';
  if (traits.includes('part')) return 'it is in one part of a type, whose objects are not followed';
  if (owner.kind === 'enum') return undefined;
  if (owner.kind === 'class' || owner.kind === 'function')
    return READ_BY_NAME.test(usedName(field)) ? 'the language or a framework may read it by name' : undefined;
  if (isComponent(file)) return 'it may be a prop, which a framework reads';
  return usedName(field).startsWith('_') ? 'it may be there only to tell types apart' : undefined;
}

function handedOut({ code, roots }: Project, finder: SymbolFinder): [SymbolId, string][] {
  const handed = new Map<SymbolId, string>();
  for (const id of roots) handed.set(id, '');
  for (const [id] of handed) {
    const symbol = code.symbols.get(id);
    const exported = symbol?.kind === 'module' ? finder.exportsOf(symbol.file).flatMap(([, found]) => found) : [];
    const members = symbol?.kind === 'namespace' ? code.childrenOf(id) : [];
    for (const inner of [...exported.map((it) => it.symbol), ...members]) handed.set(inner.id, '');
    handed.set(id, `${symbol?.name} in ${symbol?.file} is published or run from outside, and its users may read it`);
  }
  return [...handed];
}

class Reads {
  readonly #anywhere = new Set<string>();
  /** By file: what it reads from `this` or from anything else. */
  readonly #inFile = new Map<string, Set<string>>();
  /** By file: what its importers read from anything but `this`, as a test may after a cast. */
  readonly #byImporters = new Map<string, string[][]>();
  readonly #strings = new Map<string, string>();
  readonly #enumMembers = new Set<string>();
  readonly #wholeEnums = new Map<SymbolId, string>();

  constructor(files: FileFacts[], finder: SymbolFinder) {
    for (const file of files) {
      const { path, imports, flow, properties: { own = [], read = [], keys = [] } = {} } = file;
      this.#inFile.set(path, new Set([...own, ...read]));
      for (const name of [...own, ...read]) this.#anywhere.add(name);
      for (const { target } of imports) if (target.kind === 'file') addTo(this.#byImporters, target.file, read);
      for (const text of [...flow.strings, ...keys]) {
        // A path such as 'owner.name' names each of its steps.
        for (const step of text.length > 80 ? [] : text.split('.'))
          if (!this.#strings.has(step)) this.#strings.set(step, path);
      }
      this.#addEnums(file, finder);
    }
  }

  has(field: Field): boolean {
    const { owner, traits, file } = field;
    const name = usedName(field);
    if (owner.kind === 'enum') {
      const isLocal = !owner.exported && this.#inFile.get(file)?.has(name) === true;
      const mayBeTaken = this.#wholeEnums.has(owner.id) && this.#anywhere.has(name);
      return traits.includes('sibling') || this.#enumMembers.has(`${owner.id} ${name}`) || mayBeTaken || isLocal;
    }
    if (!traits.includes('private')) return this.#anywhere.has(name);
    return (
      this.#inFile.get(file)?.has(name) === true || (this.#byImporters.get(file) ?? []).some((it) => it.includes(name))
    );
  }

  doubtAbout(field: Field): string | undefined {
    if (field.owner.kind === 'enum') return this.#wholeEnums.get(field.owner.id);
    const path = this.#strings.get(usedName(field));
    return path && `a string or a type in ${path} has its name`;
  }

  #addEnums({ path, names }: FileFacts, finder: SymbolFinder): void {
    const targets = names.targets.map((target) => finder.find(path, target));
    for (const [, target, line, usage] of names.references) {
      if (usage === 'import' || usage === 'export') continue;
      for (const { symbol, rest } of targets[target] ?? []) {
        const [name = ANY_MEMBER] = rest;
        if (name !== ANY_MEMBER) {
          if (symbol.kind === 'enum') this.#enumMembers.add(`${symbol.id} ${name}`);
        } else if (usage !== 'type' && symbol.kind !== 'function') {
          const inside = symbol.kind === 'module' ? finder.exportsOf(symbol.file).flatMap(([, it]) => it) : [];
          for (const { id } of [symbol, ...inside.map((it) => it.symbol)].filter(({ kind }) => kind === 'enum'))
            this.#wholeEnums.set(id, `its enum is used as a whole at ${path}:${line}`);
        }
      }
    }
  }
}
