/** Where git keeps a remote's branch as it was last fetched. */
export const trackingRef = (remote: string, branch: string): string => `refs/remotes/${remote}/${branch}`;
