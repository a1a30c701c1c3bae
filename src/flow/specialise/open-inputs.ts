// The solver lists the constants that reach a variable, and says nothing of the request data that reaches it too.
// Taking those constants for all that it can hold would drop the branches that only a client selects.
import type { Frame } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import type { Operand } from '../../model/branches.ts';
import { Copy, ObjectLiteral } from '../../model/fact-fields.ts';
import { isConstant, levelOf, NONE, Op, slotOf } from '../../model/flow-facts.ts';
import { isFact } from '../core/definitions.ts';
import { Memos, reuseEqual } from '../replay/memo.ts';
import { directCallersOf } from '../results/callers.ts';

export class OpenInputs {
  private readonly s: Solver;
  private readonly answers = new Memos<string, boolean>(reuseEqual);

  constructor(s: Solver) {
    this.s = s;
  }

  /** Whether some copy, literal or argument puts a value there that is no known text. */
  isOpen(frame: Frame, operand: Operand): boolean {
    if (operand[0] === NONE || isConstant(operand[0])) return false;
    return this.answers.get(keyOf(frame, operand), () => this.search(frame, operand, new Set()));
  }

  /** Each question has a search of its own. What is found on the way round a cycle holds only for that one. */
  private search(frame: Frame, operand: Operand, seen: Set<string>): boolean {
    const [v] = operand;
    if (v === NONE || isConstant(v)) return false;
    if (frame.closure && levelOf(v) < frame.fn.level) return this.search(frame.closure.environment, operand, seen);
    if (seen.size === seen.add(keyOf(frame, operand)).size) return false;
    return this.hasOpenSource(frame, operand, seen) || this.hasOpenArgument(frame, operand, seen);
  }

  private hasOpenSource(frame: Frame, [v, ...fields]: Operand, seen: Set<string>): boolean {
    return frame.fn.definitions.sourcesOf(v).some((source) => {
      if (isFact(source, Op.Copy)) return this.search(frame, [source[Copy.from], ...fields], seen);
      if (!isFact(source, Op.Object)) {
        const values = this.s.cell(frame, v)?.values ?? [];
        return values.length === 0 || values.some(({ kind }) => kind === 'library');
      }
      const [name = '', ...rest] = fields;
      const value = source[ObjectLiteral.values][source[ObjectLiteral.names].indexOf(name)] ?? NONE;
      return this.search(frame, [value, ...rest], seen);
    });
  }

  private hasOpenArgument(frame: Frame, [v, ...fields]: Operand, seen: Set<string>): boolean {
    const position = frame.fn.parameterAt(slotOf(v));
    if (position < 0) return false;
    const sites = directCallersOf(frame);
    return (
      sites.length === 0 ||
      sites.some((site) => this.search(site.frame, [site.fact.args[position] ?? NONE, ...fields], seen))
    );
  }
}

function keyOf(frame: Frame, operand: Operand): string {
  return `${frame.id} ${operand.join('\0')}`;
}
