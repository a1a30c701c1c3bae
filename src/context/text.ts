// Tabs and line feeds aside, control characters and direction overrides could rewrite what a terminal shows.
import { hasSourceExtension } from '../model/extensions.ts';
import { extensionOf } from '../workspace/languages.ts';

const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** `text` on one line of at most `limit` characters. */
export function oneLine(text: string, limit = Infinity): string {
  const line = printable(text.trim().replace(/\s{2,}|[^\S ]/g, ' '));
  return line.length <= limit ? line : `${line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** The first few distinct items, and how many others there are. */
export function listSome(items: string[], limit = 4): string {
  const distinct = [...new Set(items)];
  const rest = distinct.length - limit;
  return rest > 1 ? `${distinct.slice(0, limit).join(', ')} and ${rest} more` : distinct.join(', ');
}

/** Prose that Markdown will not read as links, emphasis, code or HTML. */
export function escapeMarkdown(text: string): string {
  return oneLine(text).replace(/[\\`*[<]|(?<![\p{L}\p{N}])_|&(?=#?\w+;)/gu, '\\$&');
}

export function codeSpan(text: string): string {
  const line = oneLine(text);
  const ticks = backticksBeyond(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function codeBlock(source: string, file: string): string {
  const fence = backticksBeyond(source, 3);
  const language = hasSourceExtension(file) ? extensionOf(file).replace(/^[cm]/, '') : '';
  return `${fence}${language}\n${source}\n${fence}`;
}

/** A run of backticks that nothing in `text` can close. */
function backticksBeyond(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}
