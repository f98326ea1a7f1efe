export async function openBoard(): Promise<void> {}
