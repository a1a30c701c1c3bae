// Takes a bug report apart, and drops what its template and its environment put there.
import { SOURCE_EXTENSION } from '../../model/extensions.ts';

export interface Report {
  /** All of a task that has one line. */
  title: string;
  /** What the reporter wrote below it. */
  prose: string;
  /** Code and logs. */
  samples: string;
  /** All three in their order, with the links that may point into the project. */
  text: string;
}

const LONGEST_TITLE = 250;
/** Under a heading such as "Environment", a longer line is the story going on. */
const LONGEST_FACT_WORDS = 12;
const LONGEST_LINE = 20_000;
const LINE_END = /\r\n?|\n/;
const LABEL =
  /^#+ +|^(?:\[[^\]]{1,30}\]:? *|\W{0,4}(?:bug(?: report)?|feature(?: request)?|issue|regression|title): +)/gi;
const FENCE = /^\s*(?:```|~~~)(?!.*```)/;
const HEADING = /^\s*(?:#{1,6} |(\*\*|__)[^*_]+\1:?\s*$|<summary>|<h\d>)/;
const STOCK_HEADING =
  /^\W*(?:(?:steps? )?to reproduce|repro\w*(?: steps)?|(?:expected|actual|current|observed)(?: behaviou?r| results?)?|description|summary|additional \w+|screenshots?)\W*(?::|$)/i;
/** A heading with none of these words is the writer's own. */
const FORM_WORDS =
  /\b(?:descri\w+|repro\w*|expect\w*|actual\w*|current|observed|behaviou?r|summary|additional|screenshots?|steps?|context|solutions?|alternatives?|logs?|related|feature|bug|issue|problem|motivation|info\w*|notes?|results?|details|examples?|please|provide|you|your)\b|\?\W*$/i;
const CHECKBOX = /^\s*[-*] \[[ x]\] */i;
/** A promise or one of a few choices. Any other box is a thing to do. */
const STOCK_CHOICE =
  /^(?:(?:yes\W+)?I\b|(?:\S+ +){0,2}\S*\s*$)|\b(?:issues?|duplicates?|conduct|guidelines|repro\w+|bug|docs|latest)\b/i;
const SURROUNDINGS =
  /\b(?:environment|versions?|system|platform|desktop|smartphone|browsers?|os|package manager|checklist|validations|prerequisites)\b(?: info\w*| details)?(?:\W*$| \(|.*\?)/i;
const COMMENT = /<!--(?:(?!<!--)[^])*?-->/g;
const FACT =
  /^[\s*_|-]*(?:[\w.@/ -]{0,30}\b(?:versions?|browsers?|os|operating system|platform|device|cpu|memory|shell|node(?:\.?js)?|npm|yarn|pnpm|chrome|firefox|safari|edge|channels?)\b[^:|]{0,30}[:|](?:.{0,50}\d.{0,50}|[\s*_]*(?:\S+ +){0,2}\S*\s*)|[\w.@/ -]{1,40}[*_"]*[:@][\s*_"]*[v^~]?\d+\.\d+\.\d.{0,60}|no response_?)$/i;
const LOG = /^\s+at \S|^(?: {4}|\t)\s*[^\s*\d-]/;
const MARKUP =
  /!\[[^\]\n]{0,300}\]\([^)\n]*\)|<\/?(?:img|a|br|p|details|summary|video|table|t[rdh]|em|b|kbd)\b[^>\n]{0,600}>/g;
const LINK = /\bhttps?:\/\/[^\s)>'"`]+/g;
const FOREIGN_LINK =
  /^https?:\/\/[^/]*(?:github|gitlab|codesandbox|stackblitz|codepen|jsfiddle|jsbin|stackoverflow|imgur|youtu|npmjs|mozilla|w3\.org|google)/;
const SOURCE_LINK = new RegExp(String.raw`\/blob\/.{1,300}${SOURCE_EXTENSION}\b`);
/** Hashes, tokens and encoded data. */
const BLOB = /[\w+=%]{80,}/g;

/** `templates` is only asked for if there is a body. */
export function readReport(task: string, templates: () => string[]): Report {
  if (!LINE_END.test(task)) return { title: task, prose: '', samples: '', text: task };
  const [first = '', ...rest] = task.replace(COMMENT, '').trim().split(LINE_END);
  const isTitle = first.length <= LONGEST_TITLE && !FENCE.test(first) && !/^#{2,} |^\*\*.*\*\*$/.test(first);
  const title = isTitle ? withoutMarkup(first.replace(LABEL, '')) : '';
  const lines = [...ownLines(isTitle ? rest : [first, ...rest], templates().map(gist).join(' '))];
  const part = (isSample: boolean): string =>
    lines.flatMap((line) => (line.isSample === isSample ? line.text : [])).join('\n');
  return { title, prose: part(false), samples: part(true), text: [title, ...lines.map(({ text }) => text)].join('\n') };
}

export function withoutLinks(text: string): string {
  return text.replace(LINK, (link) => (SOURCE_LINK.test(link) ? link.replace(/^.*\/|\.\w+(?:#.*)?$/g, '') : ' '));
}

function* ownLines(lines: string[], template: string): Generator<{ text: string; isSample: boolean }> {
  let isFenced = false;
  let isSurroundings = false;
  for (const line of lines) {
    const text = withoutMarkup(line.slice(0, LONGEST_LINE));
    if (FENCE.test(line)) isFenced = !isFenced;
    else if (!isFenced && HEADING.test(line)) {
      isSurroundings = SURROUNDINGS.test(line);
      if (!isSurroundings && isOwnHeading(text, template)) yield { text, isSample: false };
    } else if (isSurroundings && isFact(text)) continue;
    else if (isFenced || LOG.test(line)) {
      if (!isFact(text) || !FACT.test(text)) yield { text, isSample: true };
    } else if (!isStock(text) && !isFrom(template, text.replace(CHECKBOX, ''))) {
      yield { text: text.replace(STOCK_HEADING, ''), isSample: false };
    }
  }
}

function isStock(text: string): boolean {
  return CHECKBOX.test(text) ? STOCK_CHOICE.test(text.replace(CHECKBOX, '')) : isFact(text) && FACT.test(text);
}

function isOwnHeading(text: string, template: string): boolean {
  return (/`|Error: /.test(text) || !FORM_WORDS.test(text)) && !` ${template} `.includes(` ${gist(text)} `);
}

function isFact(text: string): boolean {
  return (
    text.length <= LONGEST_TITLE &&
    text.trim().split(/\s+/).length <= LONGEST_FACT_WORDS &&
    !/error|^\s+at /i.test(text)
  );
}

/** A word or two may be the reporter's own, even if the template has them too. */
function isFrom(template: string, text: string): boolean {
  const words = gist(text);
  return words.split(' ').length > 2 && template.includes(words);
}

function gist(text: string): string {
  return (
    text
      .replace(LINK, '')
      .toLowerCase()
      .match(/\p{L}+/gu) ?? []
  ).join(' ');
}

function withoutMarkup(line: string): string {
  return line
    .replace(MARKUP, ' ')
    .replace(LINK, (link) => (FOREIGN_LINK.test(link) && !SOURCE_LINK.test(link) ? ' ' : link))
    .replace(BLOB, ' ');
}
