// The solver lists the constants that reach a variable, and says nothing of the request data that reaches it too.
// Taking those constants for all that it can hold would drop the branches that only a client selects.
import type { Frame } from '../core/frames.ts';
import type { Solver } from '../core/solver.ts';
import type { Operand } from '../../model/branches.ts';
import { Copy, ObjectLiteral } from '../../model/fact-fields.ts';
import { isConstant, levelOf, NONE, Op, slotOf } from '../../model/flow-facts.ts';
import { isFact } from '../core/definitions.ts';
import { directCallersOf } from '../results/callers.ts';

export class OpenInputs {
  private readonly s: Solver;
  private readonly answers = new Map<string, boolean>();

  constructor(s: Solver) {
    this.s = s;
  }

  /** Whether some copy, literal or argument puts a value there that is no known text. */
  isOpen(frame: Frame, operand: Operand): boolean {
    const [v] = operand;
    if (v === NONE || isConstant(v)) return false;
    if (frame.closure && levelOf(v) < frame.fn.facts.level) return this.isOpen(frame.closure.environment, operand);
    const key = `${frame.id} ${operand.join('\0')}`;
    if (!this.answers.has(key)) {
      this.answers.set(key, false);
      this.answers.set(key, this.hasOpenSource(frame, operand) || this.hasOpenArgument(frame, operand));
    }
    return this.answers.get(key) === true;
  }

  private hasOpenSource(frame: Frame, [v, ...fields]: Operand): boolean {
    const values = this.s.cell(frame, v)?.values ?? [];
    const isUnknown = values.length === 0 || values.some(({ kind }) => kind === 'library');
    return frame.fn.definitions.sourcesOf(v).some((source) => {
      if (isFact(source, Op.Copy)) return this.isOpen(frame, [source[Copy.from], ...fields]);
      if (!isFact(source, Op.Object)) return isUnknown;
      const [name = '', ...rest] = fields;
      return this.isOpen(frame, [
        source[ObjectLiteral.values][source[ObjectLiteral.names].indexOf(name)] ?? NONE,
        ...rest,
      ]);
    });
  }

  private hasOpenArgument(frame: Frame, [v, ...fields]: Operand): boolean {
    const position = frame.fn.parameterAt(slotOf(v));
    if (position < 0) return false;
    const sites = directCallersOf(frame);
    return (
      sites.length === 0 || sites.some((site) => this.isOpen(site.frame, [site.fact.args[position] ?? NONE, ...fields]))
    );
  }
}
