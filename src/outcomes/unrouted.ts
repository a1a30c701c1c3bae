// Requests to the project's own origin that no route answers.
import type { StoredRequest } from '../store/behaviour-reader.ts';
import type { Usage } from '../usage/index.ts';
import type { Catalogue } from './catalogue.ts';

/** A tool that no rule knows may serve routes that are not seen, so then there are none. */
export function suspectRequests({ requests }: Catalogue, usage: Usage): StoredRequest[] {
  const suspects = requests.filter(({ isSuspect }) => isSuspect);
  return suspects.length === 0 || usage.tools.all().some(({ isHost }) => isHost) ? [] : suspects;
}

export function unroutedKey({ asks = '', symbol }: StoredRequest): string {
  return `request:${asks}@${symbol}`;
}
