// A report as SARIF 2.1.0, with all that GitHub's code scanning requires:
// https://docs.github.com/en/code-security/reference/code-scanning/sarif-files/sarif-support
import { createHash } from 'node:crypto';
import manifest from '../../package.json' with { type: 'json' };
import { counted, pascalCase } from '../model/plain-text.ts';
import type { OutOfSight } from '../model/sight.ts';
import { Checkout, URI_BASE } from './checkout.ts';
import { LEVELS, quote, type Report, type Result, type Rule } from './report.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
/** GitHub refuses the whole of a log that has more. */
const MOST_RESULTS = 25_000;

export function sarifLog(report: Report, root: string, warnings: string[]): string {
  const checkout = new Checkout(root);
  const ruleIds = Object.keys(report.rules);
  const results = withFingerprints(report.results, checkout)
    .sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level))
    .slice(0, MOST_RESULTS);
  const leftOut = report.results.length - results.length;
  const cut = `The log is full, and leaves out the ${counted(leftOut, 'least serious result')}. --json lists them all`;
  const toolExecutionNotifications = [
    ...[...(leftOut > 0 ? [cut] : []), ...warnings.map(quote)].map((it) => ({
      level: 'warning',
      message: message(it),
    })),
    ...report.outOfSight.map((it) => outOfSightNote(it, checkout)),
  ];
  const rules = Object.entries(report.rules).map(([id, rule]) => descriptorOf(id, rule));
  const run = {
    tool: { driver: { name: manifest.name, semanticVersion: manifest.version, rules } },
    // All before the last slash is the category, so each project of a repository has its own.
    automationDetails: { id: `${manifest.name}/${report.category}/${checkout.prefix}` },
    originalUriBaseIds: { [URI_BASE]: { description: message('The top of the repository, or else of the project') } },
    columnKind: 'utf16CodeUnits',
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
    results: results.map(({ rule, level, sentences, place, related, fingerprint, isUncertain }) => ({
      ruleId: rule,
      ruleIndex: ruleIds.indexOf(rule),
      level,
      message: message(...sentences),
      locations: [checkout.locate(place)],
      ...(related.length > 0 && {
        relatedLocations: related.map((it, id) => ({ id, ...checkout.locate(it), message: message(it.text) })),
      }),
      // GitHub reads no other key. A hash of the line would not tell apart the routes that gain one outcome.
      partialFingerprints: { primaryLocationLineHash: fingerprint },
      properties: { uncertain: isUncertain },
    })),
  };
  return `${JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] })}\n`;
}

/** Results that nothing but their lines tells apart are numbered. */
function withFingerprints(results: Result[], checkout: Checkout): (Result & { fingerprint: string })[] {
  const counts = new Map<string, number>();
  return results.map((result) => {
    const identity = JSON.stringify([result.rule, checkout.uriOf(result.place.file), ...result.identity]);
    const hash = createHash('sha256').update(identity).digest('hex').slice(0, 16);
    const count = (counts.get(hash) ?? 0) + 1;
    counts.set(hash, count);
    return { ...result, fingerprint: `${hash}:${count}` };
  });
}

function descriptorOf(id: string, { title, description, help, level }: Rule): object {
  return {
    id,
    name: pascalCase(id.replaceAll('_', '-')),
    shortDescription: { text: title },
    fullDescription: { text: description },
    help: { text: help },
    defaultConfiguration: { level },
  };
}

function outOfSightNote(why: OutOfSight, checkout: Checkout): object {
  const fix = why.fix === undefined ? [] : [quote(why.fix)];
  return {
    level: 'note',
    message: message(`Out of sight: ${quote(why.reason)}`, ...fix),
    locations: [checkout.locate(why)],
  };
}

/** In SARIF `{0}` is a placeholder and `[a](b)` a link. A brace has an escape, but outside a link a bracket has none. */
function message(...sentences: string[]): { text: string } {
  const text = sentences.map(asSentence).join(' ');
  return { text: text.replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

/** A quoted sentence may bring its own full stop. */
function asSentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith('.`') ? '' : '.'}`;
}
