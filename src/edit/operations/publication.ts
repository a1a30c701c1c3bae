// Published API has users whose code no edit can reach, so changing it has to be asked for.
import { exposedMembers } from '../../compiler/editing/exposure.ts';
import type { Family } from '../../compiler/editing/family.ts';
import { problemOf } from '../../compiler/editing/sites.ts';
import { problemAt } from '../../compiler/editing/state.ts';
import type { Target } from '../../compiler/editing/targets.ts';
import type { Manifest } from '../../frameworks/libraries/package/published.ts';
import type { Overrides, Problem } from '../../model/edits.ts';
import { declaredSymbols } from './conventions.ts';
import type { Draft } from './draft.ts';
import { type Offered, offeredBy, offeredFiles } from './offered.ts';
import { refuseIfAny } from './problems.ts';

/** By convention, a member so named is no part of the API. */
const INTERNAL_MEMBER = /^_/;

export class Publication {
  readonly #draft: Draft;
  readonly #manifests: Map<string, Manifest>;
  #known: Offered | undefined;

  constructor(draft: Draft, manifests: Map<string, Manifest>) {
    this.#draft = draft;
    this.#manifests = manifests;
  }

  /** What is exported under another name, or as the default, keeps that name. */
  brokenByRenaming(family: Family): Problem[] {
    if (family.isMember && INTERNAL_MEMBER.test(family.name)) return [];
    const { names, owners } = this.#offered();
    const message = published(family.name);
    const symbols = declaredSymbols(this.#draft, family).filter(({ id }) =>
      family.isMember ? owners.has(id) : names.get(id)?.includes(family.name),
    );
    const members = exposedMembers(family).filter(({ owner }) => owners.has(this.#draft.indexedId(owner)));
    return [
      ...symbols.map(({ file, startLine }) => ({ file, line: startLine, message })),
      ...members.map(({ site }) => problemOf(site, message)),
    ];
  }

  brokenByDeleting({ id, file, entry, name = entry.name }: Target, [family]: Family[]): Problem[] {
    const { names, owners } = this.#offered();
    const indexed = this.#draft.indexedId(id);
    if (names.has(indexed) || (entry.kind === 'constructor' && owners.has(indexed))) {
      return [problemAt(file, entry.declaration, published(name))];
    }
    return family?.isMember ? this.brokenByRenaming(family) : [];
  }

  /** For files that go, or move where their manifest does not follow. */
  brokenByLosing(files: string[]): Problem[] {
    const offered = new Set<string | undefined>(offeredFiles(this.#draft, this.#manifests));
    const message = 'the package publishes this file under its path, so its users are affected';
    return files
      .filter((file) => offered.has(this.#draft.files.originOf(file)))
      .map((file) => ({ file, line: 1, message }));
  }

  allowOrRefuse(refusal: string, broken: Problem[], { breaking, force }: Overrides): void {
    if (!breaking && !force) {
      refuseIfAny(`${refusal} It is published API. To change it anyway, pass --breaking ("breaking": true):`, broken);
    }
    this.#draft.warnings.push(...broken);
  }

  #offered(): Offered {
    return (this.#known ??= offeredBy(this.#draft, this.#manifests));
  }
}

function published(name: string): string {
  return `the package publishes "${name}", so its users are affected`;
}
