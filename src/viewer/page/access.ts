// The choice of routes by their verdict, or of pathways by whether a stranger can take them.
import type { Entry, Pathway } from './atlas.ts';
import { VERDICT_NAMES } from './terms.ts';

/** By the value of `auth` in the address. */
export const ACCESS_CHOICES: Record<string, string> = {
  stranger: 'What a stranger reaches',
  open: 'No login, or optional',
  none: VERDICT_NAMES.none.full,
  optional: VERDICT_NAMES.optional.full,
  unknown: VERDICT_NAMES.unknown.full,
  required: VERDICT_NAMES.required.full,
};

export function admitsEntry(auth: string, entry: Entry): boolean {
  if (!Object.hasOwn(ACCESS_CHOICES, auth)) return true;
  const { evidence, authentication, pathways } = entry;
  if (!evidence) return false;
  if (auth === 'stranger') return authentication !== 'required' || pathways.some((it) => admitsPathway(auth, it));
  return auth === 'open' ? authentication === 'none' || authentication === 'optional' : authentication === auth;
}

/** A refusal is a response too, but nothing that a stranger gains. */
export function admitsPathway(auth: string, { entry, outcome, stranger }: Pathway): boolean {
  if (auth !== 'stranger') return admitsEntry(auth, entry);
  const isRefusal = entry.authentication === 'required' && outcome.target.category === 'http_response';
  return (stranger === 'yes' || stranger === 'unsure') && !isRefusal;
}

/** A stranger reaches it, or may, and it writes a table or a file. */
export function isOpenWrite({ outcome, stranger }: Pathway): boolean {
  const { category } = outcome.target;
  return (stranger === 'yes' || stranger === 'unsure') && (category === 'data_mutation' || category === 'file_write');
}
