// The one question that value flow asks the checker: what declares the `m` of `x.m`?
import { SyntaxKind } from 'typescript/ast';
import type { MemberHint } from '../../model/flow-facts.ts';
import type { SymbolId } from '../../model/symbols.ts';
import { type ProgramIds, readDeclaration } from '../client/handles.ts';
import { type Question, request } from '../client/questions.ts';
import type { CompilerSession } from '../session.ts';

/** A member of a wider union is left to flow. */
const MAX_DECLARATIONS = 32;

/** A member as the checker knows it. Its hint is worked out once, and late, when its files have been walked anyway. */
export interface Member {
  declarations: string[];
  hint?: MemberHint | null;
}

export class MemberHints {
  readonly #session: CompilerSession;
  readonly #members = new Map<string, Member>();

  constructor(session: CompilerSession) {
    this.#session = session;
  }

  /** `locations` are the handles of member names. */
  *find(locations: string[], program: ProgramIds): Question<(Member | undefined)[]> {
    if (locations.length === 0) return [];
    const symbols = yield* request('getSymbolsAtLocations', { ...program, locations });
    return symbols.map((symbol) => {
      const declarations = symbol?.declarations;
      if (!declarations || declarations.length > MAX_DECLARATIONS) return undefined;
      const key = declarations.join();
      let member = this.#members.get(key);
      if (!member) this.#members.set(key, (member = { declarations }));
      return member;
    });
  }

  hintOf(member: Member | undefined, program: ProgramIds): MemberHint | null {
    if (!member) return null;
    if (member.hint === undefined) member.hint = this.#describe(member.declarations, program);
    return member.hint;
  }

  clear(): void {
    this.#members.clear();
  }

  #describe(declarations: string[], program: ProgramIds): MemberHint | null {
    const bodies = new Set<SymbolId>();
    const owners = new Set<SymbolId>();
    let outside: MemberHint['outside'];
    let isProperty = declarations.length > 0;
    for (const handle of declarations) {
      const { index, kind, path } = readDeclaration(handle);
      isProperty &&= isPropertyKind(kind);
      const place = this.#session.locate(path);
      if (place.kind === 'project') {
        const { body, owner } = this.#session.membersOf(place.path, program).get(index) ?? {};
        if (body) bodies.add(body);
        if (owner) owners.add(owner);
      } else if (outside !== 'library') outside = place.kind;
    }
    const hint: MemberHint = { bodies: [...bodies].toSorted(), owners: [...owners].toSorted() };
    if (!outside && isProperty) return { ...hint, property: true };
    if (bodies.size + owners.size > 0) return hint;
    return outside ? { bodies: [], owners: [], outside } : null;
  }
}

function isPropertyKind(kind: SyntaxKind): boolean {
  return kind === SyntaxKind.PropertySignature || kind === SyntaxKind.PropertyDeclaration;
}
