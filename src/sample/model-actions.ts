import type { OfferedTool } from './model-request';

/** A tool call, in terms that hold for every version of OpenCode. */
export type Action =
  /** `background` needs OpenCode 2. */
  | { shell: string; background?: boolean }
  | { read: string }
  | { write: string; content: string }
  /** The sub-agent's prompt. */
  | { subagent: string; background?: boolean }
  | { question: string; options: string[]; multiple?: boolean }
  /** Any other tool, by its exact name. */
  | { tool: string; input: object };

/** The versions name their tools and arguments differently, so the names come from what was offered. */
export function toolCallFor(action: Action, offered: OfferedTool[]): { name: string; input: object } {
  if ('tool' in action) return { name: action.tool, input: action.input };
  const { names, input } = spellings(action);
  const tool = offered.find(({ name }) => names.includes(name));
  const known = tool?.parameters?.properties;
  return {
    name: tool?.name ?? names[0],
    input: Object.fromEntries(Object.entries(input).filter(([key]) => !known || key in known)),
  };
}

function spellings(action: Exclude<Action, { tool: string }>): {
  names: [string, ...string[]];
  input: object;
} {
  if ('shell' in action) {
    const { shell: command, background } = action;
    return { names: ['bash', 'shell'], input: { command, background, description: 'Run a command' } };
  }
  if ('read' in action) return { names: ['read'], input: { filePath: action.read, path: action.read } };
  if ('write' in action) {
    return {
      names: ['write'],
      input: { filePath: action.write, path: action.write, content: action.content },
    };
  }
  if ('subagent' in action) {
    const { subagent: prompt, background } = action;
    return {
      names: ['task', 'subagent'],
      input: { prompt, background, description: 'Sub-task', subagent_type: 'general', agent: 'general' },
    };
  }
  const options = action.options.map((label) => ({ label, description: `Choose ${label}` }));
  return {
    names: ['question'],
    input: {
      questions: [{ question: action.question, header: 'Question', options, multiple: action.multiple }],
    },
  };
}
