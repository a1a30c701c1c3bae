// Commands and URLs can hold passwords, and labels end up in pages and pull requests. What a secret looks like cannot be
// known, so these functions keep the parts that are known to be harmless and drop the rest. `*` is a part that is not shown.
import { SOURCE_EXTENSION } from './extensions.ts';

/** No more of a command or an expression is read, which bounds the time that unclosed quotes take. */
const MOST_CHARS = 2000;

const URL_IN_TEXT = /(?<![a-z\d+.*-])([a-z*][a-z\d+.*-]*:\/\/)(\S*)/gi;
const HOST = /^(?:[\p{L}\p{N}_.*-]+|\[[\da-f:.]+\])(?::[\d*]*)?$/iu;
/** Up to three words, a version, a small number or an unknown part, with perhaps a file's extension. */
const PLAIN_SEGMENT =
  /^(?:[:*]?[A-Z]?[a-z]{1,16}(?:[-_.A-Z][a-z]{2,16}){0,2}\*?|v\d[\d.]{0,3}|oauth2|\d{1,4}|[*.]*)(?:\.[a-z]{2,4})?$/;
/** An account's number and a queue's name. */
const SQS_PATH = /^\/(?:\d{1,12}|\*)\/[\w*-]+(?:\.fifo)?$/;

