import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join, posix } from 'node:path';
import { frameworkOf, isComponent, isJavaScript } from '../../model/extensions.ts';
import type { Check } from '../../model/plans.ts';
import { isSource } from '../../workspace/file-kinds.ts';
import { hashFile } from '../../workspace/read.ts';
import { readOptional } from '../../workspace/repository.ts';
import type { Planned } from '../phases/plan.ts';

/** The result was type-checked before it was written. That verdict holds if the disk now has the sources it saw. */
export function checkTypes(root: string, planned: Planned, now: Planned['sources']): Omit<Check, 'name'> {
  const { edit, sources } = planned;
  const written = new Map(
    edit.changes.map(({ path, after }) => [path, after && createHash('sha1').update(after).digest('hex')]),
  );
  const differing = [...new Set([...written.keys(), ...sources.keys(), ...now.keys()])].filter((path) => {
    if (written.get(path) === null) return fs.existsSync(join(root, path));
    const checked = written.get(path) ?? sources.get(path);
    return checked !== (written.has(path) ? hashFile(root, path) : now.get(path));
  });
  if (differing.length > 0) {
    return { status: 'failed', detail: `These files changed after the type check:\n  ${differing.join('\n  ')}` };
  }
  if (![...written.keys()].some(isSource)) return { status: 'not_run', detail: 'No source file changed.' };
  const untyped = untypedFiles(root, planned);
  if (untyped.length > 0) {
    return { status: 'not_run', detail: `Without checkJs, only the syntax was checked in ${untyped.join(', ')}.` };
  }
  return { status: 'passed', detail: 'No new diagnostics.' };
}

/** A rename or a deletion is checked in any JavaScript. New text is type-checked only where the project asks for that. */
function untypedFiles(root: string, { edit, checked }: Planned): string[] {
  if (!checked.steps.some((step) => 'text' in step)) return [];
  const says = (file: string, pattern: RegExp): boolean => pattern.test(readOptional(join(root, file)) ?? '');
  const asksForChecks = (folder: string): boolean =>
    ['tsconfig.json', 'jsconfig.json'].some((name) => says(`${folder}/${name}`, /^[^/\n]*"checkJs"\s*:\s*true/m)) ||
    (folder !== '.' && asksForChecks(posix.dirname(folder)));
  const hasPlainScript = (file: string): boolean =>
    isComponent(file) &&
    frameworkOf(file) !== 'astro' &&
    !says(file, /<script\b[^>]*\blang=["']?(?:tsx?|typescript)\b/);
  const scripts = edit.changes.map(({ path }) => path).filter((path) => isJavaScript(path) || hasPlainScript(path));
  return scripts.filter((file) => !says(file, /^\/\/\s*@ts-check\b/m) && !asksForChecks(posix.dirname(file)));
}
