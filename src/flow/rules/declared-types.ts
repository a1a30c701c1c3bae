// Facts about declared types. They move no values, but say what to seed where none arrives.
import { Declare, DeclareField, GenericType, ListType, OP, SUBJECT } from '../../model/fact-fields.ts';
import type { FactOf } from '../../model/fact-fields.ts';
import { levelOf, Op, slotOf } from '../../model/flow-facts.ts';
import type { Fact, Var } from '../../model/flow-facts.ts';
import { Group } from '../core/cells.ts';
import type { Frame } from '../core/frames.ts';
import type { Cell } from '../core/propagation.ts';
import type { Solver } from '../core/solver.ts';
import { Wait } from '../core/timing.ts';
import { LibraryValue, TypeValue } from '../core/values.ts';
import { seed } from '../fallbacks/seeds.ts';
import { addParent, defined, watchHolders, writable } from './heap.ts';
import { linkSubtype } from './hierarchy.ts';

export function applyTypeFact(s: Solver, frame: Frame, fact: Fact, subject: Cell | undefined): void {
  switch (fact[OP]) {
    case Op.Type:
      return s.net.add(subject, declareType(s, frame, fact));
    case Op.ListType: {
      const list = {
        shape: fact[ListType.keyed] ? 'map' : 'array',
        element: s.cell(frame, fact[ListType.element]),
      } as const;
      return s.net.add(subject, s.keep(frame, list.element, new TypeValue(s.task, undefined, list)));
    }
    case Op.GenericType: {
      const typeArguments = s.cells(frame, fact[GenericType.typeArguments]);
      return s.net.watch(s.cell(frame, fact[GenericType.type]), (of) => {
        if (of.kind !== 'library') return s.net.add(subject, of);
        s.net.add(subject, s.keep(frame, of, new LibraryValue(s.task, { kind: 'generic', of, typeArguments }, of)));
      });
    }
    case Op.Declare:
      return declareVariable(s, frame, fact[SUBJECT], subject, s.cell(frame, fact[Declare.type]));
    case Op.DeclareString:
      if (subject && !subject.isConstant) s.tell(subject, keepOnly, Group.String);
      return;
    case Op.DeclareField: {
      const type = s.cell(frame, fact[DeclareField.type]);
      return watchHolders(
        s,
        subject,
        (holder) => type && s.later(Wait.Variables, seed, writable(s, holder, fact[DeclareField.name]), type),
      );
    }
    case Op.Implement:
      return s.net.watch(s.cell(frame, fact[Declare.type]), (type) => {
        if (type.kind === 'class' || type.kind === 'type')
          watchHolders(s, subject, (holder) => type.literals.add(holder));
      });
    default:
  }
}

function declareType(s: Solver, frame: Frame, [, , symbol, supertypes, names, members]: FactOf<Op.Type>): TypeValue {
  const id = symbol < 0 ? undefined : frame.fn.unit.symbolId(symbol);
  const type = s.keep(frame, id ?? names[0], new TypeValue(s.task, id));
  if (id) s.types(id).add(type);
  for (const cell of s.cells(frame, supertypes)) {
    linkSubtype(s, type, cell);
    s.net.watch(cell, (parent) => void (parent.kind !== 'class' && addParent(s, type, parent)));
  }
  const memberTypes = s.cells(frame, members);
  names.forEach((name, i) => s.net.connect(memberTypes[i], defined(s, type, name)));
  return type;
}

function declareVariable(s: Solver, frame: Frame, v: Var, cell: Cell | undefined, type: Cell | undefined): void {
  if (!cell || !type) return;
  const { fn } = frame;
  const isParameter = levelOf(v) === fn.facts.level && fn.parameterAt(slotOf(v)) >= 0;
  s.later(
    !isParameter ? Wait.Variables : fn.name === 'constructor' ? Wait.Injected : Wait.Parameters,
    seed,
    cell,
    type,
  );
}

export function keepOnly(s: Solver, cell: Cell, group: Group): void {
  s.net.keepOnly(cell, group);
}
