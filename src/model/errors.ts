import type { FailureReason } from './annotations.ts';
import type { Problem } from './edits.ts';
import type { Check, Phase } from './plans.ts';
import type { Violation } from './policies.ts';

export type ErrorCode =
  | 'invalid_argument'
  | 'invalid_settings'
  | 'unknown_symbol'
  | 'ambiguous_symbol'
  | 'database'
  | 'parse'
  | 'compiler'
  | 'io'
  | 'out_of_memory'
  | 'annotation'
  | 'edit_conflict'
  | 'verification_failed'
  | 'policy_violation'
  | 'no_control_flow'
  | 'path_overflow'
  | 'git'
  | 'cancelled';

const LISTED = 20;

interface ListOptions extends ErrorOptions {
  /** Listed under the message, a line each. Only the first are, if there are many. */
  items?: string[];
  /** A line after them. */
  closing?: string;
}

export class ChainMapError extends Error {
  readonly code: ErrorCode;
  readonly #unlisted: string[];

  constructor(code: ErrorCode, message: string, options: ListOptions = {}) {
    const { items = [], closing, cause } = options;
    const rest = items.length > LISTED ? [`and ${items.length - LISTED} more`] : [];
    const listed = [message, ...items.slice(0, LISTED), ...rest].join('\n  ');
    super(closing === undefined ? listed : `${listed}\n${closing}`, options);
    this.name = new.target.name;
    this.code = code;
    this.#unlisted = items.length === 0 && cause instanceof ChainMapError ? cause.unlisted : items.slice(LISTED);
  }

  /** The lines that the message's "and 3 more" stands for. */
  get unlisted(): string[] {
    return this.#unlisted;
  }
}

export class ParseError extends ChainMapError {
  readonly file: string;
  readonly reason: 'syntax_error' | 'not_found' | 'encoding';

  constructor(file: string, reason: ParseError['reason'], message: string, options?: ErrorOptions) {
    super('parse', message, options);
    this.file = file;
    this.reason = reason;
  }
}

export class DatabaseError extends ChainMapError {
  readonly reason: 'locked' | 'disk_full' | 'corruption' | 'migration_failed' | 'unavailable';

  constructor(reason: DatabaseError['reason'], message: string, options?: ErrorOptions) {
    super('database', message, options);
    this.reason = reason;
  }
}

export class AnnotationError extends ChainMapError {
  readonly reason: FailureReason;
  readonly bodyHash: string | undefined;
  /** Every other request would fail in the same way, as with a bad key. */
  readonly fatal: boolean;

  constructor(
    reason: FailureReason,
    message: string,
    options: ErrorOptions & { bodyHash?: string; fatal?: boolean } = {},
  ) {
    super('annotation', message, options);
    this.reason = reason;
    this.bodyHash = options.bodyHash;
    this.fatal = options.fatal ?? false;
  }
}

/** The files are not as they were when an edit was previewed or applied. Nothing was written. */
export class EditConflictError extends ChainMapError {
  readonly files: string[];

  constructor(message: string, files: string[], options?: ListOptions) {
    super('edit_conflict', message, options);
    this.files = files;
  }
}

/** An edit was refused, or did not pass its checks. The files are as they were. */
export class VerificationError extends ChainMapError {
  readonly problems: Problem[];

  constructor(reason: string, problems: Problem[] = []) {
    const items = problems.map(({ file, line, message }) => `${file}:${line}  ${message}`);
    super('verification_failed', reason, { items });
    this.problems = problems;
  }
}

export class NoControlFlowError extends ChainMapError {
  readonly symbol: string;

  constructor(symbol: string, reason: string) {
    super('no_control_flow', `There is no control flow for ${symbol}: ${reason}.`);
    this.symbol = symbol;
  }
}

export class PathOverflowError extends ChainMapError {
  readonly symbol: string;
  /** The highest limit with which the same query succeeds. */
  readonly maxPaths: number;

  constructor(symbol: string, maxPaths: number) {
    const advice = 'Set a limit no higher than that, a maximum length, or one kind of path.';
    super('path_overflow', `${symbol} has more than ${maxPaths} paths. ${advice}`);
    this.symbol = symbol;
    this.maxPaths = maxPaths;
  }
}

/** The agent stopped in `phase`. Where another error stopped it, that is the `cause`, and gives the `code`. */
export class AgentError extends ChainMapError {
  readonly phase: Phase;
  /** Empty unless one of them failed. */
  readonly checks: Check[];

  constructor(phase: Phase, code: ErrorCode, message: string, options: ListOptions & { checks?: Check[] } = {}) {
    super(code, `In the ${phase} phase: ${message}`, options);
    this.phase = phase;
    this.checks = options.checks ?? [];
  }
}

/** A plan, or its result, breaks a policy. Nothing was written. */
export class PolicyViolationError extends AgentError {
  readonly violations: Violation[];

  constructor(violations: Violation[]) {
    const items = violations.map(({ policy, file, line, message }) => {
      const place = file === undefined ? '' : `${file}${line === undefined ? '' : `:${line}`}  `;
      return `${policy}  ${place}${message.replaceAll('\n', '\n    ')}`;
    });
    const closing = violations.some(({ policy }) => policy === 'outcomesPreserved')
      ? 'A plan allows the outcomes that it lists under "outcomeChanges".'
      : undefined;
    super('constrain', 'policy_violation', 'The change is against policy. Nothing was written.', { items, closing });
    this.violations = violations;
  }
}

export class GitError extends ChainMapError {
  constructor(message: string, options?: ListOptions) {
    super('git', message, options);
  }
}

export class UnknownSymbolError extends ChainMapError {
  readonly suggestions: string[];

  constructor(selector: string, suggestions: string[], message = `No symbol matches "${selector}".`) {
    const hint = suggestions.length > 0 ? ` Did you mean:\n  ${suggestions.join('\n  ')}` : '';
    super('unknown_symbol', message + hint);
    this.suggestions = suggestions;
  }
}

export class AmbiguousSymbolError extends ChainMapError {
  readonly candidates: string[];

  constructor(selector: string, candidates: string[]) {
    super('ambiguous_symbol', `"${selector}" matches ${candidates.length} symbols. Use one id:`, { items: candidates });
    this.candidates = candidates;
  }
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new ChainMapError('cancelled', 'Cancelled.', { cause: signal.reason });
}
