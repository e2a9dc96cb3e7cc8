/** The one property that the page's window gains, through which the driver reaches the agent. */
export const AGENT_NAME = '__sitemill';
