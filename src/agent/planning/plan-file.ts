// Reads a plan that a person, a model or another program wrote, and says exactly what is wrong with it.
import fs from 'node:fs';
import type { z } from 'zod';
import { nearest } from '../../graph/suggest.ts';
import { ChainMapError } from '../../model/errors.ts';
import type { Plan } from '../../model/plans.ts';
import { decode } from '../../workspace/encoding.ts';
import { type JsonLocation, nameOfLocation, parseJsonDocument } from '../../workspace/json-document.ts';
import { systemErrorCode } from '../../workspace/system-error.ts';
import { outcomeChangeSchema, planSchema, STEP_SCHEMAS } from './plan-schema.ts';

interface Fault {
  at: JsonLocation;
  message: string;
}

const OPS = Object.keys(STEP_SCHEMAS).filter((op) => !op.endsWith(' file'));
const LISTED_FAULTS = 20;

export function readPlanFile(file: string): Plan {
  const { value, lineOf } = parseJsonDocument(readText(file), file, 'invalid_argument');
  if (value === undefined) throw invalid([`${file} is empty.`]);
  return checkPlan(value, (at) => `${file}:${lineOf(at)}`);
}

export function checkPlan(value: unknown, place: (at: JsonLocation) => string = () => 'The plan'): Plan {
  const candidate = withoutFindings(value);
  const result = planSchema.safeParse(candidate);
  if (result.success) {
    const { $schema: _, ...plan } = result.data;
    return plan;
  }
  const faults = result.error.issues.flatMap((issue) => describe(issue, candidate, []));
  throw invalid(faults.slice(0, LISTED_FAULTS).map(({ at, message }) => `${place(at)}: ${message}`));
}

/** What `agent plan --json` prints is a plan too, and so is its `plan`. What was worked out is worked out again. */
function withoutFindings(value: unknown): unknown {
  if (isObject(value) && 'observe' in value && isObject(value.plan)) return withoutFindings(value.plan);
  if (!isObject(value) || !('impact' in value && 'rollback' in value)) return value;
  return Object.fromEntries(Object.entries(value).filter(([key]) => key in planSchema.shape));
}

function describe(issue: z.core.$ZodIssue, plan: unknown, base: JsonLocation, known?: string[]): Fault[] {
  const at = [...base, ...issue.path.filter((step) => typeof step !== 'symbol')];
  const value = at.reduce((parent, step) => (parent as Record<string, unknown> | undefined)?.[step], plan);
  const name = nameOfLocation(at);
  if (!known && at.length === 2 && at[0] === 'steps') return describeStep(value, plan, at, name);
  if (issue.code !== 'unrecognized_keys') {
    return [{ at, message: `${name || 'it'} ${value === undefined && name ? 'is missing' : issue.message}.` }];
  }
  const keys = known ?? Object.keys((at.length === 0 ? planSchema : outcomeChangeSchema).shape);
  return issue.keys.map((key) => ({
    at: [...at, key],
    message: `unknown key ${JSON.stringify(key)}${name ? ` in ${name}` : ''}.${suggest(key, keys)}`,
  }));
}

/** The validator would list what each kind of step lacks, where only the kind that was meant matters. */
function describeStep(step: unknown, plan: unknown, at: JsonLocation, name: string): Fault[] {
  if (!isObject(step)) return [{ at, message: `${name} must be an object with an "op".` }];
  const { op } = step;
  if (typeof op !== 'string') return [{ at, message: `${name} needs an "op": one of ${OPS.join(', ')}.` }];
  if (!OPS.includes(op))
    return [{ at, message: `${name} has the unknown op ${JSON.stringify(op)}.${suggest(op, OPS)}` }];
  const namesFile = 'file' in step && !('symbol' in step) && `${op} file` in STEP_SCHEMAS;
  const schema = STEP_SCHEMAS[(namesFile ? `${op} file` : op) as keyof typeof STEP_SCHEMAS];
  const issues = schema.safeParse(step).error?.issues ?? [];
  return issues.flatMap((issue) => describe(issue, plan, at, Object.keys(schema.shape)));
}

function suggest(word: string, known: string[]): string {
  const choices = known.filter((it) => it !== '$schema');
  const [near] = nearest(word, choices, (it) => it);
  return near === undefined ? ` Use ${choices.join(', ')}.` : ` Did you mean "${near}"?`;
}

function readText(file: string): string {
  try {
    return decode(fs.readFileSync(file)).text;
  } catch (cause) {
    const code = systemErrorCode(cause);
    const problem =
      code === 'ENOENT' ? 'does not exist' : code === 'EISDIR' ? 'is a folder' : `cannot be read (${code})`;
    throw new ChainMapError('invalid_argument', `The plan ${file} ${problem}.`, { cause });
  }
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function invalid(lines: string[]): ChainMapError {
  return new ChainMapError('invalid_argument', lines.join('\n'));
}
