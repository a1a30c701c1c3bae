import type { Command } from 'commander';
import { ChainMapError } from '../../model/errors.ts';
import { renderAgentResult, renderAgentStatus } from '../../text/agent.ts';
import { examples } from '../options.ts';
import { withSession } from '../session.ts';

interface AgentFlags {
  plan?: string;
  useModel?: boolean;
  model?: string;
  save?: string;
  force?: boolean;
  breaking?: boolean;
  gitCommit?: boolean;
}

export function addAgentCommand(program: Command): void {
  const agent = program
    .commandsGroup('Change:')
    .command('agent')
    .description('answer a request in words, or make a change that passes policies and tests')
    .addHelpText('after', examples('agent run "functions that call sendMail"', 'agent plan "remove unused code"'));

  addRequestCommand(agent, 'run', 'observe, constrain, plan, mutate, verify and commit')
    .option('--git-commit', 'also commit the changed files, and no others, to git')
    .addHelpText(
      'after',
      examples('agent run "rename total to orderTotal"', 'agent run --plan plan.json --git-commit'),
    );
  addRequestCommand(agent, 'plan', 'show what run would do, and change nothing').addHelpText(
    'after',
    examples('agent plan "delete oldPrice"', 'agent plan "add rate limiting to every POST route" --use-model'),
  );

  agent
    .command('status')
    .description('list the policies, the test command and the changes made so far')
    .action((_options: unknown, command: Command) =>
      withSession(command, async ({ map, run, flags, print }) => {
        print(await map.agent.status(run), (answer) => renderAgentStatus(answer, flags.verbose));
      }),
    );
}

function addRequestCommand(agent: Command, goal: 'run' | 'plan', description: string): Command {
  return agent
    .command(goal)
    .description(description)
    .argument('[request...]', 'such as "functions that call X", "rename X to Y", "delete X" or "remove unused code"')
    .option('--plan <file>', 'take the steps from this JSON file')
    .option('--use-model', 'let a model plan any other request; this sends source code to its API')
    .option('--model <id>', 'the model to use (default: CHAIN_MAP_MODEL, else Claude Haiku)')
    .option('--save <file>', 'write the plan to this file, even if it is refused')
    .option('--breaking', 'rename or delete even what a package publishes')
    .option('--force', 'go ahead even where the uses cannot be proved complete')
    .action((words: string[], { useModel, model, ...options }: AgentFlags, command: Command) => {
      if (words.length === 0 && options.plan === undefined) {
        throw new ChainMapError('invalid_argument', 'Give a request, or a plan with --plan.');
      }
      return withSession(command, async ({ map, run, flags, print, warn }) => {
        cancelOnTermination();
        const asked = { ...options, ...run, model: model === undefined ? useModel : { model } };
        const result = await map.agent[goal](words.join(' '), asked);
        print(result, () => renderAgentResult(result, flags.verbose));
        for (const { name, status, detail } of flags.json ? (result.verify?.checks ?? []) : []) {
          if (status === 'not_run') warn(`The check of the ${name} was not run. ${detail}`);
        }
      });
    });
}

/** The tests run in a process group of their own, and would outlive a signal that ended only this process. */
function cancelOnTermination(): void {
  for (const name of ['SIGTERM', 'SIGHUP']) process.once(name, () => process.emit('SIGINT'));
}
