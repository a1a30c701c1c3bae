// What a player is told. The arms differ in the last paragraph alone.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { cliOf, run } from '../lib/programs.mjs';

export const SHELL_TOOLS = 'The usual shell tools are there: git, grep, sed, awk, find, cat and the like.';

/** `duel` is the start of every command: the program, the round and the arm. */
export const instructionsOf = (duel, tools) => `# Find the functions to change

You are given a REPOSITORY with ten tasks. Each task is the message of a commit that was made later than the checkout.
For each, find every existing function that the commit had to change, **read it whole**, and **name it**. Edit nothing.

    ${duel} REPOSITORY tasks
    ${duel} TASK run '<shell line>'
    ${duel} TASK answer <file:line or file:name>...

- \`tasks\` prints the tasks with their ids. \`run\` runs a line of bash at the root of the checkout, and prints up to
  25,000 characters. \`answer\` takes at most 12 functions, each as a path from the root and a line in it or its name.
  A later answer replaces an earlier one. Answer every task.
- A function is an outermost named one: a function, a method, a component, or one that a variable or a property holds.
  A function or callback inside another counts as the outer one. Tests, types, constants and new functions do not count.
- A task may change one function or as many as ten, in one file or several.
- A function is found if you named it, and every line of it was in the output of your \`run\` commands. What you read for
  an earlier task need not be read again.
- Finding them all comes first. Then be economical: wrong names, commands and the characters that \`run\` prints are counted.
- Look only through these three commands, and only inside the checkout. Open no file in any other way, search nowhere
  else, and do not look for later commits. Put pipes and filters inside the quoted line, never after it. Give each \`run\`
  the id of the task that it serves, and make it a shell call of its own, so that you see all that it prints.

When all ten are answered, reply "done", and say if a command was broken.

## Tools

${tools}
`;

/** Only what the build says of itself. */
export async function chainMapTools(build, checkout) {
  const help = run([...cliOf(build), 'build-context', '--help'], checkout).trim();
  const [command, ...args] = [...cliOf(build), 'mcp'];
  const client = new Client({ name: 'duel', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd: checkout }));
  const instructions = client.getInstructions();
  await client.close();
  return [
    `${SHELL_TOOLS} So is \`chain-map\`. Its MCP server introduces it so:`,
    instructions.replaceAll(/^/gm, '> '),
    'Here it is a command. `chain-map build-context --help` prints:',
    `\`\`\`\n${help}\n\`\`\``,
  ].join('\n\n');
}
