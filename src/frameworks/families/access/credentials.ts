// Which parts of a request are credentials, and so are missing. The rest is input.
import type { Machine } from './machine.ts';
import type { Special } from './rules.ts';
import { plain, unknown } from './values.ts';
import type { Obj, Val } from './values.ts';

/** What any client has or can get: tokens against forgery, the state of a sign-in that is under way, and preferences. */
const ANYONES =
  /[cx]srf|captcha|turnstile|honeypot|idempoten|websocket|signature|user-?agent|state$|nonce|verifier|challenge|pending|redirect|return_?(?:to|url)|callback|flash|messages?$|toast|theme|locale|lang|consent|cart|time_?zone|^tz$|sidebar|color/i;
const CREDENTIAL_HEADER = /auth|cookie|token|key|secret|session|passw|jwt|bearer|credential|user|^$/i;
const ALWAYS_CREDENTIAL = /^(?:api[-_]?key|access[-_]?token|auth[-_]?token|secret)$/i;
const PERHAPS_CREDENTIAL = /token|^(?:jwt|key|auth|authorization)$/i;
const IDENTITY =
  /^(?:(?:current|auth|authenticated|session|logged_?in)_?)?(?:user(?:_?id)?|account|session|auth|viewer|principal|identity|claims|jwt(?:Payload)?|token|is_?(?:admin|authenticated|logged_?in))$/i;

/** A field of `holder` that no row lists and no code has set. */
export function restOf(m: Machine, holder: Obj, kind: NonNullable<Special['$rest']>, name: string): Val {
  const reason = missingAs(m, kind, name);
  if (reason !== undefined) return plain(undefined, reason);
  if (kind === 'bag' && m.assigned.has(name) && holder.isRequest && m.looked) return plain(undefined, m.looked.text);
  const isInput = kind !== 'bag' && kind !== 'setting';
  const origin = kind === 'setting' || (kind === 'bag' && /^(?:env|config|settings)$/.test(name)) ? 'setting' : 'data';
  const value = unknown(origin, name, { isInput, mayBeToken: isInput && PERHAPS_CREDENTIAL.test(name) });
  holder.fields.set(name, value);
  return value;
}

function missingAs(m: Machine, kind: NonNullable<Special['$rest']>, name: string): string | undefined {
  if (ANYONES.test(name)) return undefined;
  const named = name === '' ? '' : `${name} `;
  switch (kind) {
    case 'headers':
      return CREDENTIAL_HEADER.test(name) ? `there is no ${named.toLowerCase()}header` : undefined;
    case 'cookies':
      return `there is no ${named}cookie`;
    case 'session':
      return `the session has no ${name || 'such field'}`;
    case 'query':
    case 'body': {
      // A token in the input is a credential where it stands in for one, and elsewhere may reset a password.
      const isCredential =
        (kind === 'query' && ALWAYS_CREDENTIAL.test(name)) || (m.cause !== undefined && PERHAPS_CREDENTIAL.test(name));
      return isCredential ? `there is no ${name} in the ${kind}` : undefined;
    }
    case 'bag':
      return IDENTITY.test(name) ? `nothing has set ${name}` : undefined;
    default:
      return undefined;
  }
}
