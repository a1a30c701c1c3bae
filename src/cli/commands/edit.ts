import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { deletionOf, extractionOf, moveOf } from '../../model/edit-words.ts';
import type { EditOperation, Overrides } from '../../model/edits.ts';
import { ChainMapError } from '../../model/errors.ts';
import { renderApplied, renderPreview, renderUndone, renderWarnings } from '../../text/edits.ts';
import { examples, SYMBOL_HELP } from '../options.ts';
import { withSession } from '../session.ts';

interface EditCommand {
  name: string;
  description: string;
  arguments: Record<string, string>;
  examples: string[];
  operation(words: string[], root: string): EditOperation;
}

const COMMANDS: EditCommand[] = [
  {
    name: 'rename',
    description: 'rename a symbol and all its uses, checked by the compiler',
    arguments: { '<symbol>': SYMBOL_HELP, '<name>': 'the new name' },
    examples: ['rename UserService.create register', 'rename src/tax.ts::rate vatRate --apply'],
    operation: ([symbol = '', to = '']) => ({ op: 'rename', symbol, to }),
  },
  {
    name: 'move',
    description: 'move a declaration, a file or a folder, and rewrite the imports',
    arguments: { '<what>': 'a symbol, a file or a folder', '<to>': 'the file for a symbol, or else the new path' },
    examples: ['move formatPrice src/money/format.ts', 'move src/utils src/shared --apply'],
    operation([what = '', to = ''], root) {
      const from = pathFrom(root, what);
      return moveOf(from, pathFrom(root, to), statsAt(root, from));
    },
  },
  {
    name: 'signature',
    description: "reorder, add and drop a function's parameters, at every call",
    arguments: {
      '<symbol>': SYMBOL_HELP,
      '[parameters...]': 'the new list: a name keeps one, name=value or name:type=value adds one',
    },
    examples: ['signature createUser name email', "signature send to body 'retries:number=3' --apply"],
    operation: ([symbol = '', ...parameters]) => ({ op: 'signature', symbol, parameters }),
  },
  {
    name: 'inline',
    description: 'replace every use of a function or a constant, and delete it',
    arguments: { '<symbol>': SYMBOL_HELP },
    examples: ['inline isBlank', 'inline src/tax.ts::RATE --apply'],
    operation: ([symbol = '']) => ({ op: 'inline', symbol }),
  },
  {
    name: 'extract',
    description: 'make some lines a function, or a method',
    arguments: { '<lines>': 'file:from-to', '<name>': 'the name of the new function' },
    examples: ['extract src/cart.ts:40-52 applyDiscounts'],
    operation([lines = '', name = ''], root) {
      const operation = extractionOf(pathFrom(root, lines), name);
      if (operation) return operation;
      throw new ChainMapError('invalid_argument', `Give the lines as file:from-to, not ${JSON.stringify(lines)}.`);
    },
  },
  {
    name: 'delete',
    description: 'delete a declaration or a file that nothing uses',
    arguments: { '<what>': 'a symbol or a file' },
    examples: ['delete legacyTotal', 'delete src/cart.ts:42', 'delete src/old-cart.ts --apply'],
    operation([what = ''], root) {
      const file = pathFrom(root, what);
      return deletionOf(file, statsAt(root, file));
    },
  },
];

export function addEditCommands(program: Command): void {
  program.commandsGroup('Change:');
  for (const row of COMMANDS) addEditCommand(program, row);
  program
    .command('undo')
    .description('restore the files of the last applied change')
    .argument('[id]', 'an earlier transaction, as "agent status" lists them')
    .addHelpText('after', examples('undo', 'undo 3-5f0c2a'))
    .action((id: string | undefined, _options: unknown, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) =>
        print(await map.edit.rollback(id, run), (undone) => renderUndone(undone, flags.verbose)),
      ),
    );
}

function addEditCommand(program: Command, row: EditCommand): void {
  const command = program.command(row.name).description(row.description);
  for (const [name, help] of Object.entries(row.arguments)) command.argument(name, help);
  command.option('--apply', 'write the change (default: only print its diff)');
  command.option('--no-behaviour', 'do not compare what the entry points do, which links the whole project');
  command
    .option('--breaking', 'go ahead where a package publishes the symbol')
    .option('--force', 'go ahead where the uses cannot be proved complete, and list the doubts');
  command.addHelpText('after', examples(...row.examples)).action(() => runEdit(command, row));
}

function runEdit(command: Command, row: EditCommand): Promise<void> {
  const { apply, force, breaking, behaviour } = command.opts<Overrides & { apply?: boolean; behaviour: boolean }>();
  return withSession(command, async ({ map, run, flags: { verbose }, print, warn }) => {
    const operation = { ...row.operation(command.args, map.root), force, breaking };
    const applied = apply ? await map.edit.apply(operation, { ...run, behaviour }) : undefined;
    const preview = applied ?? (await map.edit.preview(operation, { ...run, behaviour }));
    for (const warning of renderWarnings(preview.warnings, verbose)) warn(warning);
    if (applied) print(applied, ({ diff }) => `${diff}\n${renderApplied(applied, verbose)}`.trimStart());
    else print(preview, () => renderPreview(preview, 'Add --apply to write it.', verbose));
  });
}

/** Paths are from the project's root. Inside the project, `./` and `../` start at the current folder, as in a shell. */
function pathFrom(root: string, written: string): string {
  const here = fs.realpathSync.native(process.cwd());
  const isInside = !path.relative(root, here).startsWith('..');
  const isFromHere = isInside && /^\.\.?(?:[\\/]|$)/.test(written);
  return isFromHere ? path.join(here, written) : written;
}

function statsAt(root: string, file: string): fs.Stats | undefined {
  const absolute = path.resolve(root, file);
  return fs.existsSync(absolute) ? fs.statSync(absolute) : undefined;
}
