import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { CDPSession, Frame } from 'playwright';
import type { Agent } from './page/agent.js';
import { AGENT_NAME } from './page/name.js';
import type { OriginStorage } from './types.js';

/** The script that starts the agent in each new document. */
export async function agentScript(storage: readonly OriginStorage[] = []): Promise<string> {
  const bundle = await readFile(createRequire(import.meta.url).resolve('#page-script'), 'utf8');
  return `${bundle}${AGENT_NAME}.resetStorage(${JSON.stringify(storage)});`;
}

/** A document in which expressions can be run. */
export interface Realm {
  evaluate<Result>(expression: string): Promise<Result>;
}

/** A tab's main frame, reached without Playwright's helper script, which costs time and trusts the page's globals. */
export function mainRealmOf(session: CDPSession): Realm {
  return {
    async evaluate<Result>(expression: string): Promise<Result> {
      const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
        expression,
        awaitPromise: true,
        returnByValue: true,
      });
      if (exceptionDetails) throw new Error(result.description ?? exceptionDetails.text);
      return result.value as Result;
    },
  };
}

/** Calls a method of the agent that runs in `realm`. */
export function ask<Method extends keyof Agent>(
  realm: Realm,
  method: Method,
  ...values: Parameters<Agent[Method]>
): Promise<Awaited<ReturnType<Agent[Method]>>> {
  return realm.evaluate(`${AGENT_NAME}.${method}(...${JSON.stringify(values)})`);
}

/** Has the agent of a frame's parent write `html` in the frame's place. */
export async function embed(frame: Frame, html: string): Promise<void> {
  const element = await frame.frameElement();
  await element.evaluate(
    (node, [name, content]) => (Reflect.get(window, name) as Agent).embed(node as Element, content),
    [AGENT_NAME, html] as const,
  );
}
