// The types of a project's schemas, from SDL in files and strings and from code that defines them.
import { addTo } from '../../../model/collections.ts';
import { isGraphqlSchema } from '../../../model/graphql-text.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import type { Join } from '../../engine/findings.ts';
import { DECLARED, ROOTS } from './rows.ts';
import { graphqlFiles, parseText, ROOT_TYPES } from './syntax.ts';
import type { Declared } from './syntax.ts';

export function isRootType(type: string): boolean {
  return Object.values(ROOT_TYPES).includes(type);
}

export function labelOf({ type, name }: Pick<Declared, 'type' | 'name'>): string {
  return `GRAPHQL ${type}.${name}`;
}

export function scanSchemaTexts(file: FileScan): void {
  for (const { declared, roots } of file.unit.facts.flow.strings.filter(isGraphqlSchema).map(parseText)) {
    for (const field of declared) file.emit(DECLARED, field);
    for (const root of roots) file.emit(ROOTS, root);
  }
}

export class Schema {
  private readonly byType = new Map<string, Declared[]>();
  private readonly roots: Map<string, string>;

  constructor(found: Join) {
    const files = [...found.derived(graphqlFiles).values()];
    this.roots = new Map([...files.flatMap(({ roots }) => roots), ...found.rows(ROOTS)]);
    for (const field of [...files.flatMap(({ declared }) => declared), ...found.rows(DECLARED)])
      addTo(this.byType, this.usualName(field.type), field);
  }

  /** A root type is `Query`, `Mutation` or `Subscription`, whatever the schema calls it. */
  usualName(type: string): string {
    return this.roots.get(type) ?? type;
  }

  fieldsOf(type: string): readonly Declared[] {
    return this.byType.get(this.usualName(type)) ?? [];
  }

  find({ type, name }: Pick<Declared, 'type' | 'name'>): Declared[] {
    return this.fieldsOf(type).filter((field) => field.name === name);
  }
}
