// Checked against the types of @types/yargs 17.0.35.
// Recognised: each command's handler, and command modules.
// Not recognised: a subcommand's parents in its label; `commandDir`.
import type { LibraryRules } from '../../model/rules.ts';

const command = { call: '$parser.{command,commands}', category: 'cli_command', trigger: 'command line' } as const;

export const yargs: LibraryRules = {
  name: 'yargs',
  sorts: [
    { sort: 'parser', path: ['<yargs>', '<yargs>()', '<yargs/yargs>()', '<yargs>.Argv#'] },
    { sort: 'parser', path: ['$parser.*()', '$parser.{command,commands}@0', '$parser.{command,commands}@builder:0'] },
  ],
  entries: [
    { ...command, label: '{arg0|=(command)}', handlers: 'arg3|arg2.handler' },
    { ...command, label: '{arg0.command|=(command)}', handlers: 'arg0.handler' },
  ],
};
