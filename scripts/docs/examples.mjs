// Runs a page's examples in order, each in the project as the ones before left it. blocks.mjs lists the markers.
import fs from 'node:fs';
import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { blocksOf, commandsOf, isAbridgementOf, tidy } from './blocks.mjs';
import { ROOT } from './pages.mjs';

const SETTINGS = 'chain-map.config.json';

/** Gives the page with each outdated output replaced, and the examples that failed. */
export async function runExamples(text, shop, product) {
  const blocks = blocksOf(text).filter(({ language }) => language !== 'text');
  const problems = [];
  const outdated = [];
  if (blocks.some(({ markers }) => !markers.skip)) await shop.reset();
  for (const [at, block] of blocks.entries()) {
    try {
      const isSkipped = block.markers.skip || (block.markers.model && !shop.model);
      const body = isSkipped ? parseOnly(block, product) : await run(block, shop, blocks[at + 1]);
      if (body !== undefined && body !== block.body) outdated.unshift({ span: block.span, body });
    } catch (error) {
      problems.push(`line ${block.line}: ${error.message}`);
    }
  }
  const fresh = outdated.reduce((page, { span, body }) => page.slice(0, span[0]) + body + page.slice(span[1]), text);
  return { fresh, problems };
}

/** Gives a console block's text as it should be. */
async function run(block, shop, next) {
  const { language, markers, body } = block;
  if (markers.file) await addFile(block, shop, next);
  else if (language === 'console') return runCommands(block, shop);
  else if (language === 'sh') await runCommands(block, shop);
  else if (language === 'ts') requireStatus(await shop.runProgram(body), 0, 'The program');
  else if (language === 'js') await addFile({ ...block, markers: { file: 'src/example.js' } }, shop);
  else if (language === 'json') await addFile({ language, markers: { file: SETTINGS }, body: asSettings(body) }, shop);
  else throw new Error(`A "${language}" block needs file=PATH or skip="reason".`);
  return undefined;
}

async function runCommands(block, shop) {
  const commands = commandsOf(block);
  let transcript = '';
  for (const command of commands) {
    const { line, words, output: shown = '' } = command;
    if (words[0] !== 'chain-map') throw new Error(`"${line}" is no chain-map command, so it needs skip="reason".`);
    const result = await shop.runCli(words.slice(1));
    requireStatus(result, command === commands.at(-1) ? Number(block.markers.exit ?? 0) : 0, line);
    transcript += `$ ${line}\n${isAbridgementOf(shown, result.output) ? shown : `${tidy(result.output)}\n`}`;
  }
  return transcript;
}

/** Indexing loads settings and source. Any other file has to be read by the next example. */
async function addFile({ language, markers: { file }, body }, shop, next) {
  shop.write(file, language === 'diff' ? patched(shop.read(file), body) : body);
  if (language.startsWith('json') && file !== SETTINGS) {
    if (!next?.body.includes(file)) throw new Error(`The next example does not read ${file}.`);
    return;
  }
  requireStatus(await shop.runCli(['index']), 0, `Indexing with ${file}`);
}

/** One library's rules are shown without the settings around them. */
function asSettings(json) {
  return 'name' in JSON.parse(json) ? `{ "rules": [${json}] }` : json;
}

function patched(text, diff) {
  const side = (other) => diff.replace(new RegExp(`^[${other}].*\\n`, 'gm'), '').replace(/^./gm, '');
  if (!text.includes(side('+'))) throw new Error('The diff does not apply.');
  return text.replace(side('+'), () => side('-'));
}

function requireStatus({ status, output }, expected, what) {
  if (status !== expected) throw new Error(`${what} exited with ${status}, not ${expected}:\n${output}`);
}

function parseOnly(block, product) {
  if (block.markers.skip === true) throw new Error('skip needs a reason.');
  if (block.language.startsWith('json')) {
    const errors = [];
    parseJson(block.body, errors, { allowTrailingComma: true });
    if (errors.length > 0) throw new Error('It is not JSON.');
  }
  if (!['sh', 'console'].includes(block.language)) return;
  for (const { words } of commandsOf(block)) {
    for (const part of splitAtOperators(words)) parseCommand(part, product);
  }
}

/** `--` counts as one, since what follows it in `claude mcp add` is a command. */
function splitAtOperators(words) {
  const parts = [[]];
  for (const word of words) {
    if (['&&', '||', '|', ';', '>', '--'].includes(word)) parts.push([]);
    else parts.at(-1).push(word);
  }
  return parts;
}

function parseCommand(words, product) {
  const [program, ...args] = words.filter((word, at) => at > 0 || !/^\w+=/.test(word));
  if (program === 'chain-map') parseArguments(args, product.createProgram());
  if (program === 'npm' && args[0] === 'run') {
    const { scripts } = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
    if (!Object.hasOwn(scripts, args[1])) throw new Error(`There is no script "${args[1]}".`);
  }
  const script = program === 'node' && args.find((arg) => /^(?:bench|scripts)\//.test(arg));
  if (script && !fs.existsSync(path.join(ROOT, script))) throw new Error(`There is no ${script}.`);
}

function parseArguments(args, program) {
  const parsed = new Error('The command line is valid.');
  program.hook('preAction', () => {
    throw parsed;
  });
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    if (error !== parsed) throw error;
  }
}
