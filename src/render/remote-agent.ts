import type { Frame } from 'playwright';
import type { Agent } from './page/agent.js';
import { AGENT_NAME } from './page/script.js';

/** Calls a method of the agent that runs in `frame`. */
export function ask<Method extends keyof Agent>(
  frame: Frame,
  method: Method,
  ...values: Parameters<Agent[Method]>
): Promise<Awaited<ReturnType<Agent[Method]>>> {
  return frame.evaluate(`${AGENT_NAME}.${method}(...${JSON.stringify(values)})`);
}

/** Has the agent of a frame's parent write `html` in the frame's place. */
export async function embed(frame: Frame, html: string): Promise<void> {
  const element = await frame.frameElement();
  await element.evaluate(
    (node, [name, content]) => (Reflect.get(window, name) as Agent).embed(node as Element, content),
    [AGENT_NAME, html] as const,
  );
}
