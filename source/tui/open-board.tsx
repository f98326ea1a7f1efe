export async function openBoard(_options: { root: string | undefined; cwd: string }): Promise<void> {}