const SHELL_WORD = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s"'\\])+|\S/gs;
/** After one of these it is not known where a word ends, or whether it is data. */
const UNREADABLE = /\$[({']|`|<<|^["'\\#]$/;
const SEPARATOR = /^(?:&&|\|\|?|;)$/;
const ASSIGNMENT = /^\w+\+?=/;
const PROGRAM = /^(?!-)(?:[a-z]:(?=[\\/]))?(?:[\p{L}\p{N}_.~@+\\/-]|\*(?=[\\/.]|$)| (?=[\w ()]*[\\/]))+$/iu;
const WRAPPER = /^(?:sudo|env|cross-env|exec|nohup|nice|time|npx|bunx)$/;
const INTERPRETER = /(?:^|\/)(?:node|tsx|ts-node|bun|python3?|ruby|php|bash|sh)$/;
const SCRIPT = new RegExp(String.raw`^\w[\w./-]*(?:${SOURCE_EXTENSION}|\.(?:py|rb|php|sh))$|^\.{1,2}\/[\w./-]+$`);
const TOOL =
  /(?:^|\/)(?:git|npm|pnpm|yarn|bun|deno|cargo|go|pip3?|docker|podman|kubectl|helm|terraform|systemctl|pm2)$/;
const SUBCOMMANDS = new Set(
  `add apply branch build checkout ci clean clone commit compose config create delete destroy diff exec fetch get init
   install kill log login merge pack plan publish pull push rebase reload remote remove reset restart rev-parse rm run
   show start stash status stop tag test uninstall update upgrade`.split(/\s+/),
);
const STRING_LITERAL = /(["'`])((?:\\.?|(?!\1)[^\\])*)(\1|$)/gs;
const FLAG_OR_ASSIGNMENT = /(?:^|\s)(?:--?\w|[\w-]+=)/;

/** The programs that a command line runs, as in `git pull && npm install`. Empty if the first is not known. */
export function programsOf(command: string): string {
  const kept: string[] = [];
  let expected: 'program' | 'first argument' | 'separator' = 'program';
  for (const written of command.slice(0, MOST_CHARS).match(SHELL_WORD) ?? []) {
    if (UNREADABLE.test(written)) break;
    const word = written.replace(/^(["'])(.*)\1$/s, '$2');
    const last = kept.at(-1) ?? '';
    if (SEPARATOR.test(written)) {
      if (expected !== 'program') kept.push(written);
      expected = 'program';
    } else if (expected === 'program' && !ASSIGNMENT.test(word)) {
      if (word === '*' || !PROGRAM.test(word)) break;
      kept.push(word.includes(' ') ? written : word);
      if (!WRAPPER.test(word)) expected = 'first argument';
    } else if (expected === 'first argument') {
      if ((TOOL.test(last) && SUBCOMMANDS.has(word)) || (INTERPRETER.test(last) && SCRIPT.test(word))) kept.push(word);
      expected = 'separator';
    }
  }
  if (SEPARATOR.test(kept.at(-1) ?? '')) kept.pop();
  return kept.join(' ');
}

/** Leaves of each URL in `text` its scheme and its host. */
export function withoutUrlSecrets(text: string): string {
  return text.replace(URL_IN_TEXT, (url, scheme: string, rest: string) => {
    if (scheme === 'file://') return withoutQuery(url);
    const [, authority = '', path = ''] = /^([^/?#]*)([^?#]*)/.exec(rest) ?? [];
    const host = hostIn(authority) || '*';
    return scheme + host + (SQS_PATH.test(path) && /sqs|queue|local/.test(host) ? path : '');
  });
}

/** What may be shown of the target of an outcome, where the project's code supplies it. */
export function harmlessTarget(category: string, operation: string, target: string): string {
  if (category === 'external_call') return harmlessAddress(target);
  if (category === 'process_control') return /^\w+:\/\//.test(target) ? withoutUrlSecrets(target) : programsOf(target);
  // A child process goes by its command.
  if (category === 'external_event' && operation === 'send') return programsOf(target);
  if (category === 'ui_state_change') return withoutUrlSecrets(target).replace(/[?#][^/#?]*=.*|\?.*/s, '');
  return withoutUrlSecrets(target);
}

/** What may be shown of the label of an entry point. A route's path is its identity, and stays. */
export function harmlessLabel(category: string, label: string): string {
  if (category === 'http_route' || category === 'webhook_receiver') return label;
  const child = category === 'ipc_handler' && /^message from (?!a child process$)(.*)/s.exec(label)?.[1];
  return child ? `message from ${programsOf(child) || 'a child process'}` : withoutUrlSecrets(label);
}

/** What may be shown of an expression, such as a parameter's default. */
export function harmlessCode(code: string): string {
  return code.slice(0, MOST_CHARS).replace(STRING_LITERAL, (_, quote: string, text: string, end: string) => {
    const isCommand = /\S\s+\S/.test(text) && FLAG_OR_ASSIGNMENT.test(text);
    const shown = isCommand ? programsOf(text) : withoutUrlSecrets(text).replace(/\?[\w-]+=.*/s, '');
    return quote + shown + (shown === text ? '' : '…') + end;
  });
}

const TEST_CALL = /^[xf]?(?:it|test|describe|suite|context|specify|bench)\b/;
const SHELL_CALL = /^(?:\S+ )??(?:exec(?:a|File|Sync|Async)?|spawn)(?: [\w/-]+)?(?= |$)/;
const URL_WORD = /:\/\/|\?[\w-]+=|:[^\s/]*@/;

/**
 * What may be shown of the name that a callback takes from its call and that call's first argument. A checksum of one byte
 * stands for the rest, so that callbacks side by side keep ids of their own. It depends on nothing but `role`, which lets
 * an id that holds the whole role be brought up to date.
 */
export function harmlessRole(role: string): string {
  if (/ #[\da-f]{2}$/.test(role)) return role;
  const isProse = TEST_CALL.test(role) || /^(?:\S+ )?(?:option|requiredOption) /.test(role);
  const words = ((isProse ? undefined : SHELL_CALL.exec(role)?.[0]) ?? role).split(' ');
  const end = words.findIndex((word) => URL_WORD.test(word) || (!isProse && FLAG_OR_ASSIGNMENT.test(word)));
  const kept = words.slice(0, end < 0 ? undefined : end).join(' ');
  if (kept === role) return role;
  const checksum = role.split('').reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) % 251, 0);
  return `${kept} #${checksum.toString(16).padStart(2, '0')}`;
}

/** A host stays. A path may be a webhook's, whose secret is one of its segments. */
function harmlessAddress(address: string): string {
  // A rule may name a service instead, as in `AWS S3`.
  if (/^[\p{L}\p{N} _.*-]*$/u.test(address)) return address;
  const [first = '', ...segments] = withoutQuery(address.trim().replace(/^(?:[a-z][a-z\d+.-]*:)?\/\//i, '')).split('/');
  if (segments.length === 0 || /[^.][.:@]/.test(first)) return hostIn(first);
  return [first, ...segments].map((segment) => (PLAIN_SEGMENT.test(segment) ? segment : '*')).join('/');
}

/** Empty if what follows the credentials is no host, as where a password holds a slash. */
function hostIn(authority: string): string {
  const host = authority.slice(authority.lastIndexOf('@') + 1);
  return HOST.test(host) ? host : '';
}

function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, '');
}
