import type { Command } from 'commander';
import type { EditOperation } from '../../model/edits.ts';
import { renderApplied, renderPreview, renderProblem, renderUndone } from '../../text/edits.ts';
import { examples, SYMBOL_HELP } from '../options.ts';
import { withSession } from '../session.ts';

interface EditFlags {
  apply?: boolean;
  force?: boolean;
  breaking?: boolean;
}

const APPLY_HELP = 'write the change (default: only print its diff)';
const FORCE_HELP = 'go ahead where the uses cannot be proved complete, and list the doubts';
const BREAKING_HELP = 'go ahead where a package publishes the symbol';

export function addEditCommands(program: Command): void {
  program.commandsGroup('Change:');
  program
    .command('rename')
    .description('rename a symbol and all its uses, checked by the compiler')
    .argument('<symbol>', SYMBOL_HELP)
    .argument('<name>', 'the new name')
    .option('--apply', APPLY_HELP)
    .option('--breaking', BREAKING_HELP)
    .option('--force', FORCE_HELP)
    .addHelpText('after', examples('rename UserService.create register', 'rename src/tax.ts::rate vatRate --apply'))
    .action((symbol: string, to: string, { apply, force, breaking }: EditFlags, command: Command) =>
      runEdit(command, { op: 'rename', symbol, to, force, breaking }, apply),
    );

  program
    .command('delete')
    .description('delete a declaration that nothing uses')
    .argument('<symbol>', SYMBOL_HELP)
    .option('--apply', APPLY_HELP)
    .option('--breaking', BREAKING_HELP)
    .option('--force', FORCE_HELP)
    .addHelpText('after', examples('delete legacyTotal', 'delete src/cart.ts:42 --apply'))
    .action((symbol: string, { apply, force, breaking }: EditFlags, command: Command) =>
      runEdit(command, { op: 'delete', symbol, force, breaking }, apply),
    );

  program
    .command('undo')
    .description('restore the files of the last applied change')
    .argument('[id]', 'an earlier transaction, as "agent status" lists them')
    .addHelpText('after', examples('undo', 'undo 3-5f0c2a'))
    .action((id: string | undefined, _options: unknown, command: Command) =>
      withSession(command, async ({ map, run, print }) => print(await map.edit.rollback(id, run), renderUndone)),
    );
}

function runEdit(command: Command, operation: EditOperation, apply = false): Promise<void> {
  return withSession(command, async ({ map, run, print, warn }) => {
    const applied = apply ? await map.edit.apply(operation, run) : undefined;
    const preview = applied ?? (await map.edit.preview(operation, run));
    for (const warning of preview.warnings) warn(renderProblem(warning));
    if (applied) print(applied, ({ diff }) => `${diff}\n${renderApplied(applied)}`.trimStart());
    else print(preview, () => renderPreview(preview, 'Add --apply to write it.'));
  });
}
