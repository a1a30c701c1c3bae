// Checked against the types of commander 14.0.3.
// Recognised: each command's action, and hooks.
// Not recognised: a subcommand's parents in its label; subcommands that are separate executables.
import type { LibraryRules } from '../../model/rules.ts';

export const commander: LibraryRules = {
  name: 'commander',
  sorts: [
    { sort: 'package', path: ['<commander>', '<@commander-js/extra-typings>'] },
    { sort: 'command', path: ['<commander>', '$package.program'] },
    { sort: 'command', path: ['$package.Command#', '$package.createCommand()'], name: '{arg0}' },
    { sort: 'command', path: '$command.{command,name}()', name: '{arg0}' },
    {
      sort: 'command',
      path: [
        '$command.{description,summary,usage,version,alias,aliases,argument,arguments,option,requiredOption,action,hook}()',
        '$command.{add*,allow*,configure*,show*,helpCommand,helpOption,*Group,setOptionValue*,on,exitOverride,executableDir}()',
        '$command.{enablePositionalOptions,passThroughOptions,storeOptionsAsProperties,combineFlagAndOptionalValue}()',
        '$command.{copyInheritedSettings,nameFromFilename}()',
      ],
    },
  ],
  entries: [
    {
      call: '$command.action',
      category: 'cli_command',
      label: '{name|=(default command)}',
      trigger: 'command line',
      handlers: 'arg0',
    },
    {
      call: '$command.hook',
      category: 'lifecycle_hook',
      label: '{arg0|=hook}',
      trigger: 'around a command',
      handlers: 'arg1',
    },
  ],
};
