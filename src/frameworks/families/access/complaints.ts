// Some applications refuse with the status 200, and say so in the body.
import { textOf } from './values.ts';
import type { Val } from './values.ts';

const REFUSAL =
  /\b(?:un|not[\s_-]?)auth(?:ori[sz]|enticat)ed\b|\bforbidden\b|\baccess[\s_-]denied\b|\bnot[\s_-](?:logged|signed)[\s_-]?in\b/i;

/** Whether a body is `{ success: false }`, `{ error: 'No token' }`, "Unauthorized" or the like. */
export function isComplaint(body: Val | undefined): boolean {
  if (body?.kind !== 'object') return REFUSAL.test(textOf(body) ?? '');
  return (
    body.isError === true ||
    [...body.fields].some(([name, part]) => {
      if (typeof part === 'function' || part.kind !== 'plain') return false;
      if (/^(?:success|ok)$/.test(name)) return part.value === false;
      if (name === 'error') return Boolean(part.value);
      return /^(?:message|msg|status|code)$/.test(name) && (part.value === 401 || isComplaint(part));
    })
  );
}
