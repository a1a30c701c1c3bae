// What a rename is asked for: a symbol, a field, or a prop as `Card.title`.
import { componentFunction } from '../../compiler/editing/components/syntax.ts';
import type { Family } from '../../compiler/editing/family.ts';
import { familyOfProp, familyOfTarget, findTarget, type Target } from '../../compiler/editing/targets.ts';
import { matchSymbols } from '../../graph/lookup.ts';
import { AmbiguousSymbolError, UnknownSymbolError } from '../../model/errors.ts';
import { isComponent } from '../../model/extensions.ts';
import type { Draft } from './draft.ts';
import { findField } from './fields.ts';

export interface Subject {
  id: string;
  name: string | undefined;
  /** `others` are names whose sites are wanted as well. */
  family(others: string[]): Family | undefined;
  /** It is a whole component, which takes its name from its file. */
  component?: Target;
}

export function subjectOf(draft: Draft, selector: string): Subject {
  try {
    return subjectOfTarget(draft, draft.target(selector));
  } catch (error) {
    const [prop, ...others] = error instanceof UnknownSymbolError ? propsNamed(draft, selector) : [];
    const field = !prop && error instanceof UnknownSymbolError ? findField(draft, selector) : undefined;
    if (field) return subjectOfTarget(draft, field);
    if (!prop) throw error;
    if (others.length > 0)
      throw new AmbiguousSymbolError(
        selector,
        [prop, ...others].map(({ id }) => id),
      );
    return prop;
  }
}

function subjectOfTarget(draft: Draft, target: Target): Subject {
  return {
    id: target.id,
    name: target.name,
    family: (others) => familyOfTarget(draft.state, target, draft.imports, others),
    ...(isWholeComponent(target) && { component: target }),
  };
}

function propsNamed({ store, state, imports }: Draft, selector: string): Subject[] {
  const [, owner, name] = /^(.+)\.([^.]+)$/.exec(selector) ?? [];
  if (owner === undefined || name === undefined) return [];
  return matchSymbols(store.graph, owner).flatMap(({ id, file }) => {
    const component = isComponent(file) ? findTarget(state, file, id) : undefined;
    if (!component || !isWholeComponent(component)) return [];
    const family = (others: string[]): Family | undefined => familyOfProp(state, component, name, imports, others);
    return family([]) ? [{ id: `${id}.${name}`, name, family }] : [];
  });
}

function isWholeComponent({ file, entry }: Target): boolean {
  return entry.node === componentFunction(file);
}
