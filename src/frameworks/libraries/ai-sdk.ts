// The AI SDK's hooks post to a route of the project. Its requests to models were checked against the types of ai 6.0.347.
//
// Recognised: `useChat` and `useCompletion`, with their `api`.
// Not recognised: a transport of your own.
// Recognised: requests to a model, and the tools that it is given.
// Not recognised: the provider's host; the tools of an agent, when it is run.
import type { Library } from '../engine/library.ts';

export const aiSdk: Library = {
  name: 'ai-sdk',
  sorts: [
    { sort: 'package', path: ['<@ai-sdk/{react,vue,svelte}>', '<ai/{react,vue,svelte}>'] },
    { sort: 'chat', path: ['$package.useChat()', '$package.Chat()'] },
    { sort: 'completion', path: '$package.{useCompletion,experimental_useObject}()' },
  ],
  requests: [
    {
      call: '$chat.{sendMessage,append,handleSubmit,regenerate,reload}',
      url: 'client.api|client.transport.api|=/api/chat',
      method: '=POST',
    },
    { call: '$completion.{complete,handleSubmit,submit}', url: 'client.api|=/api/completion', method: '=POST' },
  ],
  effects: [
    {
      call: [
        '<ai>.{generateText,generateObject,generateImage,generateSpeech,streamText,streamObject}',
        '<ai>.{embed,embedMany,rerank,transcribe,experimental_generate*,experimental_transcribe}',
        '<ai>.{ToolLoopAgent,Experimental_Agent}#.{generate,stream}',
        '<ai>.{createAgentUIStream,createAgentUIStreamResponse,pipeAgentUIStreamToResponse}',
      ],
      category: 'external_call',
      operation: '{member}',
    },
    {
      call: ['<ai>.{create*StreamResponse,pipe*ToResponse}', '<ai>.stream*().{to*Response,pipe*ToResponse}'],
      category: 'http_response',
      operation: 'stream',
    },
  ],
  // A tool stands for its function, which whatever is given the tool may run.
  flows: [{ call: '<ai>.{tool,dynamicTool}', from: 'arg0.execute', to: 'result' }],
};
